"""Comparing rows by their ids and cells, as programs and spreadsheets leave them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard

from workbench.ingest.looking import LOOKING
from workbench_data.numerals import EXACT_DIGITS, as_number
from workbench_data.progress import Progress
from workbench_storage.formats.columns.missing import MARKERS
from workbench_storage.formats.values import plain_label, plain_name
from workbench_storage.holdings import Cells

_OWN = ("label", "date", "split")
SECONDS = "seconds"
"""The part of a date that a spreadsheet drops."""
_INDEXES = (".column_1", ".unnamed_0", ".index")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T].*)?")
_LOST = re.compile(r"#[A-Z/0]+[?!]|[0-9][.,]?[0-9]*[eE]\+[0-9]+")
_BETWEEN_LABELS = re.compile(r"""[,;|#\[\]'"]""")
_TRUTHS = {"true": True, "false": False}
_WITHOUT_DIGITS = dict.fromkeys(map(ord, "0123456789"))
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
    is_near = abs(int(one) - int(other)) < 10 ** (len(one) - EXACT_DIGITS)
    return is_near and (is_rounded(one) or is_rounded(other))


def is_rounded(value: object) -> bool:
    """Whether a long number looks as a spreadsheet, or a float, would leave it."""
    if not _is_long_number(value):
        return False
    return not value[EXACT_DIGITS:].strip("0") or int(float(value)) == int(value)


def _is_long_number(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and value.isdecimal() and EXACT_DIGITS < len(value) < 40


def _is_lost(value: Any) -> bool:
    if isinstance(value, float):
        return abs(value) >= 10.0**EXACT_DIGITS
    return isinstance(value, str) and bool(_LOST.fullmatch(value))


@lru_cache(maxsize=1 << 14)
def column_of(field: str) -> str:
    """The dot keeps a field apart from the label, date and split."""
    return f".{plain_name(field) or field}"


def values_of(cells: Cells) -> Values:
    date = cells.date and cells.date[_TO_THE_MINUTE].removesuffix("T00:00")
    own = zip(_OWN, (_plain_labels(cells.label), date, cells.split), strict=True)
    values: Values = {name: value for name, value in own if value is not None}
    if seconds := (cells.date or "")[_TO_THE_MINUTE.stop :].removeprefix(":00"):
        values[SECONDS] = seconds
    for name, value in cells.fields.items():
        values[column_of(name)] = date if value == cells.date else _plain(value)
    return values


@lru_cache(maxsize=1 << 14)
def _plain_labels(label: str | None) -> str | None:
    """The same whether a cell such as "a,b" or NA was tidied, or was read verbatim."""
    if label is None or label in MARKERS:
        return None
    return ",".join(sorted(filter(None, map(plain_label, _BETWEEN_LABELS.split(label))))) or label


def _plain(value: Any) -> Any:
    if isinstance(value, float) and abs(value) < 10.0**EXACT_DIGITS:
        return int(value) if value.is_integer() else float(f"{value:.9g}")
    if isinstance(value, str) and len(value) <= EXACT_DIGITS:
        number = None if _is_lost(value) else as_number(value)
        return _TRUTHS.get(value.lower(), value) if number is None else _plain(number)
    return value


def columns_in(table: Table) -> set[str]:
    return {column for row in table.rows for column in row}


def unreliable_columns(new: Table, old: Table, progress: Progress, *, has_header: bool) -> set[str]:
    """The columns that may differ for one row: row numbers, and what a spreadsheet has ruined."""
    ours, theirs = columns_in(new), columns_in(old)
    unreliable = {SECONDS} - (ours & theirs)
    for column in (ours & theirs) - {*_OWN, SECONDS}:
        progress(LOOKING, 0, None)
        values = _column(new, column), _column(old, column)
        starts = _first_number(new, column), _first_number(old, column)
        # pandas and R keep a row's number through sorting and filtering, or start again.
        is_index = has_header and column in _INDEXES and starts != (None, None)
        numbers_rows = is_index or set(starts) <= {0, 1}
        if numbers_rows or any(map(_is_ruined, values)) or _are_respelt_dates(*values):
            unreliable.add(column)
    return unreliable


def _are_respelt_dates(one: list[Any], other: list[Any]) -> bool:
    def spelling(value: Any) -> str | None:
        date = _DATE.fullmatch(str(value))
        return date and re.sub(r"\d{4}", "Y", date[0]).translate(_WITHOUT_DIGITS)

    first, second = spelling(one[0]), spelling(other[0])
    return bool(first and second and first != second)


def _column(table: Table, column: str) -> list[Any]:
    return [row[column] for row in table.rows if column in row]


def _is_ruined(values: list[Any]) -> bool:
    long = list(filter(_is_long_number, values))
    return any(map(_is_lost, values)) or (len(long) > 1 and all(map(is_rounded, long)))


def _first_number(table: Table, column: str) -> int | None:
    """Where a column that counts the rows begins."""
    placed = ((row.get(column), at) for row, at in zip(*table, strict=True) if at is not None)
    starts = (number - at if isinstance(number, int) else None for number, at in placed)
    first = next(starts, 0)
    return first if first is not None and all(start == first for start in starts) else None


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
