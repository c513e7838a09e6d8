"""Spans of tokens, such as a query's hits, and what lies around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Ints, is_among, ranges
from workbench_analysis.chunks import Chunks
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress


@dataclass(frozen=True)
class Hits:
    """Half-open token spans."""

    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, which: Ints | Bools | slice) -> Self:
        return type(self)(self.starts[which], self.ends[which])

    def shifted(self, by: int) -> Self:
        return type(self)(self.starts + by, self.ends + by) if by else self

    def moved_to(self, starts: Ints) -> Self:
        return type(self)(starts, starts + (self.ends - self.starts))

    @staticmethod
    def joined(parts: Sequence["Hits"]) -> "Hits":
        if len(parts) == 1:
            return parts[0]
        return Hits(
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
        )

    def counts_within(self, bounds: Ints) -> Ints:
        """How many begin in each range, such as each document. They must be in reading order."""
        return np.diff(np.searchsorted(self.starts, bounds))

    # The methods below also need spans in the order of their starts.

    def starting_in(self, start: int, stop: int) -> Self:
        return self.take(slice(*self.starts.searchsorted([start, stop])))

    def outermost(self) -> Self:
        """Less any that lies within an earlier one."""
        reached = np.maximum.accumulate(self.ends)
        return self.take(np.diff(reached, prepend=-1) > 0)

    def innermost(self) -> Self:
        """Less any that holds a later one."""
        soonest = np.minimum.accumulate(self.ends[::-1])[::-1]
        return self.take(np.diff(soonest, append=np.iinfo(np.int64).max) > 0)

    def hold(self, others: "Hits") -> Bools:
        """Which of the others lie within one of these."""
        reached = np.append(-1, np.maximum.accumulate(self.ends))
        return np.asarray(reached[self.starts.searchsorted(others.starts, "right")] >= others.ends)

    def lie_within(self, others: "Hits") -> Bools:
        """Which of the others hold one of these."""
        soonest = np.append(np.minimum.accumulate(self.ends[::-1])[::-1], np.iinfo(np.int64).max)
        return np.asarray(soonest[self.starts.searchsorted(others.starts)] <= others.ends)

    def positions(self) -> Ints:
        """Those in any of them, each once."""
        reached = np.maximum.accumulate(self.ends)
        firsts = np.maximum(self.starts, np.append(0, reached)[:-1])
        return ranges(firsts, np.maximum(reached - firsts, 0))


NO_HITS = Hits(np.zeros(0, np.int64), np.zeros(0, np.int64))


def begin_near(
    chunks: Chunks, hits: Hits, others: Hits, left: int, right: int, progress: Progress
) -> Bools:
    """Which hits begin at a position that is `in_windows` of the others."""
    is_near = np.zeros(len(hits), bool)
    cuts = hits.starts.searchsorted(chunks.bounds)
    is_in_both = (np.diff(cuts) > 0) & (others.counts_within(chunks.bounds) > 0)
    for index in np.flatnonzero(is_in_both).tolist():
        start, stop = chunks.bounds[index : index + 2].tolist()
        progress("Looking nearby", start, chunks.tokens)
        own, some = others.starting_in(start, stop).shifted(-start), slice(*cuts[index : index + 2])
        windows = _in_windows(chunks.read(index), own, left, right)
        is_near[some] = is_among(hits.starts[some] - start, windows)
    return is_near


def in_windows(chunks: Chunks, hits: Hits, left: int, right: int) -> Ints:
    """The positions near any hit and in its sentence, each once, less the hits' own."""
    near = (
        start + _in_windows(stream, hits.take(some).shifted(-start), left, right)
        for start, stream, some in chunks.holding(hits.starts)
    )
    return np.concatenate([np.zeros(0, np.int64), *near])


def _in_windows(stream: TokenStream, hits: Hits, left: int, right: int) -> Ints:
    bounds = stream.sentence_bounds
    firsts = np.maximum(hits.starts - left, bounds[stream.sentence_of(hits.starts)])
    lasts = np.minimum(hits.ends + right, bounds[stream.sentence_of(hits.ends - 1) + 1])
    near = Hits(firsts, lasts).positions()
    return near[~is_among(near, hits.positions())]
