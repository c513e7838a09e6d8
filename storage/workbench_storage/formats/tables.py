"""Rows of cells as records: finding the header, and what lies above it."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from statistics import median
from typing import Any

from workbench_storage.formats.columns import KNOWN_NAMES
from workbench_storage.formats.dates import is_date
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.records import Layout, Malformed, Offset, Row
from workbench_storage.formats.values import is_number, plain_name

Cells = tuple[int, list[str] | Malformed]

_SAMPLE = 500
_TITLE_ROWS = 10


def table_layout(
    read: Callable[[], Iterator[Cells]],
    options: ReadOptions,
    report: dict[str, Any],
    *,
    is_own: bool = False,
) -> Layout:
    filled = ((n, row) for n, row in read() if isinstance(row, list) and _width(row))
    numbered = list(islice(filled, _SAMPLE))
    sample = [row for _, row in numbered]
    is_own = is_own and bool(sample)
    top = 0 if is_own else _find_header(sample, options)
    if top is None:
        header_line, names = 0, _names([""] * int(median(map(len, sample or [[]]))))
    else:
        header_line, names = numbered[top][0], _names(sample[top])
    if is_own and len(set(sample[0])) == len(names):
        names = list(map(str, sample[0]))
    report["header"] = top is not None
    if top:
        report["left_out"] = f"the title above the header on line {header_line}"

    def rows(offset: Offset) -> Iterator[Row]:
        header = None if top is None else sample[top]
        for number, cells in read():
            if number <= header_line:
                continue
            if isinstance(cells, Malformed):
                yield number, cells
            elif len(cells) > len(names) and _width(cells[len(names) :]):
                cause = f"{len(cells)} cells where the table has {len(names)} columns"
                yield number, Malformed(cause)
            # Exports that were joined end to end repeat their header.
            elif any(map(str.strip, cells)) and (cells != header or len(cells) == 1):
                yield number, dict(zip(names, cells, strict=False))

    return Layout(rows, names=names, report=report, is_own=is_own)


def _width(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _find_header(sample: list[list[str]], options: ReadOptions) -> int | None:
    """The index of the header among the rows that hold anything."""
    if options.header is False or not sample:
        return None
    given = (options.text, options.label, options.date, options.split, options.id)
    known = KNOWN_NAMES | {plain_name(name) for name in given if name and not name.isdigit()}
    beginnings = tuple(name for name in known - KNOWN_NAMES if "_" in name)
    usual = median(map(_width, sample[len(sample) // 2 :]))

    def known_in(row: list[str]) -> int:
        names = (plain_name(cell) for cell in row if len(cell) < 300)
        return sum(name in known or name.startswith(beginnings) for name in names)

    for top, row in enumerate(sample[:_TITLE_ROWS]):
        below = sample[top + 1 :]
        is_title = _width(row) < usual and (_width(row) == 1 or not known_in(row))
        if is_title and any(map(known_in, below[:_TITLE_ROWS])):
            continue
        if _width(row) == 1 < usual and below:
            continue
        if options.header or _is_header(row, below, known_in(row)):
            return top
        break
    return 0 if options.header else None


def _is_header(row: list[str], below: list[list[str]], known_names: int) -> bool:
    """Whether more of the row's cells stand out from their columns than belong in them."""
    votes = 2 * known_names
    if known_names:
        below = [other for other in below if other != row]
    for index, cell in enumerate(cell.strip() for cell in row):
        column = [r[index].strip() for r in below if index < len(r) and r[index].strip()]
        if cell and column:
            votes += _stands_out(cell, column)
        elif cell:
            votes -= len(cell.split()) > 3
    # A row of single words above a column of sentences names the columns.
    if not known_names and len(row) > 1 and all(cell.strip().isidentifier() for cell in row):
        votes += sum(any(" " in cell.strip() for cell in other) for other in below) > len(below) / 2
    return votes > 0 or [cell for cell in row if cell] == [str(n) for n in range(max(len(row), 2))]


def _stands_out(cell: str, column: list[str]) -> int:
    if cell in column:
        return -2
    if sum(map(is_number, column)) >= 0.9 * len(column):
        return -2 if is_number(cell) else 2
    if all(re.search(r"\d", value) and is_date(value) for value in column[:20]):
        return -2 if is_date(cell) else 2
    if re.fullmatch(r"(?i)(v|x|col|column|field|var)[ _]?\d+", cell):
        return 2
    if len(column) >= 10 and len(set(column)) <= len(column) / 5:
        return 1
    if sum(" " in value for value in column) > len(column) / 2:
        return -1 if " " in cell and not cell.endswith("?") else 0
    return 0


def _names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or f"column_{number}"
        names[f"{name}_{number}" if name in names else name] = None
    return list(names)
