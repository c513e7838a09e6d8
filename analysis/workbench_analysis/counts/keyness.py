"""Keyness: how much commoner an n-gram is in a target than in a reference."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints, places_of
from workbench_analysis.counts.association import Tables
from workbench_analysis.counts.ngrams import NgramCounts, distinct_grams

_FOR_ZERO = 0.5


@dataclass(frozen=True)
class Contrast:
    """Each n-gram of either side, with its count in both."""

    grams: Ints
    words: Sequence[str]
    target: Ints
    reference: Ints
    target_size: int
    reference_size: int

    def take(self, which: Ints | Bools | slice) -> Self:
        """Some of the n-grams, with the sizes of the sides as they were."""
        return replace(
            self,
            grams=self.grams[which],
            target=self.target[which],
            reference=self.reference[which],
        )

    def without(self, unwanted: Bools) -> Self:
        """The contrast as if these n-grams had never been counted."""
        return replace(
            self.take(~unwanted),
            target_size=self.target_size - int(self.target[unwanted].sum()),
            reference_size=self.reference_size - int(self.reference[unwanted].sum()),
        )

    @property
    def tables(self) -> Tables:
        """The target against the reference, by this n-gram against all others."""
        size = self.target_size + self.reference_size
        counts: dict[tuple[int, ...], Ints] = {
            (0,): np.full(len(self.target), self.target_size),
            (1,): self.target + self.reference,
            (0, 1): self.target,
        }
        return Tables(counts, 2, size, size)

    def excess(self) -> Floats:
        """The rate in the target less the rate in the reference."""
        return np.asarray(self.target / self.target_size - self.reference / self.reference_size)

    def log_likelihood(self) -> Floats:
        """G² = 2 Σ O ln(O / E), over all four cells"""
        return self.tables.score("log-likelihood")

    def adjusted(self, bunching: Floats) -> Floats:
        """G² over the factor by which bunching in a few parts has inflated it."""
        return self.log_likelihood() / bunching

    def log_ratio(self) -> Floats:
        """log2(target rate / reference rate), with 0.5 for a count of 0"""
        target = np.maximum(self.target, _FOR_ZERO) / self.target_size
        reference = np.maximum(self.reference, _FOR_ZERO) / self.reference_size
        return np.asarray(np.log2(target / reference))

    def is_one_sided(self, suspect: Bools) -> Bools:
        """Which n-grams hold a suspect word that only one side ever has."""
        seen = np.zeros((2, len(self.words)), bool)
        seen[0, self.grams[self.target > 0]] = seen[1, self.grams[self.reference > 0]] = True
        return np.asarray((suspect & (seen[0] != seen[1]))[self.grams].any(axis=1))


def contrast(
    target: NgramCounts,
    target_words: Sequence[str],
    reference: NgramCounts,
    reference_words: Sequence[str],
) -> Contrast:
    """Line up two counts, each over its own vocabulary. The target's words keep their ids."""
    words = target_words
    if reference_words is not target_words:
        ids, words = lined_up(reference_words, target_words)
        reference = replace(reference, grams=ids[reference.grams])
    grams, places = distinct_grams(np.concatenate([target.grams, reference.grams]))
    ours, theirs = np.zeros((2, len(grams)), np.int64)
    ours[places[: len(target)]] = target.counts
    theirs[places[len(target) :]] = reference.counts
    return Contrast(grams, words, ours, theirs, int(ours.sum()), int(theirs.sum()))


def lined_up(words: Sequence[str], known: Sequence[str]) -> tuple[Ints, list[str]]:
    """Each word's id among the known words, which may repeat, followed by the new ones."""
    places = defaultdict(count(len(known)).__next__, places_of(known))
    before = len(places)
    ids = np.fromiter(map(places.__getitem__, words), np.int32, len(words))
    return ids, [*known, *islice(places, before, None)]


def ranks_among(counts: Ints, ordered: Ints, left_out: Ints | None = None) -> Ints:
    """1 + how many of the rising `ordered` exceed each count, so that ties share a rank.

    `left_out` has, for each count from 0, how many more there are besides those.
    """
    ranks = 1 + len(ordered) - np.searchsorted(ordered, counts, side="right")
    if left_out is not None:
        ranks += (left_out.sum() - np.cumsum(left_out)).take(counts, mode="clip")
    return ranks
