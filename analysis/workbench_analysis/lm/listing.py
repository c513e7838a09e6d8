"""A model's n-grams of one order, commonest first, sorted only as far as they are read."""

from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats, Ints, distinct, owners
from workbench_analysis.counts.ranking import Ranking, order_by
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.text.language import Language
from workbench_analysis.threads import in_turn, interruptibly
from workbench_data.progress import Progress, silent

_HEADS = (1_000, 100_000)
_BAND = 2_000_000
_BATCH = 1 << 17


class Listed(NamedTuple):
    words: Ints
    """A row for each n-gram."""
    counts: Ints
    probabilities: Floats
    """Of the last word. NaN where the smoothing passes over the context."""


class Listing:
    """The n-grams fall into bands by their counts, and a band is ranked when it is reached."""

    def __init__(
        self, model: NgramModel, n: int, language: Language, progress: Progress = silent
    ) -> None:
        self._model, self._n, self._language = model, n, language
        self._report = partial(progress, "Ranking n-grams", 0, None)
        self._counts = model.orders[n - 1].counts
        rising = interruptibly(partial(np.sort, self._counts), self._report)
        falling = rising[rising.searchsorted(rising.dtype.type(1)) :][::-1]
        ends = [end for end in (*_HEADS, *range(_BAND, len(falling), _BAND)) if end < len(falling)]
        self._least = distinct(falling[ends], falling[-1:])[::-1]
        self._bounds = np.append(0, len(rising) - rising.searchsorted(self._least))
        self._band = lru_cache(maxsize=2)(
            lambda band: interruptibly(partial(self._ranked, band), self._report)
        )

    def __len__(self) -> int:
        return int(self._bounds[-1])

    def at(self, places: Ints | slice) -> Listed:
        if isinstance(places, slice):
            places = np.arange(*places.indices(len(self)))
        size, bands = len(places), owners(self._bounds, places)
        listed = Listed(
            np.empty((size, self._n), np.int32), np.empty(size, np.int64), np.empty(size)
        )
        for band in np.flatnonzero(np.bincount(bands)).tolist():
            own = np.flatnonzero(bands == band)
            within = places[own] - self._bounds[band]
            for column, ranked in zip(listed, self._band(band), strict=True):
                column[own if len(own) < size else slice(None)] = ranked.take(within, axis=0)
        return listed

    @cached_property
    def _word_ranks(self) -> Ints:
        words = self._model.vocabulary.words
        alike = Ranking(np.zeros(len(words)), np.arange(len(words)), words, self._language)
        return np.argsort(alike.order()).astype(np.int32)

    def _ranked(self, band: int) -> Listed:
        model = self._model
        is_member = self._counts >= self._least[band]
        if band:
            is_member &= self._counts < self._least[band - 1]
        members = np.flatnonzero(is_member).astype(np.int32)
        words, probabilities = np.empty((len(members), self._n), np.int32), np.empty(len(members))

        def describe(some: slice) -> None:
            words[some], probabilities[some] = model.described(self._n, members[some])

        list(in_turn(describe, (slice(at, at + _BATCH) for at in range(0, len(members), _BATCH))))
        counts = self._counts[members].astype(np.int32)
        if band:
            order = order_by([counts.max() - counts, *self._word_ranks[words].T])
        else:  # The head has few words, so it does not wait for the ranks of them all.
            order = Ranking(counts, words, model.vocabulary.words, self._language).order()
        return Listed(words.take(order, axis=0), counts[order], probabilities[order])
