"""Which tags a word may take, from its own record and from words that end as it does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import repeat
from typing import Any, Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints, bounds_of, places_of, ranges
from workbench_analysis.sequence.viterbi import Lattice
from workbench_analysis.stream import intern
from workbench_analysis.text.forms import is_punctuation

RARE = 10
"""Words seen at most this often stand in for unknown words."""
_LONGEST_SUFFIX = 5
_SUFFIX_CLUES = _LONGEST_SUFFIX + 1
_CAUTION = (*[6.0] * _SUFFIX_CLUES, 1.0, 0.3)
"""For each clue, how many observations the estimate before it is worth."""
_LEAST_SHARE = 0.002
_MOST_CANDIDATES = 8
_CELLS = 1 << 21
_TYPED_MARKS = {"“": "``", "”": "''", "—": "--", "–": "--"}
"""As older tagged corpora spell them."""


def _clues(word: str) -> list[str]:
    """What is known of a word, from the vaguest to the word itself.

    That is its kind, its kind with ever longer suffixes, its lower case, and its spelling.
    """
    lower = _TYPED_MARKS.get(word) or word.lower()
    if is_punctuation(word):
        kind = "!!"
    else:
        kind = "9" if word[:1].isdigit() else "A" if word[:1].isupper() else "a"
        kind += "-" if "-" in word else "."
    ending = '"' if lower in ("``", "''") else lower
    suffixes = (f"{kind}{n}{ending[-n:]}" for n in range(1, _LONGEST_SUFFIX + 1))
    return [kind, *suffixes, f"~{lower}", f"={word}"]


@dataclass(frozen=True)
class Lexicon:
    """Clue c was seen with tags[bounds[c]:bounds[c + 1]], so many times each."""

    clues: list[str]
    bounds: Ints
    tags: Ints
    counts: Ints
    prior: Floats
    """P(tag)."""

    @classmethod
    def learn(cls, words: Sequence[str], ids: Ints, tags: Ints, tag_count: int) -> Self:
        pairs, counts = np.unique(ids.astype(np.int64) * tag_count + tags, return_counts=True)
        word_of, tag_of = np.divmod(pairs, tag_count)
        is_rare = np.bincount(word_of, counts)[word_of] <= RARE
        used, word_of = np.unique(word_of, return_inverse=True)
        # Few marks are rare, so all of them stand in for an unknown one.
        is_rare |= np.array([is_punctuation(words[word]) for word in used.tolist()])[word_of]
        numbers, clues = intern(clue for word in used.tolist() for clue in _clues(words[word]))
        keys = (
            numbers.reshape(len(used), -1)[word_of].astype(np.int64) * tag_count + tag_of[:, None]
        )
        counted = is_rare[:, None] | (np.arange(len(_CAUTION)) >= _SUFFIX_CLUES)
        keys, merged = np.unique(keys[counted], return_inverse=True)
        return cls(
            clues,
            bounds_of(np.bincount(keys // tag_count, minlength=len(clues))),
            (keys % tag_count).astype(np.int32),
            np.bincount(merged, np.repeat(counts, counted.sum(axis=1))).astype(np.int32),
            np.bincount(tag_of, counts, tag_count) / len(ids),
        )

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return places_of(self.clues)

    def knows(self, words: Sequence[str]) -> Bools:
        return np.array([f"={word}" in self._numbers for word in words], bool)

    def probabilities(self, words: Sequence[str]) -> Floats:
        """P(tag | word), [word, tag]. Starting from P(tag), each clue in turn revises it:

        P ← (count(clue, tag) + caution · P) / (count(clue) + caution)
        """
        clues = (clue for word in words for clue in _clues(word))
        numbers = np.fromiter(map(self._numbers.get, clues, repeat(-1)), np.int64)
        numbers = numbers.reshape(len(words), len(_CAUTION))
        estimate = np.zeros((len(words), len(self.prior)))
        # Unrolled from the last clue back, so that each one touches only the tags it has seen.
        weight = np.ones(len(words))
        for clue, caution in zip(numbers.T[::-1], _CAUTION[::-1], strict=True):
            lengths = np.where(clue < 0, 0, self.bounds[clue + 1] - self.bounds[clue])
            entries = ranges(self.bounds[clue], lengths)
            rows = np.repeat(np.arange(len(words)), lengths)
            weight /= np.bincount(rows, self.counts[entries], len(words)) + caution
            estimate[rows, self.tags[entries]] += self.counts[entries] * weight[rows]
            weight *= caution
        return estimate + weight[:, None] * self.prior

    def candidates(self, words: Sequence[str]) -> Lattice:
        """Each word's plausible tags, likeliest first, scored ln P(tag | word)."""
        lengths, labels, scores = [], [], []
        step = max(1, _CELLS // len(self.prior))
        for start in range(0, len(words), step):
            table = self.probabilities(words[start : start + step])
            rows, tags = np.nonzero(table >= _LEAST_SHARE * table.max(axis=1, keepdims=True))
            found = np.bincount(rows)
            lengths.append(np.minimum(found, _MOST_CANDIDATES))
            kept = np.lexsort((-table[rows, tags], rows))[
                ranges(bounds_of(found)[:-1], lengths[-1])
            ]
            labels.append(tags[kept])
            scores.append(np.log(table[rows[kept], tags[kept]]))
        return Lattice(
            bounds_of(np.concatenate(lengths)), np.concatenate(labels), np.concatenate(scores)
        )

    def pack(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @classmethod
    def unpack(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(*(arrays[part.name] for part in fields(cls)))
