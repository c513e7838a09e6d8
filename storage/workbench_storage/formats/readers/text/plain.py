"""Plain text: a document for each file, paragraph or line."""

from collections.abc import Iterable, Iterator

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.columns.choosing import PATH_LABELS
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import STDIN
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.markup import without_markup
from workbench_storage.formats.options import NO_COLUMN, Unit
from workbench_storage.formats.path_roles import CLASS_SUFFIXES
from workbench_storage.formats.readers.documents.gutenberg import (
    LEFT_OUT,
    find_book,
    without_italics,
)
from workbench_storage.formats.readers.documents.headings import divisions
from workbench_storage.formats.readers.documents.prose import whole_text, with_quotations
from workbench_storage.formats.readers.documents.unread import refuse_source_code
from workbench_storage.formats.readers.text.parallel import parallel_layout
from workbench_storage.formats.readers.text.shapes import notice_of_structure
from workbench_storage.formats.records import Layout, Offset, Row


def read(given: Input) -> Layout:
    file, options = given.file, given.options
    if not options.input_format:
        _check_is_text(given)
    if given.companions and options.unit in (None, "line"):
        return parallel_layout(given.text, given.companions)
    by_line = file.path == STDIN or file.suffix in CLASS_SUFFIXES
    unit = options.unit or ("line" if by_line else "file")
    layout = _plain_layout(given.text, unit, keeps_markup=bool(options.keep_markup))
    is_told = options.input_format or options.region or options.aside
    if not is_told and (notice := notice_of_structure(given.text)):
        layout.notices.append(notice)
    return layout


def _check_is_text(given: Input) -> None:
    file, label = given.file, given.options.label
    refuse_source_code(given)
    if file.suffix in (".cats", ".ttsplit"):
        raise WorkbenchError(
            f"{file.name} only labels the lines of another file.",
            f"Add {file.stem}.txt from the same folder, and it is read along with it.",
        )
    is_labelled_otherwise = given.companions or file.in_collection or file.suffix in CLASS_SUFFIXES
    if label not in (None, NO_COLUMN, *PATH_LABELS) and not is_labelled_otherwise:
        raise WorkbenchError(
            f"{file.name} is plain text, so it has no column {label!r}.",
            "Use --label-as to give it one label, or --input-format csv if it is a table.",
        )


def _plain_layout(text: Text, unit: Unit, *, keeps_markup: bool) -> Layout:
    book = find_book(text.head)
    details = book.details if book else {}
    if unit == "file":
        details = {"title": text.file.stem} | details

    def cleaned(written: str) -> str:
        if keeps_markup:
            return written
        return without_markup(without_italics(written) if book else written)

    def rows(offset: Offset) -> Iterator[Row]:
        if unit == "file":
            whole = whole_text(text, "Add it with --unit line.")
            body = "\n".join(book.body(whole.split("\n"))) if book else whole
            document = Document(cleaned(body.strip("\n")), fields=details.copy())
            document.regions = divisions(document.text)
            document.regions = with_quotations(document, text.file)
            yield 1, document
            return
        lines = book.body(text.lines()) if book else text.lines(offset)
        if unit == "line":
            for number, line in enumerate(lines, offset.lines + 1):
                yield number, Document(cleaned(line), fields=details.copy())
        else:
            for number, passage in passages(lines, unit, text.file.relative):
                yield number, Document(cleaned("\n".join(passage)), fields=details.copy())

    report: dict[str, str] = {"unit": unit}
    if book:
        report["left_out"] = LEFT_OUT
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
