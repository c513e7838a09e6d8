"""How one file's label cells become labels, and telling the user of that."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import Any

from workbench_storage.formats.columns.class_names import find_class_names, given_class_names
from workbench_storage.formats.columns.label_cells import UNLABELLED, LabelCells
from workbench_storage.formats.files import File
from workbench_storage.formats.options import NO_COLUMN, ReadOptions
from workbench_storage.formats.path_roles import split_in_name
from workbench_storage.formats.records import Layout

_ROWS_EXAMINED = 200_000
"""A file that is sorted by class shows them all only far down."""


class Labelling:
    def __init__(
        self,
        file: File,
        layout: Layout,
        options: ReadOptions,
        column: str,
        cells: Callable[[], Iterable[Any]],
    ) -> None:
        self._layout = layout
        usual = NO_COLUMN if options.verbatim else None
        self._cells = LabelCells(column, cells, options.label_separator or usual)
        self._is_told = options.label_separator is not None
        self.class_names: dict[str, str] = {}
        """By number."""
        if layout.is_export or (options.class_names or usual) == NO_COLUMN:
            return

        @cache
        def numbers() -> set[int]:
            """None at all, if any label is something else."""
            found: set[int] = set()
            for cell in islice(cells(), _ROWS_EXAMINED):
                parts = self._cells.parts(cell)
                if not all(part.removeprefix("-").isdecimal() and len(part) < 10 for part in parts):
                    return set()
                found.update(map(int, parts))
            return found

        names = (
            given_class_names(options.class_names, numbers())
            if options.class_names
            else find_class_names(file, column, layout.features, numbers)
        )
        if names:
            self.class_names, layout.report["class_names"] = names
            self._cells.names = {UNLABELLED: None} | self.class_names
        elif split_in_name(file) == "test" and self._are_withheld(cells()):
            self._cells.names = {UNLABELLED: None}
            layout.notices.append(f"Every label of {file.relative} is -1, which was read as none.")

    def label(self, cell: Any) -> str | None:
        label = self._cells.label(cell)
        if self._cells.separator and not self._is_told:
            self._is_told = True
            self._layout.report["label_separator"] = separator = self._cells.separator
            self._layout.notices.append(
                f"Cells with {separator!r} in them were read as several labels. "
                "--label-separator none keeps each whole."
            )
        return label

    def _are_withheld(self, cells: Iterable[Any]) -> bool:
        return all(self._cells.parts(cell) == [UNLABELLED] for cell in cells)
