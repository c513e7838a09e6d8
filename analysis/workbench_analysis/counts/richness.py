"""Vocabulary richness, and the openings of equal length on which it can be compared."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench_analysis.arrays import (
    Bools,
    Ints,
    bounds_of,
    looked_up,
    ranges,
    run_lengths,
    run_starts,
)
from workbench_analysis.chunks import Chunks
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stream import TokenStream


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
    """Cuts openings from a text, each at a cost that depends only on the chunks that it is in."""

    def __init__(self, chunks: Chunks, is_word: Bools, words: Ints, bounds: Ints) -> None:
        """`words` are the `words_in_documents`, and `bounds` those of the documents."""
        self._chunks, self._is_word, self._bounds = chunks, is_word, bounds
        self.document_words = words

    def of(self, documents: Ints, words: int) -> Opening:
        """The first so many words of these rising documents, or all that they have."""
        before = bounds_of(self.document_words[documents])
        needed = documents[: np.searchsorted(before, words)]
        starts, ends = self._bounds[needed], self._bounds[needed + 1]
        ids, sentence_starts = [np.zeros(0, np.int32)], []
        for start, stream, some in self._chunks.holding(starts):
            if some.stop == len(needed) and words <= before[-1]:
                last = stream.ids[starts[-1] - start : ends[-1] - start]
                last_words = np.flatnonzero(self._is_word[last])
                ends[-1] = starts[-1] + last_words[words - before[len(needed) - 1] - 1] + 1
            firsts, lengths = starts[some] - start, ends[some] - starts[some]
            sentences = np.searchsorted(stream.sentence_bounds, [firsts, firsts + lengths])
            counts, places = sentences[1] - sentences[0], sum(map(len, ids)) + bounds_of(lengths)
            begun = stream.sentence_bounds[ranges(sentences[0], counts)]
            sentence_starts.append(begun + np.repeat(places[:-1] - firsts, counts))
            ids.append(stream.ids[ranges(firsts, lengths)].astype(np.int32, copy=False))
        bounds = bounds_of(ends - starts)
        sentence_bounds = np.concatenate([*sentence_starts, bounds[-1:]])
        cut = TokenStream(np.concatenate(ids), self._chunks.words, sentence_bounds, bounds)
        return Opening(cut, starts, ends)


def words_in_documents(chunks: Chunks, is_word: Bools) -> Ints:
    def of(stream: TokenStream) -> Ints:
        others = np.flatnonzero(~looked_up(is_word, stream.ids))
        return np.diff(stream.document_bounds - others.searchsorted(stream.document_bounds))

    return np.concatenate([of(stream) for _, stream in chunks.each("Counting words")])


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
