"""A file's label cells as labels: one or several, and by name where they are numbered."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from workbench_data.errors import WorkbenchError
from workbench_data.labels import joined_labels
from workbench_storage.formats.columns import label_sets
from workbench_storage.formats.options import NO_COLUMN
from workbench_storage.formats.values import Listed, Verbatim, as_label

UNLABELLED = "-1"
"""What a data set with numbered classes gives the rows whose labels it withholds."""

_ROWS_EXAMINED = 20_000
_MARKS = frozenset(label_sets.SEPARATORS + "[({")
_REMEMBERED = 100_000


class LabelCells:
    def __init__(self, column: str, cells: Callable[[], Iterable[Any]], given: str | None) -> None:
        """`cells` reads the column afresh, and `given` is the separator that the user named."""
        if given not in (None, NO_COLUMN) and len(given or "") != 1:
            raise WorkbenchError(
                f"{given!r} cannot separate labels.",
                "Give --label-separator one character, or none.",
            )
        self._column, self._cells, self._given = column, cells, given
        self._labels: dict[str, str | None] = {}
        self.separator = None if given == NO_COLUMN else given
        """What has been found to part labels, so far."""
        self.names: Mapping[str, str | None] = {}
        """The class that each number stands for."""

    def label(self, cell: Any) -> str | None:
        is_plain = type(cell) in (str, int, float) and cell == cell
        if is_plain and (spelling := str(cell)) in self._labels:
            return self._labels[spelling]
        if isinstance(cell, Verbatim) or (self._given == NO_COLUMN and not self.names):
            return as_label(cell)
        if isinstance(cell, Listed) or (text := as_label(cell)) is None:
            return self._named(self.parts(cell))
        if len(self._labels) >= _REMEMBERED:
            self._labels.clear()
        if text not in self._labels:
            self._labels[text] = self._named(self.parts(text))
        if is_plain:
            self._labels[str(cell)] = self._labels[text]
        return self._labels[text]

    def parts(self, cell: Any) -> list[str]:
        """The labels in a cell as the file spells them."""
        if label_sets.is_structure(cell):
            return []
        items = cell.items if isinstance(cell, Listed) else self._items(as_label(cell) or "")
        return list(filter(None, map(as_label, label_sets.chosen_in(items))))

    def _named(self, parts: list[str]) -> str | None:
        return joined_labels(filter(None, (self.names.get(part, part) for part in parts)))

    def _items(self, text: str) -> list[str]:
        if self._given == NO_COLUMN or _MARKS.isdisjoint(text):
            return [text]
        listed = label_sets.listed_labels(text)
        if listed is not None and (self._has_lists or self._is_first_list(text)):
            return listed
        if self.separator is None:
            is_new = text not in self._distinct and len(self._distinct) < _ROWS_EXAMINED // 20
            self.separator = self._separator_with(text) if is_new else self._first_separator
        return label_sets.split_labels(text, self.separator) if self.separator else [text]

    @cached_property
    def _distinct(self) -> set[str]:
        """Read only once a cell looks as if it might hold several labels."""
        return set(filter(None, map(as_label, islice(self._cells(), _ROWS_EXAMINED))))

    @cached_property
    def _has_lists(self) -> bool:
        return label_sets.are_lists(self._distinct)

    @cached_property
    def _first_separator(self) -> str | None:
        return label_sets.find_separator(self._column, self._distinct)

    def _is_first_list(self, text: str) -> bool:
        return text not in self._distinct and label_sets.are_lists([text])

    def _separator_with(self, text: str) -> str | None:
        """A sorted file may have its first set far down."""
        self._distinct.add(text)
        return label_sets.find_separator(self._column, self._distinct)
