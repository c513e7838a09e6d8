"""Counts that come in parts, of which only the commoner are kept once they are too many."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.counts.ngrams import NgramCounts, distinct_grams


@dataclass(frozen=True)
class Tally:
    kept: NgramCounts
    """In the order of their ids."""
    floor: int
    """Every n-gram that occurs so often is kept."""
    left_out: Ints
    """For each count below the floor, how many n-grams with it are not kept."""
    occurrences: int

    @property
    def types(self) -> int:
        return len(self.kept) + int(self.left_out.sum())

    def within(self, min_count: int, max_count: int | None) -> "Tally":
        """Only those with such counts. `occurrences` are still those of all."""
        left_out = self.left_out[: max_count and max_count + 1].copy()
        left_out[:min_count] = 0
        return replace(self, kept=within(self.kept, min_count, max_count), left_out=left_out)


def tally(parts: Iterable[NgramCounts], n: int, most: int, also: Ints | None = None) -> Tally:
    """With the lowest floor that keeps at most so many. Parts come in the order of ids.

    The n-grams in `also`, which are in that order too, are kept whatever their counts.
    """
    held: list[tuple[NgramCounts, Bools]] = []
    floor, left_out, occurrences, size = 1, np.zeros(1, np.int64), 0, 0

    def sifted(some: NgramCounts, is_spared: Bools) -> tuple[NgramCounts, Bools]:
        if floor == 1:
            return some, is_spared
        stays = is_spared | (some.counts >= floor)
        left_out[:] += np.bincount(some.counts[~stays], minlength=floor)
        return some.take(stays), is_spared[stays]

    def unspared(is_spared: Bools) -> int:
        return len(is_spared) - int(np.count_nonzero(is_spared))

    for part in parts:
        occurrences += int(part.counts.sum())
        held.append(sifted(part, np.zeros(len(part), bool) if also is None else _among(part, also)))
        size += unspared(held[-1][1])
        if size > most:
            counts = np.concatenate([some.counts[~is_spared] for some, is_spared in held])
            counts.sort()
            floor = int(counts[-most - 1]) + 1
            left_out = np.pad(left_out, (0, floor - len(left_out)))
            held = [sifted(*each) for each in held]
            size = sum(unspared(is_spared) for _, is_spared in held)
    return Tally(end_to_end([some for some, _ in held], n), floor, left_out, occurrences)


def within(counted: NgramCounts, min_count: int, max_count: int | None) -> NgramCounts:
    if min_count == 1 and max_count is None:
        return counted
    seen = counted.counts
    return counted.take((seen >= min_count) & (True if max_count is None else seen <= max_count))


def end_to_end(parts: list[NgramCounts], n: int) -> NgramCounts:
    """The list is emptied as they are copied, so that they are never all held twice."""
    if len(parts) == 1:
        return parts.pop()
    end = sum(map(len, parts))
    kind = parts[0].counts.dtype if parts else np.int32
    whole = NgramCounts(np.empty((end, n), np.int32, order="F"), np.empty(end, kind))
    while parts:
        part = parts.pop()
        some = slice(end - len(part), end)
        whole.grams[some], whole.counts[some], end = part.grams, part.counts, some.start
    return whole


def _among(part: NgramCounts, grams: Ints) -> Bools:
    """Which of a part's n-grams are among others."""
    if not len(part):
        return np.zeros(0, bool)
    first, last = part.grams[[0, -1], 0]
    near = grams[grams[:, 0].searchsorted(first) : grams[:, 0].searchsorted(last, "right")]
    every, places = distinct_grams(np.concatenate([near, part.grams]))
    is_there = np.zeros(len(every), bool)
    is_there[places[: len(near)]] = True
    return is_there[places[len(near) :]]
