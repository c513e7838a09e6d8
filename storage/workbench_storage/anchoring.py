"""Finding a span of a text again in another version of that text."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate, chain, pairwise, zip_longest

from workbench_data.documents import Document

Span = tuple[int, int]

# In Thai, Lao, Japanese and Chinese, which have no spaces, each character is a piece.
_PIECE = re.compile(r"[^\W_\u0e00-\u0eff\u3040-\u9fff]+|[^\s_]")
_WIDEST = 40
_CONTEXTS = ((_WIDEST,) * 2, (10, 10), (4, 4), (10, 0), (0, 10), (2, 2), (4, 0), (0, 4), (1, 1))
"""How many pieces to its left and right must be as they were, the surest first."""
_LEFT, _RIGHT = -1, 1
_TELLING = 3
"""So many pieces on one side are enough to point to a use."""
_NEARBY, _LEAST_LIKENESS = 10, 0.5


class _Version:
    def __init__(self, text: str) -> None:
        found = list(_PIECE.finditer(text))
        self.pieces = [each[0] for each in found]
        self.starts, self.ends = [each.start() for each in found], [each.end() for each in found]
        self._places = defaultdict(list)
        for place, piece in enumerate(self.pieces):
            self._places[piece].append(place)
        self.by_context = cache(self._by_context)

    def around(self, place: int, size: int, left: int, right: int) -> tuple[str, ...]:
        return tuple(self.pieces[max(place - left, 0) : place + size + right])

    def beside(self, place: int, size: int, side: int) -> list[str]:
        """The nearest first."""
        if side == _LEFT:
            return self.pieces[max(place - _WIDEST, 0) : place][::-1]
        return self.pieces[place + size : place + size + _WIDEST]

    def _by_context(self, words: tuple[str, ...], left: int, right: int) -> dict[int, list[int]]:
        """Where some words stand, by `context_of` each."""
        found = defaultdict(list)
        for place in self._places.get(words[0], ()):
            if self.around(place, len(words), 0, 0) == words:
                found[self.context_of(place, len(words), left, right)].append(place)
        return dict(found)

    def context_of(self, place: int, size: int, left: int, right: int) -> int:
        return hash((min(place, left), self.around(place, size, left, right)))


def followed(old_text: str, new_text: str, spans: Sequence[Span]) -> list[Span | None]:
    """Where each span's words now stand amid the same words, or None if that is in doubt."""
    old, new = _Version(old_text), _Version(new_text)
    edit = _Edit(old, new)

    def follow(start: int, stop: int) -> Span | None:
        first, end = bisect_right(old.ends, start), bisect_left(old.starts, stop)
        if first >= end or (place := edit.sure_place(first, end - first)) is None:
            return None
        # A token may begin or end within a piece, as those of "don't" do.
        moved = (
            new.starts[place] + start - old.starts[first],
            new.ends[place + end - first - 1] + stop - old.ends[end - 1],
        )
        is_same = _PIECE.findall(new_text[slice(*moved)]) == _PIECE.findall(old_text[start:stop])
        return moved if is_same else None

    return [follow(*span) for span in spans]


def followed_past_asides(old: Document, new: Document, spans: Sequence[Span]) -> list[Span | None]:
    """Setting words aside, or taking them back, then changes no span's context."""
    before, after = _WithAsides(old), _WithAsides(new)
    found = followed(before.text, after.text, [before.span(*span) for span in spans])
    return [span and after.stored_span(*span) for span in found]


class _WithAsides:
    def __init__(self, document: Document) -> None:
        asides = sorted((r for r in document.regions if r.aside), key=lambda region: region.start)
        self._places = [region.start for region in asides]
        between = [document.text[a:b] for a, b in pairwise([0, *self._places, len(document.text)])]
        words = [f" {region.aside} " for region in asides]
        self.text = "".join(chain.from_iterable(zip(between, [*words, ""], strict=True)))
        self._added = [0, *accumulate(map(len, words))]
        self._starts = [place + self._added[at] for at, place in enumerate(self._places)]

    def span(self, start: int, stop: int) -> Span:
        return (
            start + self._added[bisect_right(self._places, start)],
            stop + self._added[bisect_left(self._places, stop)],
        )

    def stored_span(self, start: int, stop: int) -> Span | None:
        """None if it begins or ends within an aside."""
        first, end = (at - self._added[bisect_left(self._starts, at)] for at in (start, stop))
        return (first, end) if self.span(first, end) == (start, stop) else None


class _Edit:
    """Places and sizes are counted in pieces."""

    def __init__(self, old: _Version, new: _Version) -> None:
        self._old, self._new = old, new
        self._likely_place = cache(self._place_by_context)

    def sure_place(self, place: int, size: int) -> int | None:
        """Cutting all between two uses of a word leaves one that has a side of each."""
        if (found := self._likely_place(place, size)) is None:
            return None
        is_in_doubt = any(
            self._has_anothers_side(place, size, found, side)
            or self._may_be_a_neighbour(place, size, found, side)
            for side in (_LEFT, _RIGHT)
        )
        return None if is_in_doubt else found

    def _place_by_context(self, place: int, size: int) -> int | None:
        old, new = self._old, self._new
        words = old.around(place, size, 0, 0)
        for sides in _CONTEXTS:
            context = old.context_of(place, size, *sides)
            before, now = (each.by_context(words, *sides).get(context, []) for each in (old, new))
            # A refrain's repeats are known by their order, but only if nothing near them changed.
            if len(before) == len(now) and (len(now) == 1 or sides == _CONTEXTS[0]):
                found = now[bisect_left(before, place)]
                was = old.around(place, size, _NEARBY, _NEARBY)
                near = new.around(found, size, _NEARBY, _NEARBY)
                if (
                    was == near
                    or SequenceMatcher(None, was, near, False).ratio() >= _LEAST_LIKENESS
                ):
                    return found
        return None

    def _has_anothers_side(self, place: int, size: int, found: int, side: int) -> bool:
        sides = (_TELLING, 0) if side == _LEFT else (0, _TELLING)
        uses = self._old.by_context(self._old.around(place, size, 0, 0), *sides)
        context = self._new.context_of(found, size, *sides)
        return context in uses and context != self._old.context_of(place, size, *sides)

    def _may_be_a_neighbour(self, place: int, size: int, found: int, side: int) -> bool:
        """Whether a use that has gone from that side of it fits there as well as it does."""
        if (fit := self._agreement(place, size, found, side)) == _WIDEST:
            return False
        [uses] = self._old.by_context(self._old.around(place, size, 0, 0), 0, 0).values()
        for index in range(bisect_left(uses, place) + side, -1 if side < 0 else len(uses), side):
            if self._likely_place(uses[index], size) not in (None, found):
                break
            if self._agreement(uses[index], size, found, side) >= fit:
                return True
        return False

    def _agreement(self, place: int, size: int, found: int, side: int) -> int:
        """For how many pieces an old use and a new one are alike on one side."""
        was, now = self._old.beside(place, size, side), self._new.beside(found, size, side)
        unlike = (at for at, (a, b) in enumerate(zip_longest(was, now)) if a != b)
        return next(unlike, _WIDEST)
