"""The n-grams of a text as a trie of sorted arrays, one level for each order.

An n-gram is known by its place in its level. Its context (all but its last word) is an n-gram of
the level below, and the unigrams share the one empty context.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from workbench_analysis.arrays import Ints, bounds_of, run_starts
from workbench_analysis.batching import batches
from workbench_analysis.lm.vocabulary import END
from workbench_analysis.sorting import sort_with_order
from workbench_data.progress import Progress

ABSENT = -1
_BATCH = 1 << 20
_MOST_BATCHES = 32
_RUN = 1024


@dataclass(frozen=True)
class Level:
    """Context c is followed by words[bounds[c]:bounds[c + 1]], in rising order."""

    bounds: Ints
    words: Ints
    vocabulary_size: int

    def __len__(self) -> int:
        return len(self.words)

    def after(self, context: int) -> slice:
        return slice(*self.bounds[context : context + 2].tolist())

    def child(self, context: int, word: int) -> int:
        """The n-gram that one context makes with one word, or ABSENT."""
        span = self.after(context)
        place = bisect_left(self.words, word, span.start, span.stop)
        return place if place < span.stop and self.words[place] == word else ABSENT

    def contexts(self) -> Ints:
        """The context of each n-gram."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    @cached_property
    def _keys(self) -> Ints:
        keys = self.contexts()
        keys *= self.vocabulary_size
        keys += self.words
        return keys

    def find(self, contexts: Ints, words: Ints) -> tuple[Ints, Ints]:
        """The order that sorts these pairs, and in that order each pair's n-gram or ABSENT.

        Sorted pairs are searched for a run at a time, each run in its own stretch of the level.
        That keeps to the cache, and repays the sort many times over.
        """
        keys = np.multiply(contexts, self.vocabulary_size, dtype=np.int64)
        keys += words
        keys, order = sort_with_order(keys)
        if not len(self):
            return order, np.full(len(keys), ABSENT)
        found = np.empty(len(keys), np.int64)
        edges = [*self._keys.searchsorted(keys[::_RUN]).tolist(), len(self)]
        for number, (low, high) in enumerate(pairwise(edges)):
            run = slice(number * _RUN, (number + 1) * _RUN)
            found[run] = self._keys[low:high].searchsorted(keys[run]) + low
        found[self._keys.take(found, mode="clip") != keys] = ABSENT
        return order, found


@dataclass(frozen=True)
class Counted:
    level: Level
    counts: Ints
    suffixes: Ints
    """Each n-gram without its first word, as an n-gram of the level below."""


def count_levels(text: Ints, size: int, order: int, progress: Progress) -> list[Counted]:
    """Count the 1- to `order`-grams of marked sentences over a vocabulary of `size` words."""
    unigrams = Level(np.array([0, size]), np.arange(size, dtype=np.int32), size)
    levels = [Counted(unigrams, np.bincount(text, minlength=size), np.zeros(size, np.int32))]
    # A batch is a range of contexts, and costs a scan of the text to gather.
    batch_size = max(_BATCH, len(text) // _MOST_BATCHES)
    ending_at = text
    for n in range(2, order + 1):
        contexts = np.where(text[:-1] == END, ABSENT, ending_at[:-1])
        shorter, ending_at = ending_at[1:], np.full(len(text), ABSENT, np.int32)
        fan_out = np.zeros(len(levels[-1].level), np.int32)
        words, counts, suffixes = [], [], []
        done = 0
        for batch in batches(bounds_of(levels[-1].counts), batch_size):
            low, high = batch.start, batch.stop
            progress(f"Counting {n}-grams", low, len(fan_out))
            places = np.flatnonzero((contexts >= low) & (contexts < high))
            keys = (contexts[places] - low).astype(np.int64) * size + text[1:][places]
            keys, by_key = sort_with_order(keys)
            places, starts = places[by_key], run_starts(keys)
            distinct = keys[starts]
            context = distinct // size
            fan_out[batch] = np.bincount(context, minlength=high - low)
            words.append((distinct - context * size).astype(np.int32))
            counts.append(np.diff(starts, append=len(keys)).astype(np.int32))
            suffixes.append(shorter[places[starts]])
            if n < order:
                numbers = np.arange(done, done + len(starts), dtype=np.int32)
                ending_at[1:][places] = np.repeat(numbers, counts[-1])
            done += len(starts)
        level = Level(bounds_of(fan_out).astype(np.int32), _joined(words), size)
        levels.append(Counted(level, _joined(counts), _joined(suffixes)))
    return levels


def _joined(pieces: list[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int32), *pieces])
