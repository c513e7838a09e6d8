"""One file's documents, and a report of how it was read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, get_args

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError, listed
from workbench_storage.formats import limits, path_roles
from workbench_storage.formats.columns.choosing import PATH_LABELS, Sample
from workbench_storage.formats.columns.labelling import Labelling
from workbench_storage.formats.columns.missing import with_missing_cells_emptied
from workbench_storage.formats.columns.roles import Roles
from workbench_storage.formats.files import File
from workbench_storage.formats.options import NO_COLUMN, ReadOptions, Unit
from workbench_storage.formats.readers.text.parallel import find_companions
from workbench_storage.formats.recognition import open_layout
from workbench_storage.formats.records import START, Malformed, Offset, Record
from workbench_storage.formats.values import as_label

SAMPLE_ROWS = 1000
_LISTED = 1000
_FROM_PATH = "(from the path)"
_SETTLED = ("delimiter", "quote", "header", "header_rows", "sheet", "date_order", "label_separator")
_UNITS = get_args(Unit)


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


BEGINNING = Bookmark()


class FileReader:
    """A file with its format and columns settled. Each call of `documents` streams it afresh."""

    def __init__(self, file: File, options: ReadOptions) -> None:
        self.file = file
        self.options = options
        companions = find_companions(file, options)
        self.written = open_layout(file, options, companions)
        """Its rows before any cell is taken for missing."""
        self.layout = layout = with_missing_cells_emptied(self.written, options)
        self.report = layout.report
        first = list(islice(self._records(), SAMPLE_ROWS)) if layout.has_columns else []
        self.sample = Sample(file.relative, layout, first)
        self.columns = self.sample.choose(options) if self.sample.names else None
        self.labelling: Labelling | None = None
        self._roles: Roles | None = None
        if self.columns:
            self._roles = Roles(file, layout, options, self.sample, self.columns, self._records)
            self.labelling = self._roles.labelling
        elif "label" in companions and "columns" in self.report:
            self.labelling = Labelling(file, layout, options, "label", self._labels_of_lines)
        self.is_labelled_by_stem = False
        """Whether its label is only its name, which may not be a class at all."""
        self._named_split = None if layout.is_one_text else path_roles.split_in_name(file)
        self.path_label, self.path_split = self._label_from_path(), self._split_from_path()
        self._keeps_labels = not options.label_as and options.label not in (NO_COLUMN, *PATH_LABELS)
        self._keeps_labels |= bool(self.columns and self.columns.label)
        self._describe_columns()

        self.without_text = 0
        self.malformed_count = 0
        self.malformed: list[tuple[int, str]] = []
        """The line and cause of the first rows that were skipped."""
        self.end = BEGINNING

    def documents(
        self, after: Bookmark | None = None, skips: Callable[[int], bool] | None = None
    ) -> Iterator[Document]:
        """The documents in file order, numbered by row. The counts above are of the last call.

        A row whose position it `skips` is not made a document, which is most of the work.
        """
        after = after or BEGINNING
        offset, position = Offset(after.size, after.lines) if after.size else START, after.rows
        self.without_text, self.malformed_count, self.malformed = 0, 0, []
        origin = {"file": self.file.relative} if self.file.in_collection else {}
        line = offset.lines
        for line, row in self.layout.rows(offset):
            if row is None:
                continue
            position += 1
            if skips and skips(position - 1):
                continue
            document = self.document_in(row)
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
        report, options = self.report, self.options
        settled = {"input_format": report["format"]}
        settled |= {"verbatim": options.verbatim, "keep_markup": options.keep_markup}
        for key in _SETTLED:
            if key in report:
                settled[key] = report[key]
        if report["unit"] in _UNITS:
            settled["unit"] = report["unit"]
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
        if not (self._roles and self.columns and self.columns.label in self.sample.values):
            return []
        columns = [label := self.columns.label or ""]
        if self.layout.is_export:  # The column that its label first came from is a field by now.
            labels = {n: list(map(as_label, cells)) for n, cells in self.sample.values.items()}
            columns = [name for name in labels if labels[name] == labels[label]]
        return list(filter(None, map(self._roles.field_name, columns)))

    def field_names(self) -> list[str]:
        """The fields that its documents have, as far as the first rows show."""
        first = next(self.documents(), None)
        kept = filter(None, map(self._roles.field_name, self.sample.names)) if self._roles else ()
        return list(dict.fromkeys([*(first.fields if first else ()), *kept]))

    def _records(self) -> Iterator[Record]:
        for line, row in self.layout.rows(START):
            if isinstance(row, dict):
                yield row
            elif isinstance(row, Malformed) and not self.options.skip_malformed:
                raise self._stopped(line, row)

    def _labels_of_lines(self) -> Iterator[str | None]:
        return (row.label for _, row in self.layout.rows(START) if isinstance(row, Document))

    def document_in(self, row: Record | Document | Malformed) -> Document | Malformed:
        if not isinstance(row, dict):
            if self.labelling and not self._roles and isinstance(row, Document):
                row.label = self.labelling.label(row.label)
            return row
        if self._roles is None:  # Its first rows are all empty.
            return Malformed("no column has been named before it") if row else Document("")
        document = self._roles.document(row)
        if isinstance(document, Document) and len(document.text) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(self.file.relative, "a text", "Break it into several rows.")
        return document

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
            prefix = path_roles.prefix_of(file)
            return {"file": file.stem, "folder": file.folder_name, "prefix": prefix}[wanted]
        if self.layout.is_export and not file.in_collection:
            return None
        if named := path_roles.class_in_name(file):
            return named
        # The folder of a table's splits is the data set's, and its test rows may have no labels.
        if self.labelling or (self._named_split and self.columns):
            return None
        if folder := path_roles.class_in_folders(file):
            return folder
        if file.in_collection and self.report["format"] == "text" and not self.layout.is_one_text:
            stem = path_roles.without_split(file.stem) if self._named_split else file.stem
            self.is_labelled_by_stem = bool(stem)
            return stem or None
        return None

    def _split_from_path(self) -> str | None:
        if self.options.split == NO_COLUMN:
            return None
        return path_roles.split_in_folders(self.file) or self._named_split

    def _describe_columns(self) -> None:
        described = self.report.setdefault("columns", {})
        if self.columns:
            described |= {role: name for role, name in vars(self.columns).items() if name}
        if self.path_label:
            described.setdefault("label", "(given)" if self.options.label_as else _FROM_PATH)
        possible = self.columns and self.sample.possible_labels(self.columns)
        if possible and "label" not in described and not self.options.label:
            self.report["possible_labels"] = listed(possible, 10)
        if self.path_split:
            described.setdefault("split", _FROM_PATH)
