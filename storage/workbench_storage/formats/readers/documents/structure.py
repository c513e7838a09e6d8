"""Building a text from pieces, along with the regions that its file marks in it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from workbench_data.documents import Document, Region

SPACE, LINE, PARAGRAPH = 1, 2, 3
_GAPS = ("", " ", "\n", "\n\n")
_SPACES = re.compile("  +")


@dataclass(slots=True)
class Mark:
    """A region in the making."""

    kind: str
    fields: dict[str, Any]
    aside: str | None = None
    start: int | None = None
    stop: int | None = None
    """None if it holds no text."""


class Checkpoint(NamedTuple):
    parts: int
    size: int
    gap: int
    marks: int
    placed: int


class TextBuilder:
    """Runs of white space become one space, and no region starts or ends in a gap."""

    def __init__(self) -> None:
        self._loose: list[str] = []
        self.add = self._loose.append
        """Adds running text. It is called for every piece of a file, and so does nothing else."""
        self._parts: list[str] = []
        self._size = 0
        self._gap = 0
        """What will part the text so far from the next."""
        self._marks: list[Mark] = []
        self._placed = 0
        """The marks from here on wait for text to start at."""

    def add_verbatim(self, text: str) -> None:
        self._settle()
        if text.strip():
            self._write(text.strip("\n").rstrip())

    def part(self, gap: int) -> None:
        """Part what follows from what went before by at least a SPACE, a LINE or a PARAGRAPH."""
        self._settle()
        self._gap = max(self._gap, gap)

    def break_line(self) -> None:
        """Two in a row end a paragraph."""
        self._settle()
        self._gap = PARAGRAPH if self._gap >= LINE else LINE

    def open(self, kind: str, **fields: Any) -> Mark:
        self._settle()
        self._marks.append(Mark(kind, fields))
        return self._marks[-1]

    def close(self, mark: Mark) -> None:
        self._settle()
        if mark.start is not None:
            mark.stop = self._size
            self._place()

    @contextmanager
    def region(self, kind: str, **fields: Any) -> Iterator[None]:
        mark = self.open(kind, **fields)
        yield
        self.close(mark)

    def aside(self, kind: str, text: str, **fields: Any) -> None:
        """Keep text that is not to be counted: with the line it is on, or else with the next."""
        if text := " ".join(text.split()):
            self.open(kind, **fields).aside = text
            if self._size and self._gap < LINE:
                self._place()

    def checkpoint(self) -> Checkpoint:
        self._settle()
        return Checkpoint(len(self._parts), self._size, self._gap, len(self._marks), self._placed)

    def text_since(self, checkpoint: Checkpoint) -> str:
        self._settle()
        return "".join(self._parts[checkpoint.parts :]).strip()

    def take_back(self, checkpoint: Checkpoint) -> str:
        """Undo all that followed a checkpoint, and return its text with that of its asides."""
        taken = [self.text_since(checkpoint)]
        taken += (mark.aside for mark in self._marks[checkpoint.marks :] if mark.aside)
        del self._parts[checkpoint.parts :], self._marks[checkpoint.marks :]
        self._size, self._gap, self._placed = checkpoint.size, checkpoint.gap, checkpoint.placed
        for mark in self._marks[self._placed :]:
            mark.start = None
        return " ".join(taken)

    @contextmanager
    def setting_aside(self, kind: str, **fields: Any) -> Iterator[None]:
        """Whatever is added meanwhile becomes one aside."""
        before = self.checkpoint()
        yield
        self.aside(kind, self.take_back(before), **fields)

    def document(self, **details: str | None) -> Document:
        """The text, with those details that are known. `date` is one in ISO 8601."""
        self._settle()
        self._place()
        regions = [
            Region(mark.kind, mark.start, mark.stop or mark.start, mark.fields, mark.aside)
            for mark in self._marks
            if mark.start is not None
        ]
        fields = {name: " ".join(value.split()) for name, value in details.items() if value}
        date = fields.pop("date", None)
        fields = {name: value for name, value in fields.items() if value}
        return Document("".join(self._parts), date=date, fields=fields, regions=regions)

    def _settle(self) -> None:
        if not self._loose:
            return
        text = "".join(self._loose)
        self._loose.clear()
        text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ")
        if "  " in text:
            text = _SPACES.sub(" ", text)
        if text[:1].isspace():
            self._gap = max(self._gap, SPACE)
        if words := text.strip():
            self._write(words)
            self._gap = SPACE if text[-1].isspace() else 0

    def _write(self, text: str) -> None:
        if self._size and self._gap:
            self._parts.append(_GAPS[self._gap])
            self._size += len(_GAPS[self._gap])
        if self._placed < len(self._marks):
            self._place()
        self._parts.append(text)
        self._size += len(text)
        self._gap = 0

    def _place(self) -> None:
        for mark in self._marks[self._placed :]:
            mark.start = self._size
        self._placed = len(self._marks)
