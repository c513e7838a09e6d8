"""Finding a span of a text again in another version of that text."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache

Span = tuple[int, int]

# In Thai, Lao, Japanese and Chinese, which have no spaces, each character is a piece.
_PIECE = re.compile(r"[^\W_\u0e00-\u0eff\u3040-\u9fff]+|[^\s_]")
_CONTEXTS = ((40, 40), (10, 10), (4, 4), (10, 0), (0, 10), (2, 2), (4, 0), (0, 4), (1, 1))
"""How many pieces to its left and right must be as they were, the surest first."""
_SIDES = ((3, 0), (0, 3))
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

    def follow(start: int, stop: int) -> Span | None:
        first, end = bisect_right(old.ends, start), bisect_left(old.starts, stop)
        if first >= end or (place := _new_place(old, new, first, end - first)) is None:
            return None
        # A token may begin or end within a piece, as those of "don't" do.
        moved = (
            new.starts[place] + start - old.starts[first],
            new.ends[place + end - first - 1] + stop - old.ends[end - 1],
        )
        is_same = _PIECE.findall(new_text[slice(*moved)]) == _PIECE.findall(old_text[start:stop])
        return moved if is_same else None

    return [follow(*span) for span in spans]


def _new_place(old: _Version, new: _Version, place: int, size: int) -> int | None:
    words = old.around(place, size, 0, 0)
    for sides in _CONTEXTS:
        context = old.context_of(place, size, *sides)
        before, now = (each.by_context(words, *sides).get(context, []) for each in (old, new))
        # The repeats of a refrain are known by their order, but only if nothing near them changed.
        if len(before) == len(now) and (len(now) == 1 or sides == _CONTEXTS[0]):
            found = now[before.index(place)]
            was = old.around(place, size, _NEARBY, _NEARBY)
            likeness = SequenceMatcher(None, was, new.around(found, size, _NEARBY, _NEARBY), False)
            if likeness.ratio() >= _LEAST_LIKENESS:
                return None if _has_a_rival(old, new, words, place, found) else found
    return None


def _has_a_rival(
    old: _Version, new: _Version, words: tuple[str, ...], place: int, found: int
) -> bool:
    """Cutting all between two uses of a word leaves one that has a side of each."""
    return any(
        place
        not in old.by_context(words, *side).get(new.context_of(found, len(words), *side), [place])
        for side in _SIDES
    )
