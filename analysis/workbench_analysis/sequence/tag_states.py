"""The states of a trigram tagger: the last two tags.

Only pairs seen in training get a state of their own, which keeps a set of hundreds of tags small.
Any other pair falls back on a state that remembers its last tag alone.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.sequence.viterbi import Transitions


def shifted(values: Ints, sentence_bounds: Ints, by: int, edge: int) -> Ints:
    """The value `by` places later (earlier if negative), or `edge` outside the sentence."""
    result = np.roll(values, -by)
    for distance in range(abs(by)):
        outside = sentence_bounds[1:] - 1 - distance if by > 0 else sentence_bounds[:-1] + distance
        result[outside.clip(0, len(values) - 1)] = edge
    return result


@dataclass(frozen=True)
class TagStates:
    table: Ints
    """[tag before last, last tag] to state. One more than the last tag is the sentence's edge."""

    @classmethod
    def learn(cls, tags: Ints, sentence_bounds: Ints, tag_count: int) -> Self:
        size = tag_count + 1
        seen = np.zeros((size, size), bool)
        seen[shifted(tags, sentence_bounds, -1, tag_count), tags] = seen[-1, -1] = True
        table = np.tile(np.arange(size, dtype=np.int32), (size, 1))
        table[seen] = size + np.arange(seen.sum())
        return cls(table)

    @property
    def edge(self) -> int:
        return len(self.table) - 1

    @cached_property
    def last_tags(self) -> Ints:
        """Each state's last tag."""
        size = len(self.table)
        return np.append(np.arange(size), np.nonzero(self.table >= size)[1])

    def moves(self, tags: Ints, sentence_bounds: Ints) -> tuple[Ints, Ints]:
        """Every (state, next tag) on the way through tagged sentences, their ends included."""
        after = self.table[shifted(tags, sentence_bounds, -1, self.edge), tags]
        before = shifted(after, sentence_bounds, -1, self.table[-1, -1])
        finals = after[sentence_bounds[1:] - 1]
        return np.append(before, finals), np.append(tags, np.full(len(finals), self.edge))

    def transitions(self, scores: Floats) -> Transitions:
        """From scores[state, next tag or edge]."""
        return Transitions(scores, self.table[self.last_tags], self.table[-1, -1], scores[:, -1])
