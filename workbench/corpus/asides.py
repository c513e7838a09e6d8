"""A text with its asides put back in their places, to be read or to be counted."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import replace

from workbench_data.documents import CARRIED, Document, Region

_ON_LINES_OF_THEIR_OWN = ("speaker", "heading", "stage", "cast")
_NEVER_IN_BRACKETS = ("speaker", "heading", "cast")
_SPOKEN = ("speech", "turn", "quote", "cue", CARRIED)
"""An aside that follows the last word of one of these is no part of it."""
_KINDS_IN_THE_TEXT = {"speaker": "speaker_label"}
"""`speaker` is the field that says who speaks."""


class TextWithAsides:
    """Offsets in the stored text are `stored`, and all others are in `text`."""

    def __init__(self, stored: str, regions: Sequence[Region], *, brackets: bool = True) -> None:
        numbered = ((r.start, number) for number, r in enumerate(regions) if r.aside)
        self._order = sorted(numbered)
        self._places = [place for place, _ in self._order]
        """Where each aside stands in the stored text."""
        self.asides: list[tuple[int, int]] = []
        """Each with the space around it."""
        asides = [regions[number] for _, number in self._order]
        pieces: list[str] = []
        done = size = 0
        for at, region in enumerate(asides):
            before, after = (
                next((other.kind for other in others if other.start == region.start), None)
                for others in (asides[at - 1 : at], asides[at + 1 : at + 2])
            )
            shown = _laid_out(region, stored, before, after, brackets=brackets)
            pieces += stored[done : region.start], shown
            size += region.start - done + len(shown)
            done = region.start
            self.asides.append((size - len(shown), size))
        self.text = "".join([*pieces, stored[done:]])

    def offset(self, stored: int) -> int:
        """Where a stored character is shown."""
        return stored + self._added(bisect_right(self._places, stored))

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where some stored characters are shown, without the asides at their ends."""
        return self.offset(start), end + self._added(bisect_left(self._places, end))

    def extent(self, region: Region, number: int) -> tuple[int, int]:
        """Where a region is shown, with its heading or label. `number` is its place among all."""
        first = bisect_left(self._order, (region.start, number))
        if region.aside:
            start, end = self.asides[first]
            shown = self.text[start:end]
            return end - len(shown.lstrip()), start + len(shown.rstrip())
        start = region.start + self._added(first)
        if region.kind in _SPOKEN and region.stop > region.start:
            return start, self.span(region.start, region.stop)[1]
        return start, self.offset(region.stop)

    def stored_offset(self, offset: int) -> int:
        """Within an aside, it is that of the character after it."""
        begun = bisect_right(self.asides, offset, key=lambda aside: aside[0])
        return max(offset - self._added(begun), self._places[begun - 1]) if begun else offset

    def _added(self, asides: int) -> int:
        """The characters in so many of the first asides."""
        return self.asides[asides - 1][1] - self._places[asides - 1] if asides else 0


def _laid_out(
    region: Region, stored: str, before: str | None, after: str | None, *, brackets: bool
) -> str:
    """`before` and `after` are the kinds of any asides that stand next to it."""
    words, kind, at = region.aside or "", region.kind, region.start
    if brackets and kind not in _NEVER_IN_BRACKETS and not words.startswith(("[", "(")):
        words = f"[{words}]"
    has_a_line = kind in _ON_LINES_OF_THEIR_OWN
    if at and stored[at - 1] != "\n":
        if has_a_line and stored[at : at + 1] in ("", "\n"):
            return ("\n" if stored[at : at + 2].strip() else "\n\n") + words
        return f"{words} " if stored[at - 1].isspace() else f" {words}"
    if not has_a_line:
        return f"{words} "
    opens_a_paragraph = not stored[max(at - 2, 0) : at].strip() and before != "speaker"
    runs_on = kind == "speaker" or kind == after == "cast" or not opens_a_paragraph
    return words + ("\n" if runs_on else "\n\n")


def with_asides_counted(document: Document, kinds: Collection[str]) -> Document:
    """Its asides of these kinds become words of its text, and regions like any other."""
    regions = document.regions
    if not any(region.aside and region.kind in kinds for region in regions):
        return document
    chosen = [r if r.kind in kinds else r._replace(aside=None) for r in regions]
    shown = TextWithAsides(document.text, chosen, brackets=False)

    def placed(number: int, region: Region) -> Region:
        start, stop = shown.extent(chosen[number], number)
        if region.aside and region.kind in kinds:
            kind = _KINDS_IN_THE_TEXT.get(region.kind, region.kind)
            return Region(kind, start, stop, region.fields)
        return region._replace(start=start, stop=start if region.aside else stop)

    return replace(document, text=shown.text, regions=[*map(placed, range(len(regions)), regions)])
