"""Rows made from their cells, so that an export need not work out what each one opens."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench.results.columns import ResultColumn
from workbench.results.rows import Places, Row, Rows

Cells = Callable[[int], Any] | np.ndarray[Any, Any]
"""A column: the way to its value at an index, or all its values if they are 64-bit numbers."""


def rows_of_cells(
    total: int, columns: Mapping[str, Cells], make: Callable[[int, dict[str, Any]], Row]
) -> Rows:
    """`make` is given a row's index and its values."""
    getters = {name: c.item if isinstance(c, np.ndarray) else c for name, c in columns.items()}

    def fetch(indices: Sequence[int]) -> list[Row]:
        return [make(at, {name: get(at) for name, get in getters.items()}) for at in indices]

    def part(cells: Cells, places: Places) -> Any:
        if isinstance(cells, np.ndarray):
            return cells[places]
        indices = range(total)[places] if isinstance(places, slice) else places.tolist()
        return list(map(cells, indices))

    parts = {ResultColumn.of(name): partial(part, cells) for name, cells in columns.items()}
    return Rows.by_column(total, fetch, parts)
