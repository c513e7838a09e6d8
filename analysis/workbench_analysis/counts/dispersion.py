"""Dispersion: how evenly n-grams are spread over the parts of a text.

An n-gram occurs f times, v of them in a part that has the share s of the text's tokens.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints, places_in, run_lengths, run_starts
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ngrams import NgramCounts, SentenceMark, distinct_grams, ngram_starts
from workbench_analysis.counts.piles import Piles
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import in_threads
from workbench_data.progress import Progress, silent, within

_IN_A_PIECE = 500_000
_MOST_WAITING = 4_000_000
"""Counts of an n-gram in a part that has not ended. Any more than these wait on disk."""
_DP_DIGITS = 12
"""Beyond these, rounding would part equal values, and keep 0.3 out of "at most 0.3"."""


@dataclass(frozen=True)
class Parts:
    """A text in spans, each of which belongs to a part. An n-gram is where its first word is."""

    bounds: Ints
    of_span: Ints
    sizes: Ints
    """Each part's tokens."""
    scratch: Path | None = None
    """The folder for counts that wait for their parts to end."""

    @classmethod
    def between(cls, bounds: Ints) -> Self:
        """Each span is a part."""
        return cls(bounds, np.arange(len(bounds) - 1), np.diff(bounds))

    def __len__(self) -> int:
        """Those that have any text."""
        return int(np.count_nonzero(self.sizes))

    @property
    def shares(self) -> Floats:
        return np.asarray(self.sizes / max(self.sizes.sum(), 1))

    def of_tokens(self, start: int, end: int) -> Ints:
        first = max(int(self.bounds.searchsorted(start, "right")) - 1, 0)
        last = max(int(self.bounds.searchsorted(end)), first)
        lengths = np.diff(self.bounds[first : last + 1].clip(start, end))
        return np.repeat(self.of_span[first:last].astype(np.int32), lengths)

    @cached_property
    def ends(self) -> Ints:
        """Where the last span of each part does."""
        ends = np.zeros(len(self.sizes), np.int64)
        np.maximum.at(ends, self.of_span, self.bounds[1:])
        return ends


@dataclass(frozen=True)
class Dispersion:
    range: Ints
    """The number of parts that have the n-gram."""
    dp: Floats
    """Gries's deviation of proportions, ½ Σ |v / f - s|"""
    bunching: Floats
    """Σ (v - f s)² over f (1 - Σ s²), which is what chance would make it; from 1 to f."""

    def take(self, which: Ints | Bools | slice) -> Self:
        return type(self)(self.range[which], self.dp[which], self.bunching[which])


def disperse(
    chunks: Chunks, ngrams: NgramCounts, parts: Parts, progress: Progress = silent
) -> Dispersion:
    """For some of a text's n-grams, with their counts in it. They are in the order of ids."""
    size, shares, totals = len(ngrams), parts.shares, ngrams.counts.astype(float)
    spread, (dp, squares) = np.zeros(size, np.int64), np.zeros((2, size))
    # Each sum is so arranged that a part without the n-gram adds nothing to it.
    for grams, holders, counts in _cells(chunks, ngrams, parts, progress):
        firsts = run_starts(grams)
        expected = totals[grams] * shares[holders]
        excess = counts - expected
        spread[grams[firsts]] += run_lengths(firsts, len(grams))
        dp[grams[firsts]] += np.add.reduceat(np.maximum(excess, 0), firsts)
        squares[grams[firsts]] += np.add.reduceat(counts * (excess - expected), firsts)
    concentration = float(shares @ shares)
    squares += totals**2 * concentration
    bunching = squares / (totals * (1 - concentration)) if len(parts) > 1 else np.ones(size)
    return Dispersion(spread, np.round(dp / totals, _DP_DIGITS), bunching.clip(1, totals))


def disperse_some(chunks: Chunks, ngrams: NgramCounts, parts: Parts) -> Dispersion:
    """The same for n-grams in any order, such as those on a page."""
    grams, places = distinct_grams(ngrams.grams)
    counts = np.empty(len(grams), np.int64)
    counts[places] = ngrams.counts
    return disperse(chunks, NgramCounts(grams, counts), parts).take(places)


def counts_by_part(chunks: Chunks, gram: Ints, parts: Parts) -> Ints:
    """How often one n-gram occurs in each part."""
    found = np.zeros(len(parts.sizes), np.int64)
    one = NgramCounts(gram[None], np.ones(1, np.int64))
    for _, holders, counts in _cells(chunks, one, parts, silent):
        found[holders] = counts
    return found


def _cells(
    chunks: Chunks, ngrams: NgramCounts, parts: Parts, progress: Progress
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """(n-grams, parts, counts), by n-gram. Each pair is given once, when its part has ended."""
    if not len(ngrams):
        return
    if progress is silent and len(chunks) > 1:
        progress = chunks.progress
    bits = len(parts.sizes).bit_length()
    cells = _in_each_chunk(chunks, ngrams.grams, parts, bits, progress)
    for keys, counts in _when_ended(cells, ngrams.counts, parts, bits, progress):
        for some in _pieces(len(keys)):
            yield keys[some] >> bits, keys[some] & (2**bits - 1), counts[some]


def _in_each_chunk(
    chunks: Chunks, grams: Ints, parts: Parts, bits: int, progress: Progress
) -> Iterator[tuple[Ints, Ints, int | None]]:
    """Rising keys of an n-gram and a part, their counts, and the chunk's end if it is not last."""
    finder, stage = _Finder(grams, len(chunks.words)), "Measuring dispersion"
    key_type = np.int32 if len(grams) << bits < 2**31 else np.int64  # It sorts twice as fast.

    def keys_in(stream: TokenStream, start: int, end: int) -> Ints:
        holders = _with_marks(parts.of_tokens(start, end), stream)
        may_begin = ngram_starts(stream, grams.shape[1])

        def of_piece(some: slice) -> Ints:
            starts, found = finder.occurrences(stream, some, may_begin)
            return np.left_shift(found, bits, dtype=key_type) | holders.take(starts)

        report = within(progress, stage, start, end, chunks.tokens)
        return np.concatenate(in_threads(of_piece, _pieces(len(stream)), stage, report))

    for index, (start, stream) in enumerate(chunks.each(stage, progress)):
        end = int(chunks.bounds[index + 1])
        keys = keys_in(stream, start, end)
        keys.sort()
        firsts = run_starts(keys)
        yield keys[firsts], run_lengths(firsts, len(keys)), end if end < chunks.tokens else None


def _when_ended(
    cells: Iterator[tuple[Ints, Ints, int | None]],
    totals: Ints,
    parts: Parts,
    bits: int,
    progress: Progress,
) -> Iterator[tuple[Ints, Ints]]:
    """A part such as a label, or one author's texts, may go on through every chunk."""
    waiting: tuple[Ints, Ints] | None = None
    piles: Piles | None = None
    for keys, counts, end in cells:
        if piles:
            piles.deal([keys.astype(np.int64), counts])
            continue
        if waiting:
            keys, counts = _summed(np.append(waiting[0], keys), np.append(waiting[1], counts))
        waiting = None
        if end is not None and (waits := parts.ends.take(keys & (2**bits - 1)) > end).any():
            waiting, keys, counts = (keys[waits], counts[waits]), keys[~waits], counts[~waits]
        yield keys, counts
        if waiting and len(waiting[0]) > _MOST_WAITING:
            piles = Piles(run_starts(np.cumsum(totals) // _MOST_WAITING) << bits, 2, parts.scratch)
            piles.deal([waiting[0].astype(np.int64), waiting[1]])
    for keys, counts in piles or ():
        progress("Adding up the parts", int(keys[0]) >> bits, len(totals))
        yield _summed(keys, counts)


def _summed(keys: Ints, counts: Ints) -> tuple[Ints, Ints]:
    keys, order = sort_with_order(keys)
    firsts = run_starts(keys)
    return keys[firsts], np.add.reduceat(counts[order], firsts)


def _pieces(length: int) -> list[slice]:
    """Work on so much at a time stays in the processor's cache. There is at least one."""
    return [slice(at, at + _IN_A_PIECE) for at in range(0, max(length, 1), _IN_A_PIECE)]


def _with_marks(holders: Ints, stream: TokenStream) -> Ints:
    """In a stream with sentence marks, each mark is in the part of the word that it stands by."""
    if not (len(stream) and isinstance(stream.words[-1], SentenceMark)):
        return holders
    opening = len(stream.words) - 2
    return np.asarray(holders[np.cumsum(stream.ids < opening) - (stream.ids != opening)])


class _Finder:
    """Finds n-grams a word at a time, by the distinct beginnings of each length."""

    def __init__(self, grams: Ints, size: int) -> None:
        self._size = size
        self._stands_at = np.zeros((grams.shape[1], size), bool)
        for is_there, words in zip(self._stands_at, grams.T, strict=True):
            is_there[words] = True
        self._firsts = np.cumsum(self._stands_at[0], dtype=np.int32) - 1
        self._levels = []
        prefixes = self._firsts[grams[:, 0]].astype(np.int64)
        for words in grams.T[1:]:
            keys = prefixes * size + words
            firsts = run_starts(keys)
            self._levels.append(keys[firsts])
            prefixes = np.repeat(np.arange(len(firsts)), run_lengths(firsts, len(keys)))

    def occurrences(self, stream: TokenStream, some: slice, may_begin: Bools) -> tuple[Ints, Ints]:
        """Those that begin at some positions, in any order, and which n-gram is at each."""
        is_likely = may_begin[some] & self._stands_at[0].take(stream.ids[some])
        return self._followed(stream, some.start + np.flatnonzero(is_likely))

    def _followed(self, stream: TokenStream, starts: Ints) -> tuple[Ints, Ints]:
        for place, is_there in enumerate(self._stands_at[1:], 1):
            starts = starts[is_there.take(stream.ids[place:].take(starts))]
        reached: Ints = self._firsts.take(stream.ids.take(starts))
        for place, level in enumerate(self._levels, 1):
            keys = np.multiply(reached, self._size, dtype=np.int64) + stream.ids[place:][starts]
            # Searching in order is several times quicker than at random.
            wanted, order = sort_with_order(keys)
            reached = places_in(level, wanted)
            starts, reached = starts[order[reached >= 0]], reached[reached >= 0]
        return starts, reached
