"""The counts behind a frequency list: its head from the store, the rest from the tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import MORE, About
from workbench.commands.options import (
    Case,
    IgnoreAccents,
    Positive,
    Punctuation,
    StopList,
    StopWords,
    Where,
)
from workbench.corpus.counting import count_selection
from workbench.corpus.heads import RankedHead, ranked_head
from workbench.corpus.parts import Partition, partition
from workbench.corpus.search import First, end_of_words
from workbench.corpus.stop_lists import written_out
from workbench.corpus.terms import Terms
from workbench.results.result import PAGE, Places
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts import ngrams
from workbench_analysis.counts.dispersion import (
    Dispersion,
    Parts,
    counts_by_part,
    disperse,
    disperse_some,
)
from workbench_analysis.counts.ngrams import NgramCounts
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.stream import TokenStream

LONGEST = 5


@dataclass(frozen=True)
class Counting:
    """
    Attributes:
        n: Words in each n-gram.
        sentence_marks: Count <s> and </s> around each sentence.
        min_count: List only those that occur at least so often.
        max_count: List only those that occur at most so often.
    """

    n: Annotated[int, About(least=1, most=LONGEST, label="Words in a row")] = 1
    where: Where = None
    case: Case = False
    punctuation: Punctuation = True
    stop_words: StopWords = True
    stop_list: StopList = None
    ignore_accents: IgnoreAccents = False
    sentence_marks: Annotated[bool, About(label="Count <s> and </s>", fold=MORE)] = False
    min_count: Annotated[Positive, About(label="Seen at least")] = 1
    max_count: Annotated[
        Positive | None, About(label="Seen at most", unset="any number", fold=MORE)
    ] = None
    first: Annotated[First, About(label="Only the first words", unset="all", fold=MORE)] = None


class FrequencyTable:
    """Places are ranks, from 0. `by` chooses the parts for dispersion."""

    def __init__(self, terms: Terms, counting: Counting, by: str | None = None) -> None:
        counting = replace(counting, stop_list=written_out(counting.stop_list))
        self._terms, self._counting, self._by = terms, counting, by
        self._selection = terms.selection

    @cached_property
    def _head(self) -> RankedHead | None:
        terms, n, punctuation = self._terms, self._counting.n, self._counting.punctuation
        if terms.layers or self._counting != Counting(n, punctuation=punctuation):
            return None
        return ranked_head(terms.selection, n, punctuation=punctuation, progress=terms.progress)

    def _head_with(self, places: Sequence[int]) -> RankedHead | None:
        return self._head if self._head and max(places) < len(self._head.commonest) else None

    @property
    def totals(self) -> Sequence[int]:
        """How many distinct n-grams there are, and how many in all."""
        if self._head:
            return self._head.types, self._head.occurrences
        return len(self.counted), int(self._all.counts.sum())

    @property
    def of_every_part_of_speech(self) -> int:
        return ngrams.count_places(self._cut(self._terms.all), self._counting.n, self._allowed)

    def at(self, places: Sequence[int]) -> list[tuple[list[str], int]]:
        """The words and the count at these ranks."""
        if head := self._head_with(places):
            return list(map(head.row, places))
        some, words = self._ngrams_at(places), self._chunks.words
        pairs = zip(some.grams.tolist(), some.counts.tolist(), strict=True)
        return [([words[word] for word in gram], count) for gram, count in pairs]

    def ranked_counts(self, places: Places) -> Ints:
        return self.counted.counts[self.ranking.order()[places]]

    def spelled(self, places: Places) -> list[str]:
        return ngrams.spelled(self.counted.grams[self.ranking.order()[places]], self._words)

    @cached_property
    def partition(self) -> Partition:
        return partition(self._terms.coverage, self._by, end=self._end)

    def dispersion(self, places: Places) -> Dispersion:
        return self._dispersion.take(self.ranking.order()[places])

    def dispersion_of_rows(self, places: Sequence[int]) -> Dispersion:
        """A page of rows does not wait for that of the whole list."""
        if len(places) > PAGE or "_dispersion" in vars(self):
            return self._dispersion.take(self.ranking.at(places))
        return disperse_some(self._chunks, self._ngrams_at(places), self.partition.parts)

    def counts_by_part(self, place: int) -> Ints:
        return counts_by_part(self._chunks, self._ngrams_at([place]).grams[0], self.partition.parts)

    def _ngrams_at(self, places: Sequence[int]) -> NgramCounts:
        if head := self._head_with(places):
            return head.commonest.take(np.array(places))
        return self.counted.take(self.ranking.at(places))

    @cached_property
    def _dispersion(self) -> Dispersion:
        return disperse(self._chunks, self.counted, self.partition.parts, self._terms.progress)

    @cached_property
    def documents(self) -> Ints:
        """How many have each of those that are listed."""
        parts = Parts.between(self._selection.document_bounds)
        return disperse(self._chunks, self.counted, parts, self._terms.progress).range

    @cached_property
    def _words(self) -> np.ndarray[Any, Any]:
        return np.array(self._chunks.words, object)

    @cached_property
    def _allowed(self) -> Bools | None:
        counting = self._counting
        allowed = self._terms.shown(
            punctuation=counting.punctuation,
            stop_words=counting.stop_words,
            stop_list=counting.stop_list,
        )
        if allowed is None or not counting.sentence_marks:
            return allowed
        return np.append(allowed, [True, True])

    @cached_property
    def _end(self) -> int:
        return end_of_words(self._selection, self._counting.first, case=self._counting.case)

    @cached_property
    def _chunks(self) -> Chunks:
        return self._cut(self._terms.kept)

    def _cut(self, whole: Chunks) -> Chunks:
        """As far as --first reaches, and with any sentence marks."""
        chunks = whole.until(self._end)
        if not self._counting.sentence_marks:
            return chunks

        def marked(index: int) -> TokenStream:
            stream, length = whole.read(index), self._end - whole.bounds[index]
            with_marks = ngrams.with_sentence_marks(stream.until(length))
            if length >= len(stream) or length in stream.sentence_bounds:
                return with_marks
            # --first has cut the last sentence short, so it has no end to mark.
            return with_marks.until(len(with_marks) - 1)

        return replace(chunks, words=[*chunks.words, *ngrams.SENTENCE_MARKS], read=marked)

    @cached_property
    def counted(self) -> NgramCounts:
        """Those to be listed."""
        least, most, seen = self._counting.min_count, self._counting.max_count, self._all.counts
        if least == 1 and most is None:
            return self._all
        return self._all.take((seen >= least) & (True if most is None else seen <= most))

    @cached_property
    def _all(self) -> NgramCounts:
        counting, progress = (
            replace(self._counting, min_count=1, max_count=None),
            self._terms.progress,
        )

        def count() -> NgramCounts:
            return count_selection(
                self._selection, self._chunks, counting.n, self._allowed, progress=progress
            )

        return self._terms.cached(counting, count)

    @cached_property
    def ranking(self) -> Ranking:
        counted, language = self.counted, self._selection.language
        return Ranking(counted.counts, counted.grams, self._chunks.words, language)
