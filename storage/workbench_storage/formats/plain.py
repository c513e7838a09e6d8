"""Plain text: a document for each file, paragraph or line."""

from collections.abc import Iterable, Iterator

from workbench_data.documents import Document
from workbench_storage.formats import limits
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.gutenberg import find_book
from workbench_storage.formats.options import Unit
from workbench_storage.formats.records import Layout, Offset, Row


def plain_layout(text: Text, unit: Unit) -> Layout:
    book = find_book(text.head)
    details = book.details if book else {}
    if unit == "file":
        details = {"title": text.file.stem} | details

    def rows(offset: Offset) -> Iterator[Row]:
        lines = book.body(text.lines()) if book else text.lines(offset)
        if unit == "line":
            for number, line in enumerate(lines, offset.lines + 1):
                yield number, Document(line, fields=details.copy())
        else:
            for number, passage in passages(lines, unit, text.file.relative):
                yield number, Document("\n".join(passage).strip("\n"), fields=details.copy())

    report: dict[str, str] = {"unit": unit}
    if book:
        report["left_out"] = "Project Gutenberg header, footer and licence notices"
    seekable = unit == "line" and not book and text.seekable
    return Layout(rows, seekable, has_columns=False, report=report)


def passages(lines: Iterable[str], unit: Unit, name: str) -> Iterator[tuple[int, list[str]]]:
    """The lines of each unit, with the number of its first."""
    passage: list[str] = []
    start = size = 0
    for number, line in enumerate(lines, 1):
        if unit == "file" or line.strip():
            start = start if passage else number
            passage.append(line)
            size += len(line) + 1
            if size > limits.DOCUMENT_CHARACTERS:
                raise limits.too_long(name, "a document", "Add it with --unit line.")
            if unit != "line":
                continue
        if passage:
            yield start, passage
            passage, size = [], 0
    if passage or unit == "file":
        yield start, passage
