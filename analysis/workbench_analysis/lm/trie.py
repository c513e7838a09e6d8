"""The n-grams of a text as a trie of sorted arrays, one level for each order.

An n-gram is known by its place in its level. Its context (all but its last word) is an n-gram of
the level below, and the unigrams share the one empty context.
"""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from workbench_analysis.arrays import Ints, bounds_of, places_in, run_lengths, run_starts
from workbench_analysis.batching import batches, in_threads
from workbench_analysis.lm.vocabulary import END
from workbench_analysis.sorting import sort_with_order
from workbench_data.progress import Progress

ABSENT = -1
_BATCH = 1 << 20
_MOST_BATCHES = 32
_RUN = 4096


@dataclass(frozen=True)
class Found:
    """The answer to a search, once for each distinct pair."""

    contexts: Ints
    ngrams: Ints
    """ABSENT where the pair is not in the level."""
    starts: Ints
    repeats: Ints
    order: Ints
    """Pair i was asked for at order[starts[i]:starts[i] + repeats[i]]."""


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

    def is_followed(self, context: int) -> bool:
        return bool(self.bounds[context] < self.bounds[context + 1])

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

    def find(self, contexts: Ints, words: Ints) -> Found:
        """Look up many pairs of a context and a word, less those whose context is ABSENT.

        The distinct pairs are sorted and searched for a run at a time, each run in its own
        stretch of the level. That keeps to the cache, and repays the sort many times over.
        """
        keys = np.multiply(contexts, self.vocabulary_size, dtype=np.int64)
        keys += words
        keys, order = sort_with_order(keys)
        first = keys.searchsorted(0)
        keys, order = keys[first:], order[first:]
        starts = run_starts(keys)
        keys = keys[starts]
        ngrams = np.empty(len(keys), np.int32)
        edges = [*self._keys.searchsorted(keys[::_RUN]).tolist(), len(self)]
        for number, (low, high) in enumerate(pairwise(edges)):
            run = slice(number * _RUN, (number + 1) * _RUN)
            places = places_in(self._keys[low:high], keys[run])
            ngrams[run] = np.where(places >= 0, places + low, ABSENT)
        repeats = run_lengths(starts, len(order))
        return Found(keys // self.vocabulary_size, ngrams, starts, repeats, order)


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
    ending_at = text
    for n in range(2, order + 1):
        counted, ending_at = _extend(text, ending_at, levels[-1], n, n < order, progress)
        levels.append(counted)
    return levels


def _extend(
    text: Ints, ending_at: Ints, below: Counted, n: int, is_context: bool, progress: Progress
) -> tuple[Counted, Ints]:
    """The next level, given which n-gram of the level below ends at each place.

    If it will be a context in its turn, the same is returned for the new level.
    """
    size = below.level.vocabulary_size
    contexts = np.where(text[:-1] == END, ABSENT, ending_at[:-1])
    fan_out = np.zeros(len(below.level), np.int32)
    ranks = np.zeros(len(contexts), np.int32)

    def count(batch: slice) -> tuple[Ints, Ints, Ints]:
        places = np.flatnonzero((contexts >= batch.start) & (contexts < batch.stop))
        keys = np.multiply(contexts[places] - batch.start, size, dtype=np.int64)
        keys += text[1:][places]
        keys, by_key = sort_with_order(keys)
        places, starts = places[by_key], run_starts(keys)
        context, words = np.divmod(keys[starts], size)
        counts = run_lengths(starts, len(keys)).astype(np.int32)
        fan_out[batch] = followers = np.bincount(context, minlength=batch.stop - batch.start)
        if is_context:
            among_followers = np.arange(len(starts)) - bounds_of(followers)[context]
            ranks[places] = np.repeat(among_followers, counts)
        return words.astype(np.int32), counts, ending_at[1:][places[starts]]

    # A batch is a range of contexts, and costs a scan of the text to gather.
    work = batches(bounds_of(below.counts), max(_BATCH, len(text) // _MOST_BATCHES))
    parts = in_threads(count, work, f"Counting {n}-grams", progress)
    words, counts, suffixes = (_joined([part[column] for part in parts]) for column in range(3))
    level = Level(bounds_of(fan_out).astype(np.int32), words, size)
    longer_at = np.full(len(text) if is_context else 0, ABSENT, np.int32)
    if is_context:
        np.add(level.bounds[contexts], ranks, out=longer_at[1:], where=contexts != ABSENT)
    return Counted(level, counts, suffixes), longer_at


def _joined(pieces: list[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int32), *pieces])
