"""A record as a document, once its columns have their roles."""

import re
from collections.abc import Callable, Iterator
from typing import Any, get_args

from workbench_data.documents import Document
from workbench_data.errors import AmbiguityError, listed
from workbench_data.origins import is_origin_field, origin_field, value_field
from workbench_storage.formats import dates
from workbench_storage.formats.columns.choosing import Columns, Sample
from workbench_storage.formats.columns.label_sets import is_structure
from workbench_storage.formats.columns.labelling import Labelling
from workbench_storage.formats.columns.text_cells import document_of
from workbench_storage.formats.exported import exported_field
from workbench_storage.formats.files import File
from workbench_storage.formats.markup import has_escapes, without_escapes, without_markup
from workbench_storage.formats.options import DateOrder, ReadOptions
from workbench_storage.formats.records import Layout, Malformed, Record
from workbench_storage.formats.values import (
    CommaNumber,
    Listed,
    Verbatim,
    as_field,
    as_field_name,
    as_key,
    as_label,
    as_split,
    holds_decimal_commas,
    is_blank,
    plain_name,
)

_MAIL_HEADERS = re.compile(r"(?=(?:.*\n){0,5}From: .*@)(?:[A-Z][\w-]+:.*\n){3}")
_SET = {"1", "true", "yes", "x"}


class Roles:
    def __init__(
        self,
        file: File,
        layout: Layout,
        options: ReadOptions,
        sample: Sample,
        columns: Columns,
        records: Callable[[], Iterator[Record]],
    ) -> None:
        """`records` reads the file afresh, for what its first rows leave open."""
        self._file, self._layout, self._columns, self._records = file, layout, columns, records
        self._options = options
        self._field_names: dict[str, str | None] = {}
        self._has_escapes = has_escapes([str(cell) for cell in sample.values[columns.text]])
        self._indicators = sample.indicators(columns.label)
        self._needed = list(filter(None, (columns.text, not self._indicators and columns.label)))
        self._decimal_columns = {n for n, v in sample.values.items() if holds_decimal_commas(v)}
        self._decimal_columns -= {columns.id, columns.label}
        labels = sample.values.get(columns.label or "", [])
        self._labels_are_whole = bool(labels) and all(
            isinstance(label, CommaNumber) and label.endswith((",0", ",00")) for label in labels
        )
        """Whether they are 5,0 and 3,0 throughout, as a spreadsheet writes numbers."""
        self._label_origin = columns.label and origin_field(columns.label)
        self._keeps_date_column = plain_name(columns.date or "date") not in ("date", "year")
        self.labelling = None
        if columns.label:
            cells = lambda: map(self._label_cell, records())  # noqa: E731
            self.labelling = Labelling(file, layout, options, columns.label, cells)
        self._date_order = options.date_order
        if columns.date and any(map(dates.has_year_last, sample.values[columns.date])):
            self._date_order = options.date_order or self._find_date_order(columns.date)
        if self._date_order:
            layout.report["date_order"] = self._date_order
        layout.notices += self._doubts(sample)

    def document(self, record: Record) -> Document | Malformed:
        columns, width = self._columns, len(self._layout.names)
        # A short row is whole if it lacks only other columns, as some programs trim empty ones.
        if len(record) < width and not all(name in record for name in self._needed):
            return Malformed(f"{len(record)} cells where the table has {width} columns")
        return self.with_cells(self._text_in(record.get(columns.text)), record)

    def _text_in(self, cell: Any) -> Document:
        if is_blank(cell) or isinstance(cell, Verbatim):
            return Document(str(cell) if isinstance(cell, str) else "")
        document = Document(str(cell)) if self._options.verbatim else document_of(cell)
        # Regions and tokens go by their places in the text.
        if not (self._options.keep_markup or document.regions or document.tagged):
            text = without_escapes(document.text) if self._has_escapes else document.text
            document.text = without_markup(text)
        return document

    def with_cells(self, document: Document, record: Record) -> Document | Malformed:
        """Give it the label, date, split, id and fields of a row."""
        columns = self._columns
        try:
            if columns.date:
                document.date = dates.parse_date(record.get(columns.date), self._date_order)
        except ValueError as error:
            return Malformed(str(error))
        if self.labelling:
            document.label = self.labelling.label(self._label_cell(record))
        if columns.split:
            document.split = as_split(record.get(columns.split))
        if columns.id:
            document.key = as_key(record.get(columns.id))
        names, fields = self._field_names, document.fields
        for column, cell in record.items():
            if name := names[column] if column in names else self.field_name(column):
                if type(cell) is CommaNumber:
                    cell = self._plain(column, cell)
                if (value := as_field(cell)) is not None:
                    fields[name] = value
        if self._label_origin and (origin := as_field(record.get(self._label_origin))):
            document.fields[origin_field("label")] = origin
        if columns.date and document.date and self._keeps_date_column:
            document.fields[self.field_name(columns.date) or columns.date] = document.date
        return document

    def field_name(self, column: str) -> str | None:
        """The field that keeps a column, or None if the document holds it already."""
        if column not in self._field_names:
            name: str | None = as_field_name(column)
            roles = vars(self._columns)
            if is_origin_field(column):  # It goes by the name of the field that it speaks of.
                name = origin_field(self.field_name(value_field(column)) or value_field(column))
            elif self._layout.is_export:
                name = exported_field(column, roles)
            elif column in (roles["text"], roles.get(plain_name(column))) and column != roles["id"]:
                name = None
            self._field_names[column] = name
        return self._field_names[column]

    def _plain(self, column: str, cell: CommaNumber) -> Any:
        if column == self._columns.label and self._labels_are_whole:
            return cell.partition(",")[0]
        return cell if column in self._decimal_columns else str(cell)

    def _label_cell(self, record: Record) -> Any:
        if self._indicators:
            marks = {name: (as_label(record.get(name)) or "").lower() for name in self._indicators}
            return Listed("", [name for name, mark in marks.items() if mark in _SET])
        cell = record.get(column := self._columns.label or "")
        return self._plain(column, cell) if isinstance(cell, CommaNumber) else cell

    def _find_date_order(self, column: str) -> DateOrder | None:
        order, ambiguous = dates.find_order(row.get(column) for row in self._records())
        if ambiguous:
            readings = {o: dates.parse_date(ambiguous, o) for o in get_args(DateOrder)}
            raise AmbiguityError(
                f"{self._file.relative}: nothing in the column {column!r} shows whether "
                f"{ambiguous} has its day or its month first.",
                "Say which with --date-order dmy or --date-order mdy.",
                "date_order",
                {each: f"{ambiguous} is {date}" for each, date in readings.items()},
            )
        return order

    def _doubts(self, sample: Sample) -> Iterator[str]:
        """The choices of column that the user may want to make otherwise."""
        columns, options = self._columns, self._options
        rivals = [] if options.date or self._layout.is_export else sample.other_dates(columns)
        if rivals and columns.date:
            yield f"Dates are from {columns.date!r}. --date can take instead: {listed(rivals)}."
        elif rivals:
            yield f"No column is plainly the date. --date can take one of: {listed(rivals)}."
        if (first := next(iter(sample.values[columns.text]), "")) and not options.verbatim:
            if is_structure(first) and isinstance(first, Listed):
                yield (
                    f"The column {columns.text!r} holds lists of records, whose words were put "
                    "together. For a document of each, save those records as JSON Lines."
                )
            elif _MAIL_HEADERS.match(str(first)):
                yield (
                    f"The texts in {columns.text!r} begin with mail headers, which are counted as "
                    "words. As .eml files or an mbox, they would be read without them."
                )
        if self._indicators and not options.label:
            yield "A row's labels are the columns in which it has a 1. --label none ignores them."
        if not (columns.label or options.label):
            for name in sample.named_as_labels():
                if any(map(is_structure, sample.values[name])):
                    yield f"The column {name!r} marks parts of the texts, so it is not their label."
