"""A citation, which keeps its numbers when it has to be short."""

from typing import Self

from rich.cells import cell_len, set_cell_size

_SHORTEST_NAME = 5
"""In cells, with its ellipsis. Rather than have a shorter one, the speaker is left out."""
_SPARED = 8
"""The numbers are cut only if they are this much longer than the names."""


class Citation(str):
    """Everywhere but in a narrow table it is the plain string."""

    parts: tuple[str, str, str]

    def __new__(cls, text: str, work: str = "", numbers: str = "", speaker: str = "") -> Self:
        citation = super().__new__(cls, text)
        citation.parts = work, numbers, speaker
        return citation

    def within(self, cells: int) -> str:
        """As in "Sense and… 12" and "Hamlet 3.1 Ophe…"."""
        if cell_len(self) <= cells:
            return self
        parts = list(self.parts)
        sizes = [cell_len(part) for part in parts]
        least = [min(sizes[0], _SHORTEST_NAME), sizes[1], min(sizes[2], _SHORTEST_NAME)]
        if _joined_size(least) > cells:
            parts[2], sizes[2] = "", 0
        for _ in range(_joined_size(sizes) - cells):
            longest = max((2, 0, 1), key=lambda at: sizes[at] - _SPARED * (at == 1))
            sizes[longest] -= 1
        return " ".join(filter(None, map(shortened, parts, sizes)))


def _joined_size(sizes: list[int]) -> int:
    return sum(sizes) + sum(map(bool, sizes)) - 1


def shortened(text: str, cells: int) -> str:
    if cell_len(text) <= cells:
        return text
    return set_cell_size(text, max(cells - 1, 1)).rstrip() + "…"
