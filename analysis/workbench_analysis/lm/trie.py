"""The n-grams of a text as a trie of sorted arrays, one level for each order.

An n-gram is known by its place in its level. Its context (all but its last word) is an n-gram of
the level below, and the unigrams share the one empty context.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Ints, owners, run_lengths, run_starts
from workbench_analysis.sorting import sort_with_order

ABSENT = -1
_RUN = 1 << 15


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

    def contexts(self, ngrams: Ints) -> Ints:
        """The context of each of these n-grams."""
        # Of another type, they would have numpy convert all the bounds for each search.
        return owners(self.bounds, ngrams.astype(self.bounds.dtype, copy=False))

    def contexts_of_run(self, ngrams: slice) -> Ints:
        """The same for some that stand together, without a search for each."""
        first, last = self.contexts(np.array([ngrams.start, ngrams.stop - 1])).tolist()
        followers = np.diff(self.bounds[first : last + 2].clip(ngrams.start, ngrams.stop))
        return np.repeat(np.arange(first, last + 1), followers)

    def children(self, contexts: Ints, words: Ints) -> Ints:
        """`child` for many pairs. It is quickest if their contexts rise."""
        ngrams = np.full(len(words), ABSENT, np.int32)
        for start in range(0, len(words) if len(self) else 0, _RUN):
            run = slice(start, start + _RUN)
            ngrams[run] = self._bisect(contexts[run], words[run])
        return ngrams

    def _bisect(self, contexts: Ints, words: Ints) -> Ints:
        """Every pair's binary search, in step. It needs no index, so a model opens at once."""
        firsts, lasts = self.bounds[contexts], self.bounds[contexts + 1] - 1
        # With the longest searches at the end, each step works on a tail of the arrays.
        steps = np.frexp((lasts - firsts).clip(0).astype(np.float32))[1].astype(np.uint8)
        order = np.argsort(steps, kind="stable")
        places, lasts = firsts[order].astype(np.intp), lasts[order].astype(np.intp)
        wanted = words[order].astype(self.words.dtype)
        tails = np.cumsum(np.bincount(steps))[:-1].tolist()
        for step, tail in reversed(list(enumerate(tails))):
            probes = np.minimum(places[tail:] + (1 << step), lasts[tail:])
            probes *= self.words.take(probes, mode="clip") <= wanted[tail:]
            np.maximum(places[tail:], probes, out=places[tail:])
        is_found = (places <= lasts) & (self.words.take(places, mode="clip") == words[order])
        ngrams = np.empty(len(words), np.int32)
        ngrams[order] = np.where(is_found, places, ABSENT)
        return ngrams

    def find(self, contexts: Ints, words: Ints) -> Found:
        """Look up many pairs of a context and a word, less those whose context is ABSENT.

        Only the distinct pairs are searched for, in order. That keeps to the cache, and repays
        the sort many times over.
        """
        bits = self.vocabulary_size.bit_length()
        keys = np.left_shift(contexts, bits, dtype=np.int64)
        keys |= words
        keys, order = sort_with_order(keys)
        first = keys.searchsorted(0)
        keys, order = keys[first:], order[first:]
        starts = run_starts(keys)
        keys = keys[starts]
        contexts = keys >> bits
        ngrams = self.children(contexts, keys & ((1 << bits) - 1))
        return Found(contexts, ngrams, starts, run_lengths(starts, len(order)), order)


def locate(levels: Sequence[Level], grams: Ints) -> Ints:
    """The place in its level of each row of words, which must be there."""
    if not grams.shape[1]:
        return np.zeros(len(grams), np.int32)
    places = grams[:, 0]
    for level, words in zip(levels[1:], grams.T[1:], strict=False):
        places = level.children(places, words)
    return places
