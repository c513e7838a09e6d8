"""Following a query's steps through a stream, backwards from the places where a match may end.

A way is a match of the last few steps, held in one integer: from its top, the position that it has
reached, whether it is `_BOUND`, and a rank for its end, the best being lowest. What can still
become of a way depends only on the first two, so of those that agree in them only the best is kept.
There are thus never more than two ways for each token, however a query repeats itself.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from workbench_analysis.arrays import Bools, Ints, ranges, run_starts
from workbench_analysis.query.budget import Budget
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.steps import (
    ANY,
    WORD,
    Condition,
    Edge,
    Either,
    Inside,
    Joined,
    Region,
    Repeat,
    Step,
    Steps,
    Word,
)
from workbench_analysis.query.word_sets import MOST_PARTS_IN_A_TOKEN, WordSets
from workbench_analysis.stream import Layer, TokenStream

_RANK_BITS = 31
_POSITION_SHIFT = _RANK_BITS + 1
_WORST_RANK = (1 << _RANK_BITS) - 1
_BOUND = 1 << _RANK_BITS
"""A bound way stops at a wall. One that has no token yet may begin there."""
_ONE_TOKEN = 1 << _POSITION_SHIFT
_SHORT_RUN = 5
_LOOK_UPS_FOR_A_MOVE = 4
TOKENS_AT_A_TIME = 250_000


class Matcher:
    """`limits` are the positions that no match runs across, among them the stream's two ends."""

    def __init__(
        self,
        stream: TokenStream,
        word_sets: WordSets,
        spans_of: Callable[[Region], Hits],
        limits: Ints,
        checkpoint: Callable[[], None],
    ) -> None:
        self.stream, self.word_sets, self.spans_of = stream, word_sets, spans_of
        self._limits, self.budget = limits, Budget(len(stream), checkpoint)
        # Not `functools.cache`, whose hold on `self` would keep every chunk until a collection.
        self._marks: dict[Edge | tuple[Region, ...], Bools] = {}

    def edges(self, edge: Edge) -> Ints:
        spans = self.spans_of(edge.region)
        return spans.starts if edge.is_start else spans.ends

    def walls(self, regions: Sequence[Region]) -> Ints:
        """In no order: what a match may not run across if it is to stay within these regions."""
        spans = [self.spans_of(region).outermost() for region in regions]
        return np.concatenate([self._limits, *(e for s in spans for e in (s.starts, s.ends))])

    def fits(self, condition: Condition, positions: Ints | slice) -> Bools:
        return self.word_sets.fits(condition, partial(self._column, positions))

    def fits_everywhere(self, condition: Condition) -> Bools:
        fits = np.empty(len(self.stream), bool)
        self.budget.begin_pass()
        for start in range(0, len(fits), TOKENS_AT_A_TIME):
            piece = slice(start, min(start + TOKENS_AT_A_TIME, len(fits)))
            self.budget.reach(piece.stop)
            fits[piece] = self.fits(condition, piece)
        return fits

    def matches(
        self, steps: Steps, ends: Ints, within: tuple[Region, ...], *, longest: bool
    ) -> Hits:
        """Of the matches with these ends, the shortest or longest from each start, in order."""
        self.budget.reach(int(ends.max(initial=0)))
        ways: Ints = (ends << _POSITION_SHIFT) | (_WORST_RANK - ends if longest else ends)
        ways = self._follow(steps, ways, within)
        ranks = ways & _WORST_RANK
        has_tokens = (_WORST_RANK - ranks if longest else ranks) > ways >> _POSITION_SHIFT
        ways = _best([ways[has_tokens] & ~_BOUND])
        ranks = ways & _WORST_RANK
        return Hits(ways >> _POSITION_SHIFT, _WORST_RANK - ranks if longest else ranks)

    def _column(self, positions: Ints | slice, attribute: str) -> Layer:
        stream = self.stream
        whole = Layer(stream.ids, stream.words) if attribute == WORD else stream.layers[attribute]
        column = whole.take(positions)
        self.budget.spend(len(column.ids) // _LOOK_UPS_FOR_A_MOVE)
        return column

    def _marked(self, what: Edge | tuple[Region, ...]) -> Bools:
        """Which positions are at an edge, or are walls of some regions."""
        if (is_marked := self._marks.get(what)) is None:
            is_marked = self._marks[what] = np.zeros(len(self.stream) + 1, bool)
            is_marked[self.edges(what) if isinstance(what, Edge) else self.walls(what)] = True
        return is_marked

    def _follow(self, steps: Steps, ways: Ints, within: tuple[Region, ...]) -> Ints:
        for step in reversed(steps):
            if not len(ways):
                break
            self.budget.spend(len(ways))
            ways = self._step(step, ways, within)
        return ways

    def _step(self, step: Step, ways: Ints, within: tuple[Region, ...]) -> Ints:
        match step:
            case Edge():
                return ways.compress(self._marked(step)[ways >> _POSITION_SHIFT])
            case Either(options):
                reached = ways[:0]
                for option in options:
                    if len(more := self._follow(option, ways, within)):
                        reached = _best([reached, more])
                return reached
            case Inside(region, steps):
                free = self._unstopped(ways, within) & ~_BOUND
                ways = self._follow(steps, free, (*within, region))
                return ways[ways & _BOUND > 0]
            case Repeat():
                return self._repeat(step, ways, within)
            case Joined():
                return self._joined(step, ways, within)
            case _:
                return self._token(step, ways, within)

    def _unstopped(self, ways: Ints, within: tuple[Region, ...]) -> Ints:
        is_stopped = self._marked(within)[ways >> _POSITION_SHIFT] & (ways & _BOUND > 0)
        return ways.compress(~is_stopped & (ways >= _ONE_TOKEN))

    def _token(self, condition: Condition, ways: Ints, within: tuple[Region, ...]) -> Ints:
        if condition != ANY:
            ways = ways.compress(self.fits(condition, (ways >> _POSITION_SHIFT) - 1))
        ways = (self._unstopped(ways, within) | _BOUND) - _ONE_TOKEN
        if isinstance(condition, Word) and condition.crosses:
            ways[~self._marked(())[ways >> _POSITION_SHIFT]] &= ~_BOUND
        return ways

    def _joined(self, joined: Joined, ways: Ints, within: tuple[Region, ...]) -> Ints:
        size = len(joined.parts)
        reached = {size: ways}  # By the number of parts that are still to be matched.
        for start in reversed(range(size)):
            ends = range(start + 1, min(start + MOST_PARTS_IN_A_TOKEN, size) + 1)
            further = [
                self._follow((word,), reached[end], within)
                for end in ends
                if len(reached[end]) and (word := self.word_sets.token_of(joined, start, end))
            ]
            reached[start] = _best([ways[:0], *further])
        return reached[0]

    def _repeat(self, repeat: Repeat, ways: Ints, within: tuple[Region, ...]) -> Ints:
        for _ in range(repeat.least):
            if not len(ways := self._follow(repeat.steps, ways, within)):
                return ways
        [first, *others], spare = repeat.steps, repeat.most - repeat.least
        if others or not isinstance(first, Condition):
            return self._spread(repeat.steps, ways, spare, within)
        # Most runs of a token are short, and for those it is quickest to keep every way.
        reached = [ways]
        while len(reached[-1]) and len(reached) <= min(spare, _SHORT_RUN):
            reached.append(self._follow(repeat.steps, reached[-1], within))
        if len(reached[-1]) and spare == math.inf:
            reached[-1] = self._along_runs(first, _best([reached[-1]]), within)
        elif spare > _SHORT_RUN:
            reached[-1] = self._spread(repeat.steps, reached[-1], spare - _SHORT_RUN, within)
        return _best(reached)

    def _spread(self, steps: Steps, ways: Ints, times: float, within: tuple[Region, ...]) -> Ints:
        """Where the ways get to by following some steps up to so many times."""
        reached = newest = _best([ways])
        rounds = 0
        while len(newest) and rounds < times:
            newest = _better(_best([self._follow(steps, newest, within)]), reached)
            self.budget.spend(len(reached))
            reached, rounds = _best([reached, newest]), rounds + 1
        return reached

    def _along_runs(self, condition: Condition, ways: Ints, within: tuple[Region, ...]) -> Ints:
        """Where some bound ways, in order, get to by any number of tokens, all in one pass."""
        positions = ways >> _POSITION_SHIFT
        is_wall = self._marked(within)
        low, high = int(self._limits[self._limits <= positions[0]].max()), int(positions[-1])
        is_stop = is_wall[low : high + 1].copy()
        is_stop[1:] |= ~self.fits(condition, slice(low, high))
        stops = np.flatnonzero(is_stop) + low
        runs = stops[stops.searchsorted(positions, "right") - 1]
        # A position is reached by every later way in its run, and takes the best of their ranks.
        by_run = (runs << _POSITION_SHIFT) | (ways & _WORST_RANK)
        ranks = np.minimum.accumulate(by_run[::-1])[::-1] & _WORST_RANK
        firsts = np.maximum(runs, np.append(0, positions[:-1] + 1))
        sizes = positions + 1 - firsts
        self.budget.spend(high - low)
        reached: Ints = ranges(firsts, sizes) << _POSITION_SHIFT
        reached |= np.repeat(ranks | _BOUND, sizes)
        return reached


def _best(parts: Sequence[Ints]) -> Ints:
    """In order, less any way that another outdoes."""
    ways = np.concatenate(parts)
    ways.sort(kind="stable")
    return ways[run_starts(ways >> _RANK_BITS)]


def _better(ways: Ints, known: Ints) -> Ints:
    """Those that no known way equals or outdoes."""
    rivals = known.take(known.searchsorted(ways, "right") - 1)
    return ways.compress((rivals >> _RANK_BITS != ways >> _RANK_BITS) | (rivals > ways))
