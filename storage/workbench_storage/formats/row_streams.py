"""A file's rows on their way through: every one, in order, with its cells as they were written.

`add` tidies what it reads, and leaves out rows without a text. Here only the text is tidied, so
that a model reads it as it would read a stored one.
"""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import IO, NamedTuple, cast

import orjson

from workbench_data.documents import Document
from workbench_data.errors import AmbiguityError, WorkbenchError
from workbench_data.paths import expanded_path
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import STDIN, File, find_files
from workbench_storage.formats.markup import without_markup
from workbench_storage.formats.options import NO_COLUMN, ReadOptions
from workbench_storage.formats.pipes import Pipe
from workbench_storage.formats.reader import FileReader
from workbench_storage.formats.readers.json.json_files import records_on
from workbench_storage.formats.readers.json.nested import RowMaker
from workbench_storage.formats.readers.tables.delimited import with_comma_numbers
from workbench_storage.formats.readers.tables.dialects import find_dialect, parse_cells
from workbench_storage.formats.readers.tables.headers import filled_cells
from workbench_storage.formats.recognition import open_layout
from workbench_storage.formats.records import START, Layout, Malformed, Record

_ROWS_IN_A_PAGE = 2_000
_CHARACTERS_IN_A_PAGE = 1_000_000

_Read = tuple[int, Record | Document | Malformed | None, Record]
"""A line, what `add` would find there, and its cells as written. None is no row."""


class PassingRow(NamedTuple):
    number: int
    """Within its file, from 1."""
    document: Document
    is_labelled: bool
    """Whether its file has labels, though this row may have none."""
    others: Record
    """Its cells, but for the text and a column that is itself named `label`."""


class RowStream:
    """The rows of a file, a folder or a pipe. They can be read once, until `stack` closes."""

    def __init__(
        self, path: Path, options: ReadOptions, stack: ExitStack, *, keeps_files_whole: bool = False
    ) -> None:
        """Plain text has a row for each line, unless it `keeps_files_whole` or has a unit."""
        self._keeps_files_whole = keeps_files_whole
        self._options = replace(options, date=NO_COLUMN, split=NO_COLUMN, id=NO_COLUMN)
        self._pipe: Pipe | None = None
        self._files = self._find(path, stack)
        self._first = [self._open(file) for file in self._files[:1]]

    @property
    def progress(self) -> tuple[int, int | None]:
        """The bytes read so far, and those that there are, if that is known."""
        if self._pipe:
            return 0, None
        return sum(file.done for file in self._files), sum(file.size for file in self._files)

    def columns(self) -> tuple[bool, list[str]]:
        """Whether any row is labelled, and the names of the other cells.

        Where rows name their own cells this takes a reading of its own, and of a pipe it knows
        only the first rows.
        """
        names: Record = {}
        is_labelled = False
        for source in self._sources():
            is_labelled |= source.is_labelled
            names |= source.names()
        return is_labelled, list(names)

    def pages(self) -> Iterator[list[PassingRow]]:
        """A page is handed over when it is full, or when a pipe has no more to give for now."""
        page: list[PassingRow] = []
        size, pipe = 0, self._pipe
        for row in chain.from_iterable(source.rows(pipe) for source in self._sources()):
            if row:
                page.append(row)
                size += len(row.document.text)
            is_full = len(page) == _ROWS_IN_A_PAGE or size > _CHARACTERS_IN_A_PAGE
            if page and (is_full or (pipe and pipe.is_idle)):
                yield page
                page, size = [], 0
        if page:
            yield page

    def _sources(self) -> Iterator["_Source"]:
        return chain(self._first, map(self._open, self._files[1:]))

    def _find(self, path: Path, stack: ExitStack) -> list[File]:
        real = expanded_path(path)
        if str(path) != STDIN and (real.is_file() or real.is_dir() or not real.exists()):
            return find_files(path, stack).files
        stream = sys.stdin.buffer if str(path) == STDIN else stack.enter_context(real.open("rb"))
        # One line may be a text or a table's header, and only the next shows which.
        pipe = Pipe(stream, least_lines=1 if self._options.unit else 2)
        lines = pipe.head[: pipe.head.rfind(b"\n") + 1]
        head = File(STDIN, len(lines), lambda: io.BytesIO(lines), len(lines))
        is_whole = pipe.has_ended or self._keeps_files_whole
        if is_whole or b"\0" in lines or head.decompressor or not self._can_follow(head):
            return find_files(STDIN, stack, pipe=cast(IO[bytes], pipe)).files
        self._pipe = pipe
        return [head]

    def _can_follow(self, head: File) -> bool:
        try:
            return bool(head.size) and _is_read_by_line(open_layout(head, self._options, {}))
        except WorkbenchError:  # Cut short, it is no file of its format.
            return False

    def _open(self, file: File) -> "_Source":
        # A row at fault is reported when it is reached. The first rows may also end in mid cell.
        options = replace(self._options, skip_malformed=True)
        reader = _reader(file, options)
        if not (options.unit or file.in_collection):
            unit, is_plain = reader.report["unit"], reader.report["format"] == "text"
            if self._keeps_files_whole and is_plain and unit == "line":
                reader = _reader(file, replace(options, unit="file"))
            elif unit == "file" and not self._keeps_files_whole:
                reader = _reader(file, replace(options, unit="line"))
        return _Source(reader)


def _reader(file: File, options: ReadOptions) -> FileReader:
    try:
        return FileReader(file, options)
    except AmbiguityError as fault:
        if fault.option == "label":
            return FileReader(file, replace(options, label=NO_COLUMN))
        raise WorkbenchError(fault.message, "Choose one by name or number with --column.") from None


def _is_read_by_line(layout: Layout) -> bool:
    report = layout.report
    if report["format"] == "text":
        return report["unit"] == "line" and "left_out" not in report
    return report["format"] in ("csv", "tsv", "jsonl") and not layout.is_own


class _Source:
    """One file."""

    def __init__(self, reader: FileReader) -> None:
        self._reader, self._layout, self._file = reader, reader.written, reader.file
        self._origin = {"file": self._file.relative} if self._file.in_collection else {}
        columns = reader.columns
        self._taken = {columns.text, columns.label == "label" and "label"} if columns else set()
        self._is_by_line = _is_read_by_line(self._layout)
        self._is_plain = self._layout.report["format"] == "text"
        self.is_labelled = bool(reader.labelling or reader.path_label) or self._brings_labels()

    def names(self) -> Record:
        """With a value of no account for each."""
        names: Record = dict.fromkeys(self._layout.names)
        if not (names or (self._is_plain and self._is_by_line)):
            for _, _, cells in self._read(None):
                names |= cells
        return self._others(names)

    def rows(self, pipe: Pipe | None) -> Iterator[PassingRow | None]:
        """None stands for a line that is no row."""
        number = 0
        for line, row, cells in self._read(pipe):
            if row is None:
                yield None
                continue
            if isinstance(document := self._reader.document_in(row), Malformed):
                raise WorkbenchError(
                    f"{self._file.relative}, line {line}: {document.cause}.",
                    "Correct it, and run the command again.",
                )
            number += 1
            if self._is_plain and self._is_by_line and not document.text.strip():
                yield None  # A blank line is counted, but is no row.
                continue
            document.label = document.label or self._reader.path_label
            yield PassingRow(number, document, self.is_labelled, self._others(cells))

    def _brings_labels(self) -> bool:
        if self._layout.has_columns or self._is_by_line:
            return False
        first = islice(self._layout.rows(START), _ROWS_IN_A_PAGE)
        return any(isinstance(row, Document) and row.label for _, row in first)

    def _others(self, cells: Record) -> Record:
        taken = self._taken
        return self._origin | {name: cell for name, cell in cells.items() if name not in taken}

    def _read(self, pipe: Pipe | None) -> Iterable[_Read]:
        if not self._is_by_line or (self._is_plain and not pipe):
            return ((line, row, _cells_of(row)) for line, row in self._layout.rows(START))
        text = Text(self._file, self._layout.report["encoding"])
        lines = pipe.lines(text.encoding) if pipe else text.lines()
        if self._is_plain:
            return ((n, Document(without_markup(line)), {}) for n, line in enumerate(lines, 1))
        if self._layout.report["format"] == "jsonl":
            return self._objects(lines)
        return self._table(text, lines)

    def _objects(self, lines: Iterator[str]) -> Iterator[_Read]:
        maker = RowMaker(self._reader.options)
        for number, line in enumerate(lines, 1):
            try:
                records = maker.rows(value := orjson.loads(line))
            except orjson.JSONDecodeError:
                value, records = None, records_on(line, maker) if line.strip() else []
            if len(records) == 1 and isinstance(value, dict):
                yield number, records[0], value
            elif records:
                yield from ((number, each, _cells_of(each)) for each in records)
            else:
                yield number, None, {}

    def _table(self, text: Text, lines: Iterator[str]) -> Iterator[_Read]:
        names, usual = self._layout.names, "\t" if self._layout.report["format"] == "tsv" else ","
        dialect = find_dialect(text, self._reader.options, usual)
        # A space after a delimiter is the cell's own, unless the file sets its cells off so.
        spaced = f"{dialect.delimiter} "
        has_header, first_line = self._layout.report["header"], text.head.partition("\n")[0]
        is_padded = f"{spaced}{dialect.quote}" in text.head or (has_header and spaced in first_line)
        parse = partial(parse_cells, dialect=dialect, is_exact=not is_padded)
        first_row = next((line for line, _ in self._layout.rows(START)), sys.maxsize)
        above = takewhile(lambda row: row[0] < first_row, parse(text.lines()))
        headers = {line: row for line, row in above if isinstance(row, list) and filled_cells(row)}
        last_header, width = max(headers, default=0), len(names)
        for number, row in parse(lines):
            if isinstance(row, Malformed):
                yield number, row, {}
            # Files that were joined end to end repeat their header.
            elif number <= last_header or (
                width > 1 and (row in ([], [""]) or row in headers.values())
            ):
                yield number, None, {}
            elif len(row) > width and filled_cells(row[width:]):
                yield number, Malformed(f"{len(row)} cells where the table has {width} columns"), {}
            else:
                cells = [*map(str, row), *[""] * (width - len(row))]
                read = cast(list[str], with_comma_numbers(cells, dialect.delimiter))
                record, written = (dict(zip(names, each, strict=False)) for each in (read, cells))
                yield number, record, written


def _cells_of(row: Record | Document | Malformed | None) -> Record:
    if isinstance(row, Document):
        roles = {"key": row.key, "date": row.date}
        return {name: value for name, value in roles.items() if value} | row.fields
    cells = row.items() if isinstance(row, dict) else ()
    return {name: str(cell) if _is_too_long(cell) else cell for name, cell in cells}


def _is_too_long(cell: object) -> bool:
    """Whether it is a whole number that no format of ours can hold as one."""
    return isinstance(cell, int) and cell.bit_length() > 63
