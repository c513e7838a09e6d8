"""The counts behind a frequency list: its head from the store, the rest from the tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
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
from workbench.corpus.heads import RankedHead, ranked_head
from workbench.corpus.parts import Partition, partition
from workbench.corpus.search import First, end_of_words
from workbench.corpus.stop_lists import written_out
from workbench.corpus.tallies import Tallier, ranking_in
from workbench.corpus.terms import Terms
from workbench.results.rows import PAGE, Places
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
from workbench_analysis.counts.tallies import Tally, tally
from workbench_analysis.stream import TokenStream

LONGEST = 5
_MOST_KEPT = 20_000_000
"""A longer list is counted again if its rarest n-grams are ever read."""
_BYTES_TO_RANK, _BYTES_TO_DISPERSE, _BYTES_TO_SPELL = 70, 90, 150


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


@dataclass(frozen=True)
class _Listing:
    """All the rows, or the first so many."""

    counted: NgramCounts
    ranking: Ranking
    dispersions: dict[str, Dispersion] = field(default_factory=dict)


class FrequencyTable:
    """Places are ranks, from 0. `by` chooses the parts for dispersion."""

    def __init__(self, terms: Terms, counting: Counting, by: str | None = None) -> None:
        counting = replace(counting, stop_list=written_out(counting.stop_list))
        self._dispersed_whole: set[str] = set()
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
        return self.tally.types, self.tally.occurrences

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
        listing, indices = self._indices(places)
        return listing.counted.counts[indices]

    def spelled(self, places: Places) -> list[str]:
        listing, indices = self._indices(places)
        self._tallier.check_room(len(indices), _BYTES_TO_SPELL)
        return ngrams.spelled(listing.counted.grams[indices], self._words)

    @cached_property
    def partition(self) -> Partition:
        return partition(self._terms.coverage, self._by, end=self._end)

    def dispersion(self, places: "Places | Sequence[int]") -> Dispersion:
        return self._dispersed("parts", self.partition.parts, places)

    def documents(self, places: "Places | Sequence[int]") -> Ints:
        """How many have each."""
        return self._dispersed("documents", self._documents, places).range

    def _dispersed(self, name: str, parts: Parts, places: "Places | Sequence[int]") -> Dispersion:
        if isinstance(places, Sequence):
            if len(places) <= PAGE and name not in self._dispersed_whole:
                # A page of rows does not wait for that of the whole list.
                return disperse_some(self._chunks, self._ngrams_at(places), parts)
            places = np.array(places)
        listing, indices = self._indices(places)
        if name not in listing.dispersions:
            self._tallier.check_room(len(listing.counted), _BYTES_TO_DISPERSE)
            progress = self._terms.progress
            listing.dispersions[name] = disperse(self._chunks, listing.counted, parts, progress)
            self._dispersed_whole.add(name)
        return listing.dispersions[name].take(indices)

    def counts_by_part(self, place: int) -> Ints:
        return counts_by_part(self._chunks, self._ngrams_at([place]).grams[0], self.partition.parts)

    def _ngrams_at(self, places: Sequence[int]) -> NgramCounts:
        if head := self._head_with(places):
            return head.commonest.take(np.array(places))
        return self._counted_at(places)

    @cached_property
    def _documents(self) -> Parts:
        return Parts.between(self._selection.document_bounds)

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
    def _tallier(self) -> Tallier:
        return Tallier(self._selection, self._chunks, self._counting.n, self._allowed)

    @cached_property
    def tally(self) -> Tally:
        """Of those to be listed."""
        counting = self._counting
        every = self._terms.cached(
            replace(counting, min_count=1, max_count=None),
            lambda: tally(self._tallier.parts(), counting.n, _MOST_KEPT),
        )
        return every.within(counting.min_count, counting.max_count)

    def _counted_at(self, places: Sequence[int]) -> NgramCounts:
        listing = self._listing(max(places) + 1)
        return listing.counted.take(listing.ranking.at(places))

    def _indices(self, places: Places) -> tuple[_Listing, Ints]:
        if isinstance(places, slice):
            listing = self._listing(places.indices(self.tally.types)[1])
        else:
            listing = self._listing(int(places.max(initial=-1)) + 1)
        return listing, listing.ranking.order()[places]

    def _listing(self, rows: int) -> _Listing:
        """One that has at least so many."""
        return self._whole if "_whole" in vars(self) or rows > len(self.tally.kept) else self._kept

    @cached_property
    def _kept(self) -> _Listing:
        return self._ranked(self.tally.kept)

    @cached_property
    def _whole(self) -> _Listing:
        self._tallier.check_room(self.tally.types, _BYTES_TO_RANK)
        return self._ranked(self._tallier.whole(self._counting.min_count, self._counting.max_count))

    def _ranked(self, counted: NgramCounts) -> _Listing:
        words = self._chunks.words
        return _Listing(counted, ranking_in(self._selection, counted.counts, counted.grams, words))
