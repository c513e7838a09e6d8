"""Finding a query's hits in a text."""

from collections.abc import Mapping
from functools import cache, partial
from typing import cast

import numpy as np

from workbench_analysis.arrays import Ints, distinct
from workbench_analysis.chunks import Chunks
from workbench_analysis.query.anchors import possible_ends
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.matcher import TOKENS_AT_A_TIME, Matcher
from workbench_analysis.query.steps import (
    SENTENCE,
    Condition,
    Joined,
    Query,
    Region,
    Steps,
    Word,
    every_part,
    lengths,
)
from workbench_analysis.query.word_sets import WordSets
from workbench_analysis.stream import TokenStream
from workbench_analysis.syntax.triples import related
from workbench_analysis.text.language import ENGLISH, Language
from workbench_data.progress import Progress, silent

_ENDS_AT_A_TIME = 50_000
_NO_HITS = Hits(np.zeros(0, np.int64), np.zeros(0, np.int64))


def find_hits(
    text: TokenStream | Chunks,
    query: Query,
    *,
    case: bool,
    language: Language = ENGLISH,
    regions: Mapping[Region, Hits] | None = None,
    breaks: Ints | None = None,
    progress: Progress = silent,
) -> Hits:
    """In reading order. None runs across the end of a document, or one of the rising `breaks`.

    `regions` has the spans, none of them empty, of all that the query names but sentences.

    Each position begins at most one match: the longest by the strategy of that name, and otherwise
    the shortest. "traditional" keeps them all, "shortest" drops any that holds another, and
    "standard" and "longest" drop any that another holds.
    """
    chunks, found = Chunks.of(text), [_NO_HITS]
    word_sets = WordSets(chunks.words, language, case=case)
    word_sets.check_expressions(query.parts())
    for start, stream in chunks.each("Searching", progress):
        if not len(stream):
            continue
        limits = stream.document_bounds
        if breaks is not None:
            first, end = breaks.searchsorted([start, start + len(stream)])
            limits = distinct(limits, breaks[first:end] - start)
        spans_of = cache(partial(_spans, stream, start, regions or {}))
        checkpoint = partial(progress, "Searching", start, chunks.tokens)
        matcher = Matcher(stream, word_sets, spans_of, limits, checkpoint)
        hits = _related(matcher, query, language) if query.relation else _chosen(matcher, query)
        found.append(_placed(hits, matcher, query).shifted(start))
    return Hits.joined(found[1:] or found)


def _spans(stream: TokenStream, start: int, regions: Mapping[Region, Hits], region: Region) -> Hits:
    if region == SENTENCE:
        return Hits(stream.sentence_bounds[:-1], stream.sentence_bounds[1:])
    first, end = regions[region].starts.searchsorted([start, start + len(stream)])
    return regions[region].take(slice(first, end)).shifted(-start)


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
