"""A trigram HMM tagger after Brants's TnT (2000)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.sequence.lexicon import Lexicon
from workbench_analysis.sequence.tag_states import TagStates
from workbench_analysis.sequence.viterbi import Lattice, Transitions
from workbench_data.progress import Progress


@dataclass(frozen=True)
class HmmScorer:
    """P(tags, words) = Π P(tag | two tags before) · P(word | tag)."""

    lexicon: Lexicon
    states: TagStates
    moves: Ints
    """The trigrams seen, as positions in a [state, next tag] table."""
    counts: Ints

    @classmethod
    def learn(
        cls,
        words: Sequence[str],
        ids: Ints,
        tags: Ints,
        bounds: Ints,
        size: int,
        progress: Progress,
    ) -> Self:
        progress("Counting words and tags", 0, None)
        states = TagStates.learn(tags, bounds, size)
        before, after = states.moves(tags, bounds)
        moves, counts = np.unique(before.astype(np.int64) * (size + 1) + after, return_counts=True)
        return cls(Lexicon.learn(words, ids, tags, size), states, moves, counts)

    @cached_property
    def transitions(self) -> Transitions:
        """Trigram, bigram and unigram frequencies, mixed by Witten-Bell smoothing."""
        last_tags, size = self.states.last_tags, self.states.edge + 1
        trigrams = np.zeros((len(last_tags), size), np.float32)
        trigrams.flat[self.moves] = self.counts
        bigrams = np.zeros((size, size), np.float32)
        np.add.at(bigrams, (last_tags[self.moves // size], self.moves % size), self.counts)
        unigrams = bigrams.sum(axis=0) / bigrams.sum()
        mixed = _witten_bell(trigrams, _witten_bell(bigrams, unigrams)[last_tags])
        return self.states.transitions(np.log(mixed))

    def reader(self, words: Sequence[str]) -> Callable[[Ints, Ints], Lattice]:
        """By Bayes's rule P(word | tag) is P(tag | word) / P(tag), times a constant."""
        types = self.lexicon.candidates(words)
        types = replace(types, scores=types.scores - np.log(self.lexicon.prior)[types.labels])
        return lambda ids, bounds: types.take(ids)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"moves": self.moves, "move_counts": self.counts}

    @classmethod
    def unpack(cls, lexicon: Lexicon, states: TagStates, arrays: Mapping[str, Any]) -> Self:
        return cls(lexicon, states, arrays["moves"], arrays["move_counts"])


def _witten_bell(counts: Floats, lower: Floats) -> Floats:
    """(count + kinds · lower) / (total + kinds), with `kinds` different tags after the context."""
    kinds = np.count_nonzero(counts, axis=1, keepdims=True).clip(1).astype(np.float32)
    mixed: Floats = (counts + kinds * lower) / (counts.sum(axis=1, keepdims=True) + kinds)
    return mixed
