"""Rows of cells as records, without the title and headers above them or the total below."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from statistics import median
from typing import Any

from workbench_data.numerals import as_float
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.readers.tables.headers import (
    column_names,
    count_headers,
    filled_cells,
    find_header,
)
from workbench_storage.formats.records import Layout, Malformed, Offset, Row
from workbench_storage.formats.values import is_number

Cells = tuple[int, list[str] | Malformed]

_SAMPLE = 500
_TOTAL = re.compile(
    r"(?i)\W*(?:(?:grand |sub-?)?total(?:s|e|es|en|t| général| general| geral)?|sum|summe|summa|"
    r"suma|somme|average|mean|gesamt(?:summe|ergebnis)?|insgesamt|totaal|razem|celkem|toplam|"
    r"итого|всего|合计|合計|总计|總計|합계)\W*(?:(?:n ?= ?)?\d[\d., ]*\w*\W*)?"
)
_CLOSING_ROWS = 12


def table_layout(
    read: Callable[[], Iterator[Cells]],
    options: ReadOptions,
    report: dict[str, Any],
    *,
    is_own: bool = False,
) -> Layout:
    filled = ((n, row) for n, row in read() if isinstance(row, list) and filled_cells(row))
    numbered = list(islice(filled, _SAMPLE))
    sample = [row for _, row in numbered]
    is_own = is_own and bool(sample)
    is_exact = is_own or options.verbatim
    top = 0 if is_own else find_header(sample, options)
    if top is None:
        headers, last_header_line = [], 0
        names, captions = column_names([[""] * int(median(map(len, sample or [[]])))])
    else:
        count = options.header_rows or (1 if is_exact else count_headers(sample[top:]))
        headers = sample[top : top + count]
        last_header_line = numbered[top + len(headers) - 1][0]
        is_short = not is_own and _lacks_name_for_row_names(headers[0], sample[top + count :])
        names, captions = column_names([[""] * is_short + row for row in headers])
    if is_own and len(set(sample[0])) == len(names):
        names = list(map(str, sample[0]))
    report["header"] = top is not None
    if len(headers) > 1:
        report["header_rows"] = len(headers)
    if top:
        report["left_out"] = f"the title above the header on line {numbered[top][0]}"
    notices: list[str] = []

    def rows(offset: Offset) -> Iterator[Row]:
        body = (row for row in read() if row[0] > last_header_line)
        for number, cells in body if is_exact else _without_total(body, sample, notices):
            if isinstance(cells, Malformed):
                yield number, cells
            elif len(cells) > len(names) and filled_cells(cells[len(names) :]):
                cause = f"{len(cells)} cells where the table has {len(names)} columns"
                yield number, Malformed(cause)
            # Exports that were joined end to end repeat their header.
            elif any(map(str.strip, cells)) and (cells not in headers or len(cells) == 1):
                yield number, dict(zip(names, cells, strict=False))

    return Layout(
        rows, names=names, captions=captions, report=report, notices=notices, is_own=is_own
    )


def _without_total(
    rows: Iterator[Cells], sample: list[list[str]], notices: list[str]
) -> Iterator[Cells]:
    """The last rows are held back, to see whether they are a total with remarks under it."""
    last = deque(islice(rows, _CLOSING_ROWS))
    for row in rows:
        last.append(row)
        yield last.popleft()
    kept = len(last)
    for place in reversed(range(len(last))):
        cells = last[place][1]
        if isinstance(cells, list) and _is_total(cells, sample):
            kept = place
        elif isinstance(cells, Malformed) or filled_cells(cells) > 1:
            break
    if kept < len(last):
        notices.append(f"The closing total on line {last[kept][0]} was left out.")
    yield from islice(last, kept)


def _is_total(cells: list[str], sample: list[list[str]]) -> bool:
    """The word, and otherwise only gaps and figures, which a review "Total" with 5 stars is not."""
    if len(cells) < 2 or not any(map(_TOTAL.fullmatch, cells)):
        return False
    figures = {at: c for at, c in enumerate(cells) if c.strip() and not _TOTAL.fullmatch(c)}
    if not all(map(is_number, figures.values())):
        return False
    others = [row for row in sample if row != cells]
    return len(figures) < len(cells) - 1 or any(
        not any(as_float(row[at]) >= as_float(figure) for row in others if at < len(row))
        for at, figure in figures.items()
    )


def _lacks_name_for_row_names(header: list[str], body: list[list[str]]) -> bool:
    """R's write.table has no header for its first column."""
    return len(body) > 1 and all(
        len(row) == len(header) + 1 and row[0].isdecimal() and row[-1].strip() for row in body
    )
