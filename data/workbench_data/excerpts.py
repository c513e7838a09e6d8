"""Taking parts out of a text, as excerpts or as asides, so that its regions still fit."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from workbench_data.documents import Region

Span = tuple[int, int]

_INK = re.compile(r"\S|\Z")
_BETWEEN = "\n\n"


class Excerpt:
    """Some spans of a text. Each is a paragraph, since no sentence runs from one into the next."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._size = 0
        self._regions: dict[int, Region] = {}

    @property
    def text(self) -> str:
        return _BETWEEN.join(self._parts)

    @property
    def regions(self) -> list[Region]:
        """In their first order. One that runs through several spans is still one."""
        return [self._regions[number] for number in sorted(self._regions)]

    def add(self, text: str, span: Span, around: dict[int, Region]) -> None:
        start, stop = span
        shift = self._size - start
        for number, (kind, first, last, fields, aside) in around.items():
            begun = self._regions.get(number)
            first = begun.start if begun else max(first, start) + shift
            self._regions[number] = Region(kind, first, min(last, stop) + shift, fields, aside)
        self._parts.append(text[start:stop])
        self._size += stop - start + len(_BETWEEN)


def excerpts(
    text: str, regions: Sequence[Region], pieces: Sequence[Sequence[Span]]
) -> list[Excerpt]:
    """One for each piece. No two spans overlap, and an aside at the edge of one goes with it."""
    made = [Excerpt() for _ in pieces]
    ahead = sorted(enumerate(regions), key=lambda pair: (pair[1].start, pair[1].stop))[::-1]
    around: dict[int, Region] = {}
    for span, place in sorted((span, at) for at, piece in enumerate(pieces) for span in piece):
        start, stop = span
        while ahead and (ahead[-1][1].start < stop or ahead[-1][1].stop == stop):
            number, region = ahead.pop()
            around[number] = region
        around = {n: r for n, r in around.items() if r.stop > start or r.start == start}
        made[place].add(text, span, around)
        around = {n: r for n, r in around.items() if r.stop > stop}
    return made


def with_spans_set_aside(
    text: str, regions: Sequence[Region], taken: Iterable[tuple[str, Span]]
) -> tuple[str, list[Region]]:
    """Each span leaves the text for an aside of its kind, unless it overlaps an earlier one."""
    parts: list[str] = []
    asides: list[Region] = []
    gone: list[Span] = []
    done = size = 0
    for kind, (start, stop) in sorted(taken, key=lambda each: (each[1][0], -each[1][1])):
        if start < done or not (words := " ".join(text[start:stop].split())):
            continue
        kept = text[done:start]
        last = (parts[-1] if parts and not kept.strip(" \t") else kept).rstrip(" \t")[-1:]
        if last in ("", "\n"):  # At a line's start it goes with what follows, and else with this.
            stop = next(_INK.finditer(text, stop)).start()
        elif not text[stop : stop + 1].isalnum():
            kept = kept.rstrip(" \t")
        elif not kept[-1:].isspace():
            kept += " "
        parts += [kept] if kept else []
        size += len(kept)
        asides.append(Region(kind, size, size, aside=words))
        gone.append((start, stop))
        done = stop
    if not asides:
        return text, list(regions)
    left = "".join([*parts, text[done:]]).rstrip()

    def moved(offset: int) -> int:
        if not (passed := bisect_right(gone, offset, key=lambda span: span[0])):
            return min(offset, asides[0].start, len(left))
        place = asides[passed - 1].start + max(offset - gone[passed - 1][1], 0)
        return min(place, asides[passed].start if passed < len(gone) else place, len(left))

    placed = [(r.start, r._replace(start=moved(r.start), stop=moved(r.stop))) for r in regions]
    for (start, _), aside in zip(gone, asides, strict=True):
        placed.append((start, aside._replace(start=moved(start), stop=moved(start))))
    return left, [region for _, region in sorted(placed, key=lambda pair: pair[0])]
