"""What the workbench's own exports look like, for those who write them and those who read them.

Other people's files are tidied as they are read: cells are trimmed, n/a is no value, and columns
are recognised by what they hold. An export has been through that, so it is taken at its word.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import orjson

from workbench_storage.formats.records import START, Layout, Offset, Record, Row
from workbench_storage.formats.values import Verbatim, as_field

NUMBER = "document"
ROLE_COLUMNS = {"id": "key", "label": "label", "date": "date", "split": "split", "text": "text"}
"""In the order in which they follow the document's number. The fields come after the text."""

SIGNATURE = "workbench"
"""The name of an exported sheet, and of the metadata that lists a Parquet file's mixed columns."""

ROWS_EXAMINED = 200
EXACT_BELOW = 10**15
"""A spreadsheet keeps 15 digits, so a longer whole number is held as text."""

FORMULA_SIGNS = r"=+\-@＝＋－＠"
"""As they are written in a pattern's brackets."""
_FORMULA = re.compile(rf"'*(?:\s*(?![-+]\d+(\.\d+)?$)[{FORMULA_SIGNS}]|[\t\r])")
_SPELLED_VALUE = re.compile(r"True|False|-?[0-9]{1,15}|(-?[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?)")


def guarded(text: str) -> str:
    """The text as a cell that no spreadsheet runs: an apostrophe goes before a formula.

    A formula that has apostrophes before it already gets one more, so that this can be undone.
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def spelled_value(cell: str) -> str | bool | int | float:
    """The number or truth value that Python prints as exactly this cell; failing that, the cell."""
    if not (match := _SPELLED_VALUE.fullmatch(cell)):
        return cell
    if cell in ("True", "False"):
        return cell == "True"
    value = float(cell) if match[1] else int(cell)
    return value if str(value) == cell else cell


def would_change(field: str) -> bool:
    """Whether a field's text comes back as something else, unless it is marked as text."""
    return spelled_value(field) != field or as_field(field) != field


def unmixed(cell: Any) -> Any:
    """A value of an exported Parquet column that held several types.

    Whole numbers among decimals became decimals. Among text, other values were written as JSON,
    as was any text that could be taken for JSON.
    """
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < EXACT_BELOW:
        return int(cell)
    if isinstance(cell, str):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(cell)
    return cell


def field_columns(names: Sequence[str]) -> Sequence[str] | None:
    """The columns that hold fields, if these are the columns of exported documents."""
    if "text" not in names:
        return None
    opening = [NUMBER, *(name for name in ROLE_COLUMNS.values() if name in names)]
    return names[len(opening) :] if list(names[: len(opening)]) == opening else None


def exported_field(column: str, roles: Mapping[str, str | None]) -> str | None:
    """The field that keeps a column of an export, given the column that has each role.

    The number belonged to the store that it came from, and is not kept.
    """
    if column in (NUMBER, roles.get("text")):
        return None
    if column not in ROLE_COLUMNS.values():
        return column
    return None if column in roles.values() else f"column_{column}"


def taken_at_its_word(layout: Layout) -> Layout:
    """A layout that the workbench wrote, with its cells kept exact if its rows are documents."""
    records = (row for _, row in layout.rows(START) if isinstance(row, dict))
    first = list(islice(records, ROWS_EXAMINED))
    fields = field_columns(layout.names or list(first[0] if first else ()))
    # A row that was typed in afterwards has no number.
    numbers = [str(record[NUMBER]) for record in first if record.get(NUMBER)]
    if fields is None or len(set(numbers)) < len(numbers):
        return layout
    # In a table, a field that is not marked as text may stand for something else.
    spelled = frozenset(fields if layout.names else ())

    def rows(offset: Offset) -> Iterator[Row]:
        for line, row in layout.rows(offset):
            yield line, _exact(row, spelled) if isinstance(row, dict) else row

    return replace(layout, rows=rows, is_export=True)


def _exact(record: Record, spelled: Collection[str]) -> Record:
    exact: dict[str, Any] = {}
    for name, cell in record.items():
        if type(cell) is str:
            cell = spelled_value(cell) if name in spelled else Verbatim(cell)
        exact[name] = cell
    return exact
