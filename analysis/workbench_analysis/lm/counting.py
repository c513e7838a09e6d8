"""Counting the n-grams of every order in one pass, and keeping only those that survive pruning.

The n-grams of the highest order are counted in ranges of their last word but one. Every shorter
ending of an n-gram has that word too, and so has every n-gram with the same context. So one range
holds all that is needed for Kneser-Ney's counts and for its contexts' totals, and what is pruned
can be dropped before the next range is read.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from workbench_analysis.arrays import Ints, batches, run_lengths, run_starts
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ngrams import NgramCounts, count_in_parts
from workbench_analysis.counts.ranking import order_by
from workbench_analysis.lm.pruning import Thresholds, ladder
from workbench_analysis.lm.vocabulary import END, START
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import attended, in_threads, one_ahead
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

_BATCH = 1 << 18
_STAGE = "Counting n-grams"
_COUNTS_TALLIED = 5


@dataclass(frozen=True)
class Followers:
    """Some contexts of one length, each with the words that were kept after it."""

    contexts: Ints
    """A row of words for each, in rising order."""
    totals: Ints
    """For each, the sum of its counts before pruning."""
    bounds: Ints
    words: Ints
    counts: Ints
    """What the smoothing goes by."""
    occurrences: Ints
    """What pruning goes by."""

    def above(self, threshold: int) -> Self:
        if self.occurrences.min(initial=threshold + 1) > threshold:
            return self
        kept = np.flatnonzero(self.occurrences > threshold)
        bounds = kept.searchsorted(self.bounds).astype(np.int32)
        followed = np.flatnonzero(np.diff(bounds))
        counts = self.counts[kept]
        return type(self)(
            self.contexts[followed],
            self.totals[followed],
            np.append(bounds[followed], bounds[-1]),
            self.words[kept],
            counts,
            counts if self.occurrences is self.counts else self.occurrences[kept],
        )


@dataclass
class Counted:
    """The n-grams of one order."""

    parts: list[Followers]
    tally: Ints
    """How many there were before pruning with a count of 0, 1, 2, 3, 4, and more."""

    def __len__(self) -> int:
        return sum(len(part.words) for part in self.parts)


def count_orders(
    text: Chunks,
    unigrams: Ints,
    order: int,
    thresholds: Thresholds | None,
    most: int,
    *,
    continued: bool,
    scratch: Path | None,
    progress: Progress,
) -> tuple[list[Counted], Thresholds]:
    """The 1- to `order`-grams of a text in a model's numbers, and the thresholds that they passed.

    Without thresholds, they are the lowest that leave at `most` so many. If `continued`, a
    count below the top order is the number of different words seen before the n-gram.
    """
    higher = [Counted([], tally(np.zeros(0, np.int32))) for _ in range(order - 1)]
    rungs = ladder(order)
    least = thresholds or next(rungs)
    before, done, total = np.zeros_like(unigrams), 0, int(unigrams.sum())

    def report(*_: object) -> None:
        progress(_STAGE, done, total)

    for part in one_ahead(_ranges(text, order, scratch, progress), report):
        firsts = np.append(run_starts(part.grams[:, 0]), len(part))
        pieces = [slice(*firsts[[run.start, run.stop]]) for run in batches(firsts, _BATCH)]
        work = partial(_endings, part, continued)
        for endings in in_threads(work, pieces, _STAGE, report):
            np.add.at(before, endings[0].words, 1)
            for counted, followers, threshold in zip(higher, endings, least[1:], strict=True):
                report()
                counted.tally += tally(followers.counts)
                counted.parts.append(followers.above(threshold))
        done += int(part.counts.sum())
        while sum(map(len, higher)) > most:
            if thresholds is not None:
                raise WorkbenchError(
                    f"That leaves over {most:,} n-grams, which is more than fit in memory.",
                    "Give --prune higher counts, or leave it out.",
                )
            least = next(rungs)
            for counted, threshold in zip(higher, least[1:], strict=True):
                for place, followers in enumerate(counted.parts):
                    report()
                    counted.parts[place] = followers.above(threshold)

    counts = before if continued and higher else unigrams
    bounds, words = np.array([0, len(counts)]), np.arange(len(counts))
    single = Followers(
        np.zeros((1, 0), int), counts.sum(keepdims=True), bounds, words, counts, counts
    )
    return [Counted([single], tally(counts)), *higher], least


def tally(counts: Ints) -> Ints:
    return np.bincount(np.minimum(counts, _COUNTS_TALLIED), minlength=_COUNTS_TALLIED + 1)


def _ranges(
    text: Chunks, order: int, scratch: Path | None, progress: Progress
) -> Iterator[NgramCounts]:
    """A row is the last word but one, the last, and then the earlier ones from right to left."""
    if order == 1:
        return iter(())
    padded = replace(text, read=lambda index: _padded(text.read(index), order - 1))
    places = (order - 2, order - 1, *reversed(range(order - 2)))
    gather = partial(count_in_parts, padded, order, places=places, scratch=scratch)
    return attended(lambda relay: gather(progress=relay), progress)


def _padded(stream: TokenStream, starts: int) -> TokenStream:
    """With so many <s> before each sentence, every token and </s> ends an n-gram of full length."""
    bounds = stream.sentence_bounds + (starts + 1) * np.arange(stream.sentence_count + 1)
    is_word = np.ones(bounds[-1], bool)
    for offset in range(-1, starts):
        is_word[bounds[:-1] + offset] = False
    ids = np.full(bounds[-1], START, np.int32)
    ids[is_word], ids[bounds[1:] - 1] = stream.ids, END
    return TokenStream(ids, stream.words, bounds, bounds[[0, -1]])


def _endings(part: NgramCounts, continued: bool, some: slice) -> list[Followers]:
    """The n-grams of two words and more in which some rows of a range end."""
    columns = list(part.grams[some].T)
    counts = occurrences = part.counts[some]
    endings = [_by_context(columns, counts, occurrences)]
    while len(columns) > 2:
        columns.pop()
        starts = _row_starts(columns)
        columns = [column[starts] for column in columns]
        extensions = run_lengths(starts, len(counts)).astype(np.int32)
        counts = occurrences = np.add.reduceat(occurrences, starts, dtype=np.int32)
        if continued:
            first_words = columns[-1 if len(columns) > 2 else 0]
            counts = np.where(first_words == START, occurrences, extensions)
        endings.append(_by_context(columns, counts, occurrences))
    return endings[::-1]


def _by_context(columns: list[Ints], counts: Ints, occurrences: Ints) -> Followers:
    previous, words, *earlier = columns
    context = [*reversed(earlier), previous]
    order = order_by(context[:-1]) if earlier else np.arange(len(words))
    if earlier:
        order = order[context[1][order] != START]  # Only padding stands before <s>.
    context = [column[order] for column in context]
    starts, ordered = _row_starts(context), counts[order]
    return Followers(
        np.column_stack([column[starts] for column in context]),
        np.add.reduceat(ordered, starts, dtype=np.uint32),
        np.append(starts, len(order)).astype(np.int32),
        words[order],
        ordered,
        ordered if occurrences is counts else occurrences[order],
    )


def _row_starts(columns: list[Ints]) -> Ints:
    """Where each run of equal rows begins."""
    is_first = np.zeros(len(columns[0]), bool)
    is_first[:1] = True
    for column in columns:
        is_first[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(is_first)
