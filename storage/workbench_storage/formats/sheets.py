"""A table about documents, such as a spreadsheet of authors and years, which need have no text."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path

from workbench_data.errors import WorkbenchError
from workbench_storage.formats.columns.choosing import Sample
from workbench_storage.formats.columns.missing import with_missing_cells_emptied
from workbench_storage.formats.files import File, find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.reader import SAMPLE_ROWS
from workbench_storage.formats.recognition import open_layout
from workbench_storage.formats.records import START, Malformed, Record


def open_sheet(path: Path, options: ReadOptions, stack: ExitStack) -> "Sheet":
    files = find_files(path, stack).files
    if len(files) != 1:
        raise WorkbenchError(
            f"{path} holds {len(files):,} files, and not one table.", "Give the table's path."
        )
    return Sheet(files[0], options)


class Sheet:
    def __init__(self, file: File, options: ReadOptions) -> None:
        # Its columns can be told only by name, so it is taken to have a header.
        self.options = replace(options, header=options.header is not False)
        self.file = file
        layout = open_layout(file, self.options, {})
        if layout.report["format"] == "text":
            layout = open_layout(file, replace(self.options, input_format="csv"), {})
        if not layout.has_columns:
            raise WorkbenchError(
                f"{file.relative} is not a table.", "Give CSV, a workbook, JSON or Parquet."
            )
        self.layout = with_missing_cells_emptied(layout, self.options)
        self.sample = Sample(file.relative, self.layout, list(islice(self.records(), SAMPLE_ROWS)))

    def rows(self) -> Iterator[tuple[int, Record]]:
        """Each after its line."""
        for line, row in self.layout.rows(START):
            if isinstance(row, Malformed):
                raise WorkbenchError(
                    f"{self.file.relative}, line {line}: {row.cause}.", "Correct it."
                )
            if isinstance(row, dict):
                yield line, row

    def records(self) -> Iterator[Record]:
        return (record for _, record in self.rows())
