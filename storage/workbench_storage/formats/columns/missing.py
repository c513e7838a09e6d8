"""The cells that programs write in a table for a value that is missing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.records import START, Layout, Offset, Row
from workbench_storage.formats.values import Verbatim

MARKERS = frozenset(("NA", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N", "#N/A"))
"""Of R, pandas, databases and spreadsheets. In quotation marks, each is a word like any other."""

_CODE = re.compile(r"[A-Z]{2}|[A-Z]{4,5}")
_ROWS_EXAMINED = 1000


def with_missing_cells_emptied(layout: Layout, options: ReadOptions) -> Layout:
    """In JSON and Parquet, which have a null of their own, "NA" is only ever text."""
    if layout.is_export or options.verbatim or not layout.names:
        return layout
    columns_of_codes = cache(lambda: _columns_of_codes(layout))

    def rows(offset: Offset) -> Iterator[Row]:
        for line, row in layout.rows(offset):
            if isinstance(row, dict) and not MARKERS.isdisjoint(row.values()):
                for name, cell in row.items():
                    if type(cell) is not Verbatim and isinstance(cell, str) and cell in MARKERS:
                        row[name] = cell if cell == "NA" and name in columns_of_codes() else ""
            yield line, row

    return replace(layout, rows=rows)


def _columns_of_codes(layout: Layout) -> set[str]:
    """Beside EU and APAC, or DE and FR, NA is North America or Namibia."""
    values = defaultdict(set)
    for _, row in islice(layout.rows(START), _ROWS_EXAMINED):
        for name, cell in row.items() if isinstance(row, dict) else ():
            values[name].add(cell)
    return {name for name, cells in values.items() if _are_codes(cells - {""})}


def _are_codes(cells: set[object]) -> bool:
    is_quoted = any(type(cell) is Verbatim for cell in cells)
    others = [str(cell) for cell in cells - MARKERS]
    has_pair = any(len(cell) == len("NA") for cell in others) or "EMEA" in others
    return has_pair and not is_quoted and all(map(_CODE.fullmatch, others))
