"""Filtering and sorting any result's rows."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from workbench.corpus.conditions import parse_condition
from workbench.corpus.fields import Column
from workbench.results.rows import Rows
from workbench.results.tables import is_number
from workbench_analysis.text.forms import without_accents
from workbench_data.errors import unknown
from workbench_data.progress import Progress

_TEST = r"(\s*[=<>!]| is (not )?(number|text)\b)"
_ROWS_IN_A_BATCH = 20_000


def filtered(rows: Rows, columns: Sequence[str], wanted: str, progress: Progress) -> Rows:
    """Rows that meet a condition such as `count>5`, or else have the text in some column."""
    if any(re.match(rf"\s*{re.escape(name)}{_TEST}", wanted) for name in columns):
        condition = parse_condition(wanted)
        for name in set(condition.fields) - set(columns):
            raise unknown("column", name, columns)
        names = condition.fields
        cells = dict(zip(names, _columns(rows, names, progress), strict=True))
        return rows.at(np.flatnonzero(condition.matching(lambda name: _column(cells[name]))))
    first, wanted = rows[:100], wanted.casefold()
    texts = [name for name in columns if not any(is_number(row.get(name)) for row in first)]
    has_text = np.zeros(len(rows), bool)
    for some, batch in _batches(rows, texts or columns, progress):
        for values in batch:
            has_it = [v is not None and wanted in str(v).casefold() for v in values]
            has_text[some] |= np.array(has_it, bool)
    return rows.at(np.flatnonzero(has_text))


def ordered(rows: Rows, column: str, progress: Progress, *, falling: bool) -> Rows:
    """Sorted by one column. Ties keep their order, and empty cells come last."""
    values = _columns(rows, [column], progress)[0]
    if isinstance(values, np.ndarray) and values.dtype.kind in "if":
        return rows.at(np.argsort(-values if falling else values, kind="stable"))
    keys = [
        (0, value) if is_number(value) else (1, without_accents(str(value).casefold()))
        for value in values
    ]
    order = sorted(range(len(keys)), key=keys.__getitem__, reverse=falling)
    return rows.at(sorted(order, key=lambda index: values[index] is None))


def _column(cells: Any) -> Column:
    if isinstance(cells, np.ndarray):
        return Column.of(cells)
    return Column.of(
        c if c is None or isinstance(c, bool) or is_number(c) else str(c) for c in cells
    )


def _batches(
    rows: Rows, names: Sequence[str], progress: Progress
) -> Iterator[tuple[slice, list[Any]]]:
    """Some rows' places and their columns. Only rows that are by column may be very many."""
    if not rows.is_by_column:
        yield slice(None), _columns(rows, names, progress)
        return
    for start in range(0, len(rows), _ROWS_IN_A_BATCH):
        progress("Reading rows", start, len(rows))
        some = slice(start, min(start + _ROWS_IN_A_BATCH, len(rows)))
        yield some, rows.columns_at(names, some)


def _columns(rows: Rows, names: Sequence[str], progress: Progress) -> list[Any]:
    columns = {name: rows.ready_column(name) for name in names}
    missing: dict[str, list[Any]] = {name: [] for name in names if columns[name] is None}
    for done, row in enumerate(rows if missing else ()):
        progress("Reading rows", done, len(rows))
        for name, values in missing.items():
            values.append(row.get(name))
    return list((columns | missing).values())
