"""Where a query's matches may end, going by its rarest token."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.matcher import Matcher
from workbench_analysis.query.steps import (
    ANY,
    AnyOf,
    Condition,
    Edge,
    Either,
    Inside,
    Joined,
    Query,
    Repeat,
    Step,
    Steps,
    lengths,
)
from workbench_analysis.query.word_sets import MOST_PARTS_IN_A_TOKEN, Forms, WordSets

_SAMPLE = 4_000
_MOST_CANDIDATES = 12


def possible_ends(matcher: Matcher, steps: Steps, walls: Ints) -> Ints:
    """Rising. No match runs across the `walls`, which rise too."""
    size = len(matcher.stream)
    sample, usual_room = slice(0, size, size // _SAMPLE | 1), size / len(walls)
    steps = tuple(_flattened(steps))
    matcher.budget.begin_pass()

    def ends_expected(candidate: tuple[Condition | Edge, int, float]) -> float:
        anchor, least, most = candidate
        if isinstance(anchor, Edge):
            share = len(matcher.edges(anchor)) / size
        else:
            share = float(matcher.fits(anchor, sample).mean())
        return (share + 1 / _SAMPLE) * (min(most - least, usual_room) + 1)

    candidates = [
        (anchor, *lengths(steps[place:]))
        for place in range(max(len(steps) - _MOST_CANDIDATES, 0), len(steps))
        if (anchor := _anchor(steps[place], matcher.word_sets)) is not None
    ]
    if not candidates:
        return np.arange(1, size + 1)
    anchor, least, most = min(candidates, key=ends_expected)
    if isinstance(anchor, Edge):
        places = np.sort(matcher.edges(anchor))
    else:
        places = np.flatnonzero(matcher.fits_everywhere(anchor))
    least, most = min(least, size + 1), int(min(most, size + 1))
    places = places[: places.searchsorted(size - least, "right")]
    if least == most:
        return places + least
    next_walls = walls.take(walls.searchsorted(places, "right"), mode="clip")
    return Hits(places + least, np.minimum(places + most, next_walls) + 1).positions()


def words_needed(query: Query, word_sets: WordSets, forms: Mapping[str, Forms]) -> list[Bools]:
    """Sets of words as they are written. Every hit has a word of each."""
    steps = chain.from_iterable(map(_flattened, (query.steps, *query.containing)))
    anchors = (_anchor(step, word_sets) for step in islice(steps, _MOST_CANDIDATES))
    tokens = dict.fromkeys(anchor for anchor in anchors if isinstance(anchor, Condition))
    each = (word_sets.words_allowed(token, forms) for token in tokens)
    return [words for words in each if words is not None]


def _flattened(steps: Steps) -> Iterator[Step]:
    for step in steps:
        yield from _flattened(step.steps) if isinstance(step, Inside) else [step]


def _anchor(step: Step, word_sets: WordSets) -> Condition | Edge | None:
    """What must hold where a step begins, if anything is known to."""
    match step:
        case Joined(parts):
            ends = range(1, min(len(parts), MOST_PARTS_IN_A_TOKEN) + 1)
            words = (word_sets.token_of(step, 0, end) for end in ends)
            return AnyOf(tuple(replace(word, tag=None) for word in words if word))
        case Either(options):
            firsts = [_anchor(option[0], word_sets) for option in options]
            tokens = [first for first in firsts if isinstance(first, Condition)]
            return AnyOf(tuple(tokens)) if len(tokens) == len(options) else None
        case Repeat(steps, 0):
            return None
        case Repeat(steps) | Inside(_, steps):
            return _anchor(steps[0], word_sets)
        case _:
            return None if step == ANY else step
