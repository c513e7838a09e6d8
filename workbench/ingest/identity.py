"""Comparing rows by their ids and cells, as programs and spreadsheets leave them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard

from workbench_storage.holdings import Cells
from workbench_storage.reading.values import plain_label, plain_name

_OWN = ("label", "date", "split")
_SPREADSHEET_DIGITS = 15
_LOST = re.compile(r"#[A-Z/0]+[?!]|[0-9][.,]?[0-9]*[eE]\+[0-9]+")
_TRUTHS = {"true": True, "false": False}
_TO_THE_MINUTE = slice(16)

Values = dict[str, Any]
"""A row's cells by column, without what a spreadsheet changes in saving them."""


class Table(NamedTuple):
    """Some of a file's rows."""

    rows: Sequence[Values]
    positions: Sequence[int | None]
    """None for a row that has left the file."""


def plain_id(key: str) -> str:
    return key.lstrip("0") if key.isdecimal() else key


def may_be_one_id(one: str | None, other: str | None) -> bool:
    """Whether either is missing, or is the other with its last digits rounded away."""
    if one is None or other is None or plain_id(one) == plain_id(other):
        return True
    if not (_is_long_number(one) and _is_long_number(other)):
        return False
    is_near = abs(int(one) - int(other)) < 10 ** (len(one) - _SPREADSHEET_DIGITS)
    return is_near and (is_rounded(one) or is_rounded(other))


def is_rounded(value: object) -> bool:
    """Whether a long number looks as a spreadsheet, or a float, would leave it."""
    if not _is_long_number(value):
        return False
    return not value[_SPREADSHEET_DIGITS:].strip("0") or int(float(value)) == int(value)


def _is_long_number(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and value.isdecimal() and _SPREADSHEET_DIGITS < len(value) < 40


def _is_lost(value: Any) -> bool:
    if isinstance(value, float):
        return abs(value) >= 10.0**_SPREADSHEET_DIGITS
    return isinstance(value, str) and bool(_LOST.fullmatch(value))


@lru_cache(maxsize=1 << 14)
def column_of(field: str) -> str:
    """The dot keeps a field apart from the label, date and split."""
    return f".{plain_name(field) or field}"


def values_of(cells: Cells) -> Values:
    date = cells.date and cells.date[_TO_THE_MINUTE].removesuffix("T00:00")
    own = zip(_OWN, (plain_label(cells.label), date, cells.split), strict=True)
    values: Values = {name: value for name, value in own if value is not None}
    for name, value in cells.fields.items():
        values[column_of(name)] = date if value == cells.date else _plain(value)
    return values


def _plain(value: Any) -> Any:
    if isinstance(value, float) and abs(value) < 10.0**_SPREADSHEET_DIGITS:
        return int(value) if value.is_integer() else float(f"{value:.9g}")
    if isinstance(value, str) and len(value) <= _SPREADSHEET_DIGITS:
        return int(value) if value.isdecimal() else _TRUTHS.get(value.lower(), value)
    return value


def columns_in(table: Table) -> set[str]:
    return {column for row in table.rows for column in row}


def unreliable_columns(new: Table, old: Table) -> set[str]:
    """The columns that may differ for one row: row numbers, and what a spreadsheet has ruined."""
    shared = [column for column in columns_in(new) & columns_in(old) if column not in _OWN]
    ruined = {c for c in shared if any(_is_ruined(_column(table, c)) for table in (new, old))}
    if ruined:  # It may then have respelt other columns, such as dates, from top to bottom.
        ruined |= {c for c in shared if set(_column(new, c)).isdisjoint(_column(old, c))}
    return ruined | {c for c in shared if _numbers_rows(new, c) and _numbers_rows(old, c)}


def _column(table: Table, column: str) -> list[Any]:
    return [row[column] for row in table.rows if column in row]


def _is_ruined(values: list[Any]) -> bool:
    long = list(filter(_is_long_number, values))
    return any(map(_is_lost, values)) or (len(long) > 1 and all(map(is_rounded, long)))


def _numbers_rows(table: Table, column: str) -> bool:
    return any(
        all(at is None or row.get(column) == at + first for row, at in zip(*table, strict=True))
        for first in (0, 1)
    )


def with_sound_cells(new: Cells, old: Cells) -> Cells:
    """The new cells, except where they are the old ones ruined."""

    def is_ruin(value: Any, of: Any) -> bool:
        if _is_lost(value):
            return of is not None and not _is_lost(of)
        return is_rounded(value) and _is_long_number(of) and may_be_one_id(value, of)

    fields = {
        n: old.fields[n] if is_ruin(v, old.fields.get(n)) else v for n, v in new.fields.items()
    }
    key = old.key if new.key is None or is_ruin(new.key, old.key) else new.key
    return new._replace(key=key, fields=fields)


def characters(values: Values, columns: Iterable[str]) -> int:
    """How much these cells add to a row's text in telling it from others."""
    return sum(len(str(values.get(c, ""))) for c in columns if c not in ("label", "split"))
