"""The most frequent word n-grams of more text than fits in memory, in one pass for each order."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from workbench_analysis.arrays import Bools, Ints, run_lengths, run_starts
from workbench_analysis.classify.ngram_index import NgramIndex
from workbench_analysis.classify.recipe import Orders
from workbench_analysis.growing import Growing, Numbering
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import each_in_threads
from workbench_data.progress import Progress, Stage

COUNTERS = 2_000_000
"""For each order. A count falls short by at most that order's occurrences over this."""

Pass = Callable[[Stage], Iterable[TokenStream]]
"""Reads all the text, and tells a stage how far it is."""


def frequent_ngrams(read: Pass, orders: Orders, most: int, progress: Progress) -> NgramIndex:
    """An index of the `most` frequent, with their prefixes. Ties go to the shorter and earlier.

    No n-gram is more frequent than its parts, so only those of frequent parts are counted.
    """
    shortest, longest = orders
    symbols, own = _frequent_words(read(Stage(progress, "Counting words")), most, progress)
    index, counts = NgramIndex(symbols, [np.arange(len(symbols))], shortest), [own]
    for order in range(2, longest + 1):
        summary = _Summary(max(COUNTERS, 2 * most))
        stage = Stage(progress, f"Counting {order}-grams")
        for keys, times in each_in_threads(partial(_tallied, index), read(stage), stage):
            summary.add(keys, times)
        keys, times = summary.merged()
        is_kept = _are_highest(times, most)
        index = replace(index, levels=[*index.levels, keys[is_kept]])
        counts.append(times[is_kept])
    prefixes = np.zeros(sum(map(len, counts[: shortest - 1])), bool)
    wanted = np.append(prefixes, _are_highest(np.concatenate(counts[shortest - 1 :]), most))
    return index.keep(wanted)[0].without_unused_symbols()


def _frequent_words(
    blocks: Iterable[TokenStream], most: int, progress: Progress
) -> tuple[list[str], Ints]:
    """In code-point order, with their counts, which are exact."""
    numbering, counts = Numbering(), Growing(np.int64)
    for words in blocks:
        ids = numbering.of(words.words)
        counts.extend(np.zeros(len(numbering) - len(counts), np.int64))
        counts.values[ids] += words.counts()
    every, is_kept = list(numbering), _are_highest(counts.values, most) & (counts.values > 0)
    progress("Choosing words", 0, None)
    order = sorted(np.flatnonzero(is_kept).tolist(), key=every.__getitem__)
    progress("Choosing words", 0, None)
    return [every[word] for word in order], counts.values[order]


def _tallied(index: NgramIndex, words: TokenStream, _: Callable[[], None]) -> tuple[Ints, Ints]:
    """The distinct keys of the index's next order, and their counts."""
    keys = index.longer_keys(index.symbol_ids(words.words).take(words.ids), words.sentence_bounds)
    keys.sort()
    starts = run_starts(keys)
    return keys[starts], run_lengths(starts, len(keys))


def _are_highest(counts: Ints, most: int) -> Bools:
    """Ties go to the earlier."""
    if len(counts) <= most:
        return np.ones(len(counts), bool)
    least = np.partition(counts, -most)[-most]
    are_highest: Bools = counts > least
    are_highest[np.flatnonzero(counts == least)[: most - np.count_nonzero(are_highest)]] = True
    return are_highest


class _Summary:
    """Misra and Gries's: when there are too many keys, every count falls by as much as frees room.

    So the order of the text does not favour the keys that come early.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._parts: list[tuple[Ints, Ints]] = [(np.zeros(0, np.int64), np.zeros(0, np.int64))]

    def add(self, keys: Ints, counts: Ints) -> None:
        self._parts.append((keys, counts))
        if sum(len(keys) for keys, _ in self._parts) > 2 * self._size:
            self._parts = [self.merged()]

    def merged(self) -> tuple[Ints, Ints]:
        keys, counts = map(np.concatenate, zip(*self._parts, strict=True))
        keys, order = sort_with_order(keys)
        starts = run_starts(keys)
        keys, counts = keys[starts], np.add.reduceat(counts[order], starts)
        if len(keys) > self._size:
            counts -= np.partition(counts, -self._size - 1)[-self._size - 1]
        return keys[counts > 0], counts[counts > 0]
