"""Text with spans that the TUI highlights."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self


class Category(int):
    """Which of several kinds a thing is. Each has the colour of that series of a plot."""


Mark = Literal["hit", "unknown", "first", "second", "third"] | float | Category
"""A hit, a word unknown to a model, a sort word, a weight from -1 to 1, or a category."""
SORT_MARKS: tuple[Mark, ...] = ("first", "second", "third")


class Span(NamedTuple):
    start: int
    end: int
    mark: Mark


class Marked(str):
    """Text with spans that the TUI highlights. Everywhere else it is the plain string."""

    spans: Sequence[Span]

    def __new__(cls, text: str, spans: Sequence[Span] = ()) -> Self:
        marked = super().__new__(cls, text)
        marked.spans = spans
        return marked

    @classmethod
    def joined(cls, pieces: Iterable[tuple[str, Mark | None]]) -> Self:
        """Pieces with a space between them, each with its mark if it has one."""
        texts, spans, start = [], [], 0
        for text, mark in pieces:
            texts.append(text)
            if mark is not None:
                spans.append(Span(start, start + len(text), mark))
            start += len(text) + 1
        return cls(" ".join(texts), spans)
