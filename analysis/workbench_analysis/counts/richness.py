"""Vocabulary richness, and the openings of equal length on which it can be compared."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench_analysis.arrays import Bools, Ints, bounds_of, ranges, run_lengths, run_starts
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stream import TokenStream

_TOKENS_AT_A_TIME = 4_000_000


@dataclass(frozen=True)
class Opening:
    """The tokens of some documents, laid end to end, up to their Nth word."""

    stream: TokenStream
    starts: Ints
    ends: Ints
    """The span that it takes from each document, as positions in the whole stream."""

    def count(self, positions: Ints) -> int:
        """How many of these rising positions it covers."""
        before, through = np.searchsorted(positions, [self.starts, self.ends])
        return int((through - before).sum())


class Openings:
    """Cuts openings from a stream, each at a cost that depends only on its own length."""

    def __init__(self, stream: TokenStream, is_word: Bools) -> None:
        self._stream, self._is_word = stream, is_word
        bounds = stream.document_bounds
        words_before = np.zeros(len(bounds), np.int64)
        for start in range(0, len(stream), _TOKENS_AT_A_TIME):
            piece = is_word[stream.ids[start : start + _TOKENS_AT_A_TIME]]
            words_before += np.searchsorted(np.flatnonzero(piece), bounds - start)
        self.document_words: Ints = np.diff(words_before)

    def of(self, documents: Ints, words: int) -> Opening:
        """The first so many words of these documents, or all that they have."""
        stream = self._stream
        starts, ends = self.spans(documents, words)
        positions = ranges(starts, ends - starts)
        sentences = np.searchsorted(stream.sentence_bounds, [starts, ends])
        counts, bounds = sentences[1] - sentences[0], bounds_of(ends - starts)
        sentence_starts = stream.sentence_bounds[ranges(sentences[0], counts)]
        sentence_starts = sentence_starts - np.repeat(starts - bounds[:-1], counts)
        sentence_bounds = np.append(sentence_starts, len(positions))
        cut = TokenStream(stream.ids[positions], stream.words, sentence_bounds, bounds)
        return Opening(cut, starts, ends)

    def spans(self, documents: Ints, words: int) -> tuple[Ints, Ints]:
        before = bounds_of(self.document_words[documents])
        needed = documents[: np.searchsorted(before, words)]
        starts, ends = (
            self._stream.document_bounds[needed],
            self._stream.document_bounds[needed + 1],
        )
        if 0 < words <= before[-1]:
            last_words = np.flatnonzero(self._is_word[self._stream.ids[starts[-1] : ends[-1]]])
            ends[-1] = starts[-1] + last_words[words - before[len(needed) - 1] - 1] + 1
        return starts, ends


class Richness:
    """Measures of a run of words, most of them from where each word was last seen."""

    def __init__(self, ids: Ints) -> None:
        self.words = len(ids)
        self._ordered, self._order = sort_with_order(ids)
        self._firsts = run_starts(self._ordered)

    @property
    def types(self) -> int:
        return len(self._firsts)

    @property
    def hapaxes(self) -> int:
        return int((run_lengths(self._firsts, self.words) == 1).sum())

    def growth(self, lengths: Ints) -> Ints:
        """The number of types among the first so many words."""
        return np.searchsorted(np.flatnonzero(self._previous < 0), lengths)

    def moving_ttr(self, window: int) -> float | None:
        """The mean of types / words over every window; None if there is not one whole window.

        A word adds a type to each window that holds it but not its previous occurrence.
        """
        windows = self.words - window + 1
        if windows < 1:
            return None
        here = np.arange(self.words)
        adds_to = np.minimum(here, windows - 1) - np.maximum(self._previous, here - window)
        return int(np.maximum(adds_to, 0).sum()) / (windows * window)

    @cached_property
    def _previous(self) -> Ints:
        previous = np.empty(self.words, np.int64)
        previous[self._order[1:]] = self._order[:-1]
        previous[self._order[self._firsts]] = -1
        return previous
