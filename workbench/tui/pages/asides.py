"""A text with its asides put back in their places, for reading."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from workbench.results.result import Span
from workbench_data.documents import Region


class TextWithAsides:
    """Offsets in the stored text are `stored`, and all others are in `text`."""

    def __init__(self, stored: str, regions: Sequence[Region]) -> None:
        self.asides: list[tuple[int, int]] = []
        self._places: list[int] = []
        """Where each aside stands in the stored text."""
        pieces: list[str] = []
        done = size = 0
        for region in sorted((r for r in regions if r.aside), key=lambda r: r.start):
            shown = _shown(region, stored)
            pieces += stored[done : region.start], shown
            size += region.start - done + len(shown)
            done = region.start
            self.asides.append((size - len(shown), size))
            self._places.append(done)
        self.text = "".join([*pieces, stored[done:]])

    def offset(self, stored: int) -> int:
        """Where a stored character is shown."""
        return stored + self._added(bisect_right(self._places, stored))

    def span(self, stored: Span) -> Span:
        end = stored.end + self._added(bisect_left(self._places, stored.end))
        return stored._replace(start=self.offset(stored.start), end=end)

    def stored_offset(self, offset: int) -> int:
        """Within an aside, it is that of the character after it."""
        begun = bisect_right(self.asides, offset, key=lambda aside: aside[0])
        return max(offset - self._added(begun), self._places[begun - 1]) if begun else offset

    def _added(self, asides: int) -> int:
        """The characters in so many of the first asides."""
        return self.asides[asides - 1][1] - self._places[asides - 1] if asides else 0


def _shown(region: Region, stored: str) -> str:
    words = region.aside or ""
    if region.kind not in ("speaker", "heading") and not words.startswith(("[", "(")):
        words = f"[{words}]"
    if region.start and stored[region.start - 1] != "\n":
        return f" {words}"
    return f"{words}\n" if region.kind in ("speaker", "heading", "stage", "cast") else f"{words} "
