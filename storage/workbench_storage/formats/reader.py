"""One file's documents, and a report of how it was read."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, get_args

from workbench_data.documents import Document
from workbench_data.errors import AmbiguityError, WorkbenchError, listed
from workbench_storage.formats import dates, limits
from workbench_storage.formats.columns import PATH_LABELS, Columns, Sample
from workbench_storage.formats.exported import exported_field
from workbench_storage.formats.files import File
from workbench_storage.formats.options import NO_COLUMN, DateOrder, ReadOptions, Unit
from workbench_storage.formats.readers.parallel import find_companions
from workbench_storage.formats.readers.plain import CLASS_SUFFIXES
from workbench_storage.formats.recognition import open_layout
from workbench_storage.formats.records import START, Malformed, Offset, Record
from workbench_storage.formats.values import (
    SPLITS,
    CommaNumber,
    as_field,
    as_key,
    as_label,
    as_split,
    plain_name,
)

SAMPLE_ROWS = 1000
_LISTED = 1000
_FROM_PATH = "(from the path)"
_CLASS_NAMES = {"pos", "neg", "positive", "negative", "neutral", "spam", "ham"}
_BUILT_IN = {"text", "label", "date", "split", "words", "key", "document", "source"}


class CutShortError(WorkbenchError):
    """A file ends in the middle of a row, which may yet be finished."""

    line = 0


@dataclass(frozen=True)
class Bookmark:
    """Where a reading ended, so that a file that has grown can be read on from there."""

    size: int = 0
    lines: int = 0
    rows: int = 0
    can_resume: bool = False
    """Whether the rows after it can be read without those before."""


def class_in_name(file: File) -> str | None:
    """The class that a file is plainly named for, as are reviews.pos, pos/1.txt and spam.txt."""
    if file.suffix in CLASS_SUFFIXES:
        return file.suffix[1:]
    names = (file.folder_name, file.stem)
    return next((name for name in names if name.lower() in _CLASS_NAMES), None)


class FileReader:
    """A file with its format and columns settled. Each call of `documents` streams it afresh."""

    def __init__(self, file: File, options: ReadOptions) -> None:
        self.file = file
        self.options = options
        self.layout = open_layout(file, options, find_companions(file, options))
        self.report = self.layout.report
        self.sample = Sample(file.relative, self.layout.names, self._first_records())
        self.columns = (
            self.sample.choose(options, is_export=self.layout.is_export)
            if self.sample.names
            else None
        )
        self._date_order = self._find_date_order()
        labels = self.sample.values.get((self.columns and self.columns.label) or "", [])
        self._labels_are_whole = bool(labels) and all(
            isinstance(label, CommaNumber) and label.endswith((",0", ",00")) for label in labels
        )
        """Whether they are 5,0 and 3,0 throughout, as a spreadsheet writes numbers."""
        self._field_names: dict[str, str | None] = {}
        self.is_labelled_by_stem = False
        """Whether its label is only its name, which may not be a class at all."""
        self.path_label, self.path_split = self._label_from_path(), self._split_from_path()
        self._keeps_labels = not options.label_as and options.label not in (NO_COLUMN, *PATH_LABELS)
        self._keeps_labels |= bool(self.columns and self.columns.label)
        self._describe_columns()

        self.without_text = 0
        self.malformed_count = 0
        self.malformed: list[tuple[int, str]] = []
        """The line and cause of the first rows that were skipped."""
        self.end = Bookmark()

    def documents(self, after: Bookmark | None = None) -> Iterator[Document]:
        """The documents in file order, numbered by row. The counts above are of the last call."""
        after = after or Bookmark()
        offset, position = Offset(after.size, after.lines), after.rows
        self.without_text, self.malformed_count, self.malformed = 0, 0, []
        origin = {"file": self.file.relative} if self.file.in_collection else {}
        line = offset.lines
        for line, row in self.layout.rows(offset):
            if row is None:
                continue
            position += 1
            document = self._document(row) if isinstance(row, dict) else row
            if isinstance(document, Malformed):
                self._reject(line, document)
            elif not document.text or document.text.isspace():
                self.without_text += 1
            else:
                document.position = position - 1
                own_label = document.label if self._keeps_labels else None
                document.label = own_label or self.path_label
                document.split = document.split or self.path_split
                if origin:
                    document.fields = origin | document.fields
                yield document
        self.end = Bookmark(self.file.size, line, position, self._ends_between_rows())

    def settled_options(self) -> dict[str, Any]:
        """Options that read this file the same way however it grows."""
        settled = {"input_format": self.report["format"], "date_order": self._date_order}
        settled |= {key: self.report.get(key) for key in ("delimiter", "header", "sheet")}
        if self.report["unit"] in get_args(Unit):
            settled["unit"] = self.report["unit"]
        if self.columns:
            settled |= vars(self.columns)
            if self.sample.values[self.columns.text] and not self.path_label:
                settled["label"] = self.columns.label or NO_COLUMN
        return {key: value for key, value in settled.items() if value is not None}

    @property
    def label_fields(self) -> list[str]:
        """The fields that repeat the label."""
        if self.report["format"] == "fasttext":
            return ["labels"]
        if not (label := self.columns and self.columns.label):
            return []
        columns = [label]
        if self.layout.is_export:  # The column that its label first came from is a field by now.
            labels = {n: list(map(as_label, cells)) for n, cells in self.sample.values.items()}
            columns = [name for name in labels if labels[name] == labels[label]]
        return list(filter(None, map(self.field_name, columns)))

    def field_names(self) -> list[str]:
        """The fields that its documents have, as far as the first rows show."""
        first = next(self.documents(), None)
        kept = filter(None, map(self.field_name, self.sample.names))
        return list(dict.fromkeys([*(first.fields if first else ()), *kept]))

    def field_name(self, column: str) -> str | None:
        """The field that keeps a column, or None if the document holds it already."""
        if column not in self._field_names:
            name: str | None = column
            roles = vars(self.columns) if self.columns else {}
            if self.layout.is_export:
                name = exported_field(column, roles)
            elif column in (roles.get("text"), roles.get(plain_name(column))) and (
                column != roles.get("id")
            ):
                name = None
            elif column.lower() in _BUILT_IN:
                name = f"column_{column.lower()}"
            self._field_names[column] = name
        return self._field_names[column]

    def _first_records(self) -> list[Record]:
        if not self.layout.has_columns:
            return []
        return list(islice(self._records(), SAMPLE_ROWS))

    def _records(self) -> Iterator[Record]:
        for line, row in self.layout.rows(START):
            if isinstance(row, dict):
                yield row
            elif isinstance(row, Malformed) and not self.options.skip_malformed:
                raise self._stopped(line, row)

    def _find_date_order(self) -> DateOrder | None:
        column = self.columns and self.columns.date
        if not column or not any(map(dates.has_year_last, self.sample.values[column])):
            return self.options.date_order
        order = self.options.date_order
        if order is None:
            order, ambiguous = dates.find_order(row.get(column) for row in self._records())
            if ambiguous:
                raise AmbiguityError(
                    f"{self.file.relative}: nothing in the column {column!r} shows whether "
                    f"{ambiguous} has its day or its month first.",
                    "Say which with --date-order dmy or --date-order mdy.",
                    "date_order",
                    {
                        o: f"{ambiguous} is {dates.parse_date(ambiguous, o)}"
                        for o in get_args(DateOrder)
                    },
                )
        if order:
            self.report["date_order"] = order
        return order

    def _document(self, record: Record) -> Document | Malformed:
        columns = self.columns
        assert columns is not None, "a file with records has columns"
        if len(record) < len(self.layout.names) and not self._has_roles(record, columns):
            cause = f"{len(record)} cells where the table has {len(self.layout.names)} columns"
            return Malformed(cause)
        text = record.get(columns.text)
        document = Document("" if text is None else str(text))
        if len(document.text) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(self.file.relative, "a text", "Break it into several rows.")
        try:
            if columns.date:
                document.date = dates.parse_date(record.get(columns.date), self._date_order)
        except ValueError as error:
            return Malformed(str(error))
        if columns.label:
            label = record.get(columns.label)
            document.label = as_label(as_field(label) if self._labels_are_whole else label)
        if columns.split:
            document.split = as_split(record.get(columns.split))
        if columns.id:
            document.key = as_key(record.get(columns.id))
        for column, cell in record.items():
            name = self.field_name(column)
            is_name = column == columns.id or (
                column == columns.label and not self._labels_are_whole
            )
            if isinstance(cell, CommaNumber) and is_name:
                cell = str(cell)
            if name and (value := as_field(cell)) is not None:
                document.fields[name] = value
        if columns.date and document.date and plain_name(columns.date) not in ("date", "year"):
            document.fields[self.field_name(columns.date) or columns.date] = document.date
        return document

    @staticmethod
    def _has_roles(record: Record, columns: Columns) -> bool:
        """A short row is whole if it lacks only other columns, as some programs trim empty ones."""
        return all(name in record for name in (columns.text, columns.label) if name)

    def _reject(self, line: int, row: Malformed) -> None:
        if not self.options.skip_malformed:
            raise self._stopped(line, row)
        self.malformed_count += 1
        if len(self.malformed) < _LISTED:
            self.malformed.append((line, row.cause))

    def _stopped(self, line: int, row: Malformed) -> WorkbenchError:
        place = "row" if self.report["format"] in ("xlsx", "parquet") else "line"
        message = f"{self.file.relative}, {place} {line}: {row.cause}."
        hint = "Correct it and add the file again, or pass --skip-malformed to leave such rows out."
        if not row.is_cut_short:
            return WorkbenchError(message, hint)
        error = CutShortError(message, f"{hint} If it is still being written, add it later.")
        error.line = line
        return error

    def _ends_between_rows(self) -> bool:
        if not (self.layout.seekable and self.file.size):
            return False
        with self.file.stored() as stream:
            stream.seek(self.file.size - 1)
            return stream.read(1) == b"\n"

    def _label_from_path(self) -> str | None:
        file, wanted = self.file, self.options.label
        if self.options.label_as:
            return self.options.label_as
        if wanted == NO_COLUMN or (self.columns and self.columns.label):
            return None
        if wanted in PATH_LABELS:
            return file.stem if wanted == "file" else file.folder_name
        if self.layout.is_export and not file.in_collection:
            return None
        if named := class_in_name(file):
            return named
        if classes := [name for name in file.folders if name.lower() not in SPLITS]:
            return classes[-1]
        one_class = self.report["format"] == "text" and self.report["unit"] != "file"
        if file.in_collection and one_class and file.stem.lower() not in SPLITS:
            self.is_labelled_by_stem = "label" not in self.report.get("columns", ())
            return file.stem if self.is_labelled_by_stem else None
        return None

    def _split_from_path(self) -> str | None:
        if self.options.split == NO_COLUMN or not self.file.in_collection:
            return None
        names = [*self.file.folders]
        if self.report["unit"] != "file":
            names.append(self.file.stem)
        return next((SPLITS[name.lower()] for name in names if name.lower() in SPLITS), None)

    def _describe_columns(self) -> None:
        described = self.report.setdefault("columns", {})
        if self.columns:
            described |= {role: name for role, name in vars(self.columns).items() if name}
        if self.path_label:
            described.setdefault("label", "(given)" if self.options.label_as else _FROM_PATH)
        possible = self.columns and self.sample.possible_labels(self.columns)
        if possible and "label" not in described and not self.options.label:
            self.report["possible_labels"] = listed(possible[:10])
        if self.path_split:
            described.setdefault("split", _FROM_PATH)
