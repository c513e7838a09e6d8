"""Going through a selection's chunks for a query's hits, and reading no more than it must."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np

from workbench.corpus.layers import layered_chunks
from workbench.corpus.lemmas import only_lemma_map
from workbench.corpus.queries import compiled, region_spans, relation_layers
from workbench.corpus.selection import Selection
from workbench.corpus.sparse_reading import rows_holding, stream_of
from workbench.corpus.word_index import Sought, WordIndex
from workbench_analysis.arrays import Ints, bounds_of
from workbench_analysis.query.explanations import check_values
from workbench_analysis.query.finding import Finder
from workbench_analysis.query.hits import NO_HITS, Hits
from workbench_analysis.query.steps import SENTENCE, WORD, layers_needed
from workbench_analysis.query.word_sets import Forms
from workbench_analysis.stream import LEMMA
from workbench_analysis.threads import in_stoppable_threads
from workbench_data.progress import Progress
from workbench_storage.blocks import BlockRun

_CHUNKS_AT_A_TIME = 4
_Matching = Callable[[Callable[[], None]], Hits]
"""Finds the hits in tokens that have been read, given a way to report progress."""


class Found(NamedTuple):
    """In one chunk."""

    hits: Hits
    end: int
    """The position at which the chunk ends."""
    has_read: bool
    """Whether that took any tokens, or only the index."""


class Seeker:
    """Positions are those of the selection."""

    def __init__(self, selection: Selection, query: str, *, case: bool, progress: Progress) -> None:
        self._selection, self._whole = selection, selection.whole
        self._case, self._progress = case, progress
        parsed, language = compiled(selection, query, case=case), selection.language
        check_values(parsed, {}, language, case=case)
        regions = {
            region: region_spans(selection, region, case=case)
            for region in parsed.regions - {SENTENCE}
        }
        layers = layers_needed(parsed) | (relation_layers(selection) if parsed.relation else set())
        self._chunks = layered_chunks(selection, layers, case=case, progress=progress)
        if layers - {LEMMA}:
            check_values(parsed, self._chunks.read(0).layers, language, case=case)
        # A match may cross sentences, but not what is left out.
        breaks = selection.stretches.bounds if selection.cuts_documents else None
        self._finder = Finder(
            self._chunks.words, parsed, case=case, language=language, regions=regions, breaks=breaks
        )
        self._lemmas = None
        if LEMMA in layers:
            self._lemmas = only_lemma_map(self._whole, case=case, progress=progress)
        has_layers = layers <= ({LEMMA} if self._lemmas else set())
        self._takes_documents = has_layers and breaks is None and not parsed.looks_outward
        self._index, self._runs = WordIndex(selection.store, selection.corpus), selection.runs

    def each(self, indices: range) -> Iterator[Found]:
        """For some of the selection's chunks. The first is read alone, as it may be enough."""
        bounds, later = self._chunks.bounds.tolist(), indices[1:]
        waves = (
            later[at : at + _CHUNKS_AT_A_TIME] for at in range(0, len(later), _CHUNKS_AT_A_TIME)
        )
        for wave in indices[:1], *waves:
            report = partial(self._progress, "Searching", bounds[wave[0]], bounds[indices.stop])
            for index, text in zip(wave, self._texts(wave, report), strict=True):
                hits = text if isinstance(text, Hits) else text(report)
                yield Found(hits, bounds[index + 1], has_read=hits is not text)

    def _texts(self, wave: range, report: Callable[[], None]) -> Sequence[Hits | _Matching]:
        report()
        if len(wave) == 1:
            return [self._read(wave[0])]
        pieces = [slice(index, index + 1) for index in wave]
        return in_stoppable_threads(lambda at, _: self._read(at.start), pieces, lambda _: report())

    def _read(self, index: int) -> Hits | _Matching:
        """A chunk's hits if the index alone tells them, or else the way to find them."""
        places = self._places_in(self._runs[index])
        if places and self._finder.seeks_only_words:
            starts = self._own(places[0])
            return Hits(starts, starts + 1)
        if places:
            rows = reduce(np.intersect1d, (rows_holding(self._whole, each) for each in places))
            if not len(rows):
                return NO_HITS
            if self._takes_documents:
                stream = stream_of(self._whole, rows, case=self._case, lemmas=self._lemmas)
                starts = self._own(self._whole.document_bounds[rows])
                return partial(self._finder.in_documents, stream, starts)
        start = int(self._chunks.bounds[index])
        return partial(self._finder.in_chunk, self._chunks.read(index), start)

    def _places_in(self, run: BlockRun) -> list[Ints]:
        """For each set of words that a hit needs and the index has: its positions in the corpus."""
        found = (self._index.positions(run, sought) for sought in self._sought)
        places = [self._run_starts[run] + each for each in found if each is not None]
        if self._selection == self._whole:
            return places
        return [each[self._selection.stretches.rows_holding(each) >= 0] for each in places]

    def _own(self, positions: Ints) -> Ints:
        is_whole = self._selection == self._whole
        return positions if is_whole else self._selection.stretches.kept_before(positions)

    @cached_property
    def _sought(self) -> list[Sought]:
        if not self._index:
            return []
        vocabulary = self._whole.vocabulary
        table = vocabulary.cased if self._case else vocabulary.folded
        forms = {WORD: Forms(vocabulary.words, lambda is_wanted: is_wanted.take(table))}
        if self._lemmas:
            forms[LEMMA] = Forms(self._lemmas.names, self._lemmas.words_with)
        return list(map(Sought, self._finder.words_needed(forms)))

    @cached_property
    def _run_starts(self) -> dict[BlockRun, int]:
        runs = self._whole.runs
        return dict(zip(runs, bounds_of([run.tokens for run in runs]).tolist(), strict=False))
