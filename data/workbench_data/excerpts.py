"""Taking parts out of a text, each with its share of the regions."""

from collections.abc import Sequence

from workbench_data.documents import Region

Span = tuple[int, int]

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
