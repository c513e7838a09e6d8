"""Leaving out what Project Gutenberg adds to a book: header, footer and licence notices."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice

LEFT_OUT = "Project Gutenberg header, footer and licence notices"

_HEADER_LINES = 600
_HEADER_END = re.compile(
    r"\s*(\*{3} ?START OF (THE|THIS) PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT"
    r"|\[\"Small Print\" V)",
    re.IGNORECASE,
)
_FOOTER_START = re.compile(
    r"\s*\**\s*End of (the |this )?(Project Gutenberg|Etext of)", re.IGNORECASE
)
_CREDIT = re.compile(r"\s*(Produced by|E-?text prepared by|Transcribed from)", re.IGNORECASE)
_NOTICE_START = "<<THIS ELECTRONIC VERSION"
_NOTICE_LINES = 20
_DETAIL = re.compile(r"(Title|Author): +(\S.*)")
_ITALIC_MARK = re.compile("(?<!_)_(?!_)")


@dataclass
class Book:
    header_lines: int
    details: dict[str, str]
    """The title and author, where the header gives them."""

    def body(self, lines: Iterable[str]) -> Iterator[str]:
        """The lines with Project Gutenberg's own made blank, so that they keep their numbers."""
        hidden = self.header_lines
        in_notice = 0
        in_footer = False
        for line in lines:
            if hidden:
                hidden -= 1
            elif in_footer:  # up to the next book, where several were joined into one file
                in_footer = not _HEADER_END.match(line)
            elif in_notice or line.lstrip().startswith(_NOTICE_START):
                in_notice = 0 if ">>" in line else (in_notice + 1) % _NOTICE_LINES
            elif _FOOTER_START.match(line):
                in_footer = True
            else:
                yield line
                continue
            yield ""

    def span(self, text: str) -> tuple[int, int]:
        """Where the book itself starts and stops in a text."""
        lines = text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        kept = [number for number, line in enumerate(self.body(lines)) if line.strip()]
        return (starts[kept[0]], starts[kept[-1] + 1] - 1) if kept else (0, 0)


def without_italics(text: str) -> str:
    """Its books mark them as _this_. A run of underscores is a blank or a rule, and stays."""
    return _ITALIC_MARK.sub("", text) if "_" in text else text


def find_book(head: str) -> Book | None:
    """The book that a file starting with `head` holds, if it came from Project Gutenberg."""
    if "gutenberg" not in head[:30_000].lower():
        return None
    lines = head.split("\n", _HEADER_LINES)[:_HEADER_LINES]
    end = _header_length(lines)
    if not end and _NOTICE_START not in head:
        return None
    details = (match for line in lines[:end] if (match := _DETAIL.match(line)))
    return Book(end, {match[1].lower(): match[2].strip() for match in details})


def _header_length(lines: list[str]) -> int:
    end = next((n for n, line in enumerate(lines, 1) if _HEADER_END.match(line)), 0)
    if not end:
        return 0
    if lines[end - 1].count("***") == 1 and "".join(lines[end : end + 1]).rstrip().endswith("***"):
        end += 1  # a long title wraps the marker
    while end < len(lines) and _HEADER_END.match(lines[end]):
        end += 1
    first = next((n for n in range(end, len(lines)) if lines[n].strip()), end)
    if first < len(lines) and _CREDIT.match(lines[first]):
        after = islice(enumerate(lines), first, first + 8)
        return next((n for n, line in after if not line.strip()), first + 1)
    return end
