"""Finding a query's hits in a text."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import cast

import numpy as np

from workbench_analysis.arrays import Bools, Ints, distinct
from workbench_analysis.query.anchors import possible_ends, words_needed
from workbench_analysis.query.hits import NO_HITS, Hits
from workbench_analysis.query.matcher import TOKENS_AT_A_TIME, Matcher
from workbench_analysis.query.steps import (
    ANY,
    SENTENCE,
    Condition,
    Joined,
    Query,
    Region,
    Steps,
    Word,
    every_part,
    layers_needed,
    lengths,
)
from workbench_analysis.query.word_sets import Forms, WordSets
from workbench_analysis.stream import TokenStream
from workbench_analysis.stretches import Stretches
from workbench_analysis.syntax.triples import related
from workbench_analysis.text.language import ENGLISH, Language
from workbench_data.progress import Progress, silent

_ENDS_AT_A_TIME = 50_000


class Finder:
    """Finds a query's hits in one part of a text after another, each in reading order.

    None runs across the end of a document, or one of the rising `breaks`. `regions` has the spans,
    none of them empty, of all that the query names but sentences.

    Each position begins at most one match: the longest by the strategy of that name, and otherwise
    the shortest. "traditional" keeps them all, "shortest" drops any that holds another, and
    "standard" and "longest" drop any that another holds.
    """

    def __init__(
        self,
        words: Sequence[str],
        query: Query,
        *,
        case: bool,
        language: Language = ENGLISH,
        regions: Mapping[Region, Hits] | None = None,
        breaks: Ints | None = None,
    ) -> None:
        self._query, self._language = query, language
        self._regions, self._breaks = regions or {}, breaks
        self._word_sets = WordSets(words, language, case=case)
        self._word_sets.check_expressions(query.parts())

    def words_needed(self, forms: Mapping[str, Forms]) -> list[Bools]:
        """Sets of words. A document that lacks all those of any set has no hit."""
        return words_needed(self._query, self._word_sets, forms)

    @property
    def seeks_only_words(self) -> bool:
        """Whether the hits are just the uses of the words in the one set that is needed."""
        query = self._query
        is_free = query.regions <= {SENTENCE} and not (query.outside or layers_needed(query))
        is_one = len(query.steps) == 1 and isinstance(query.steps[0], Condition)
        return is_free and is_one and query.steps != (ANY,) and not query.containing + query.lacking

    def in_chunk(self, stream: TokenStream, start: int, checkpoint: Callable[[], None]) -> Hits:
        """In the documents that begin at a position of the text."""
        limits = stream.document_bounds
        if self._breaks is not None:
            first, end = self._breaks.searchsorted([start, start + len(stream)])
            limits = distinct(limits, self._breaks[first:end] - start)

        def spans_of(region: Region) -> Hits:
            return self._regions[region].starting_in(start, start + len(stream)).shifted(-start)

        return self._found(stream, spans_of, limits, checkpoint).shifted(start)

    def in_documents(
        self, stream: TokenStream, starts: Ints, checkpoint: Callable[[], None]
    ) -> Hits:
        """In documents that begin at these rising positions of a text that has no breaks."""
        places = Stretches.each_a_row(starts, starts + np.diff(stream.document_bounds))

        def spans_of(region: Region) -> Hits:
            spans = self._regions[region].starting_in(starts[0], places.ends[-1])
            spans = spans.take(places.rows_holding(spans.starts) >= 0)
            return spans.moved_to(places.kept_before(spans.starts))

        hits = self._found(stream, spans_of, stream.document_bounds, checkpoint)
        return hits.moved_to(places.in_whole(hits.starts))

    def _found(
        self,
        stream: TokenStream,
        spans_of: Callable[[Region], Hits],
        limits: Ints,
        checkpoint: Callable[[], None],
    ) -> Hits:
        if not len(stream):
            return NO_HITS
        query, sentences = (
            self._query,
            Hits(stream.sentence_bounds[:-1], stream.sentence_bounds[1:]),
        )
        spans = cache(lambda region: sentences if region == SENTENCE else spans_of(region))
        matcher = Matcher(stream, self._word_sets, spans, limits, checkpoint)
        if query.relation:
            return _placed(_related(matcher, query, self._language), matcher, query)
        return _placed(_chosen(matcher, query), matcher, query)


def find_hits(
    stream: TokenStream, query: Query, *, case: bool, progress: Progress = silent
) -> Hits:
    """In a text that is all at hand, and has no regions."""
    checkpoint = partial(progress, "Searching", 0, len(stream))
    return Finder(stream.words, query, case=case).in_chunk(stream, 0, checkpoint)


def _chosen(matcher: Matcher, query: Query) -> Hits:
    hits = _matches(matcher, query.steps, query.within, longest=query.strategy == "longest")
    if query.strategy != "traditional" and len(set(lengths(query.steps))) > 1:
        return hits.innermost() if query.strategy == "shortest" else hits.outermost()
    return hits


def _related(matcher: Matcher, query: Query, language: Language) -> Hits:
    """Each runs from one of the two tokens to the other."""
    word, collocate = (matcher.fits_everywhere(cast(Condition, step)) for step in query.steps)
    found = related(
        matcher.stream, query.relation or "", word, collocate, by_patterns=language.is_english
    )
    pairs = np.hstack([np.zeros((2, 0), np.int64), *(each[1:] for each in found)])
    firsts, lasts = np.unique(np.sort(pairs, axis=0), axis=1)
    return Hits(firsts, lasts + 1)


def _placed(hits: Hits, matcher: Matcher, query: Query) -> Hits:
    """Those that lie where the query says, and hold what it says."""
    for region in set(query.within) - {SENTENCE}:
        hits = hits.take(matcher.spans_of(region).hold(hits))
    for region in query.outside:
        hits = hits.take(~matcher.spans_of(region).hold(hits))
    for steps in query.containing:
        hits = hits.take(_matches(matcher, steps, query.within).lie_within(hits))
    for steps in query.lacking:
        hits = hits.take(~_matches(matcher, steps, query.within).lie_within(hits))
    return hits


def _matches(
    matcher: Matcher, steps: Steps, within: tuple[Region, ...], *, longest: bool = False
) -> Hits:
    if len(steps) == 1 and isinstance(steps[0], Condition):
        starts = np.flatnonzero(matcher.fits_everywhere(steps[0]))
        return Hits(starts, starts + 1)
    walls = matcher.walls(())
    if SENTENCE in within and not _may_cross(steps):
        walls = matcher.stream.sentence_bounds
    ends = possible_ends(matcher, steps, walls)
    pieces = np.split(ends, _cuts(ends, walls))
    matcher.budget.begin_pass()
    return Hits.joined([matcher.matches(steps, some, within, longest=longest) for some in pieces])


def _may_cross(steps: Steps) -> bool:
    return any(
        isinstance(part, Joined) or (isinstance(part, Word) and part.crosses)
        for part in every_part(steps)
    )


def _cuts(ends: Ints, walls: Ints) -> Ints:
    """Where to part the ends at walls, so that the work on each piece stays in the CPU's cache."""
    by_number = walls.searchsorted(ends[_ENDS_AT_A_TIME::_ENDS_AT_A_TIME])
    by_length = walls.searchsorted(np.arange(TOKENS_AT_A_TIME, walls[-1], TOKENS_AT_A_TIME))
    return distinct(ends.searchsorted(walls[np.append(by_number, by_length)], "right"))
