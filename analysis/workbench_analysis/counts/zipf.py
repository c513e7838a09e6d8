"""Zipf's law: a word's count is inversely proportional to its rank."""

from typing import NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints, bounds_of

_POINTS = 200
_SHARE_OF_GRAMMAR = 0.35
_LONG_TEXT = 1_000


def grammar_ranks(falling_counts: Ints, tokens: int) -> int:
    """How many of the commonest words can stand in for a stop list, in a language that has none."""
    if tokens < _LONG_TEXT:
        return 0
    return int(np.searchsorted(np.cumsum(falling_counts) / tokens, _SHARE_OF_GRAMMAR))


class ZipfCurve(NamedTuple):
    """Counts at ranks spaced evenly in log, so that the long tail does not outweigh the head."""

    ranks: Ints
    counts: Ints

    @classmethod
    def of(cls, counts: Ints, rarer: Ints | None = None) -> Self:
        """`rarer` has, for each count from 0 that is below all of those, how many words have it."""
        reached = len(counts) + bounds_of([] if rarer is None else rarer[::-1])
        ranks = np.unique(np.geomspace(1, max(reached[-1], 1), _POINTS).round().astype(int))
        head, tail = np.split(ranks[ranks <= reached[-1]], [np.count_nonzero(ranks <= len(counts))])
        of_tail = len(reached) - 1 - np.searchsorted(reached, tail)
        return cls(np.append(head, tail), np.append(np.sort(counts)[::-1][head - 1], of_tail))

    @property
    def slope(self) -> float | None:
        """Of log count on log rank, by least squares."""
        if len(self.ranks) < 2:
            return None
        return float(np.polyfit(np.log(self.ranks), np.log(self.counts), 1)[0])

    def law(self) -> tuple[Ints, Floats]:
        """count(1) / rank, at the ranks where that is at least 1."""
        top = int(self.counts.max(initial=0))
        ranks = self.ranks[self.ranks <= top]
        return ranks, top / ranks
