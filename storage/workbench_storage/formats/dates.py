"""Dates in any usual spelling, as ISO 8601. The order of day and month is never guessed."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from workbench_data.numerals import with_decimal_point
from workbench_storage.formats.options import DateOrder
from workbench_storage.formats.values import as_label

_MISSING = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown", "-", "?", "n.d."}
_YEAR_OR_MONTH = re.compile(r"\d{4}(-(0[1-9]|1[0-2]))?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)(.*)")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[ T](?:[01]\d|2[0-3]):\d\d:\d\d", re.ASCII)
_TWITTER = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} \+0000 \d{4}")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_MIDNIGHT = "T00:00:00"
"""Spreadsheets write every plain date with it."""


def parse_date(value: Any, order: DateOrder | None) -> str | None:
    """The date as precisely as it was written, in its own time zone. Raises ValueError."""
    if isinstance(value, str) and _is_timestamp(value):  # Too many differ for a cache to help.
        return value.replace(" ", "T").removesuffix(_MIDNIGHT)
    spelling = as_label(with_decimal_point(value) if isinstance(value, str) else value)
    if spelling is None or spelling.lower() in _MISSING:
        return None
    try:
        return _parsed(spelling, order)
    except (ValueError, OverflowError) as error:
        wanted = {"dmy": "a day-month-year date", "mdy": "a month-day-year date", None: "a date"}
        raise ValueError(f"{spelling[:40]!r} is not {wanted[order]}") from error


def is_date(value: Any) -> bool:
    for order in ("dmy", "mdy"):
        try:
            parse_date(value, order)
        except ValueError:
            continue
        return True
    return False


def find_order(values: Iterable[Any]) -> tuple[DateOrder | None, str | None]:
    """The order shown by the first number above 12; failing that, a date that needs one."""
    ambiguous = None
    for value in values:
        if isinstance(value, str) and (match := _YEAR_LAST.fullmatch(value.strip())):
            first, second = int(match[1]), int(match[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                return ("dmy" if first > 12 else "mdy"), None
            if first != second and is_date(value):
                ambiguous = ambiguous or value.strip()
    return None, ambiguous


def has_year_last(value: Any) -> bool:
    return isinstance(value, str) and bool(_YEAR_LAST.fullmatch(value.strip()))


def _is_timestamp(spelling: str) -> bool:
    try:
        return bool(_TIMESTAMP.fullmatch(spelling) and datetime.fromisoformat(spelling))
    except ValueError:
        return False


@lru_cache(maxsize=1 << 14)
def _parsed(spelling: str, order: DateOrder | None) -> str:
    if _YEAR_OR_MONTH.fullmatch(spelling):
        return spelling
    if _NUMBER.fullmatch(spelling):
        return _iso(_from_number(spelling))
    if match := _YEAR_LAST.fullmatch(spelling):
        first, _, second, year, time = match.groups()
        if order is None and int(first) != int(second):
            raise ValueError("the order of day and month is unknown")
        day, month = (first, second) if order == "dmy" else (second, first)
        form = "%d %m %Y" if len(year) == 4 else "%d %m %y"
        spelling = f"{datetime.strptime(f'{day} {month} {year}', form).date()}{time}"
    if _TWITTER.fullmatch(spelling):
        return _iso(datetime.strptime(spelling, "%a %b %d %H:%M:%S +0000 %Y"))
    try:
        return _iso(datetime.fromisoformat(spelling))
    except ValueError:
        return _from_words(spelling)


def _from_number(digits: str) -> datetime:
    number = float(digits)
    if len(digits) in (8, 14) and digits.isdigit():
        return datetime.strptime(digits.ljust(14, "0"), "%Y%m%d%H%M%S")
    if 10_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if 1e8 <= number < 1e13:
        return datetime.fromtimestamp(number / 1000 if number >= 1e11 else number, UTC)
    raise ValueError("neither a spreadsheet's day number nor a Unix time")


def _from_words(spelling: str) -> str:
    from dateutil import parser

    if len(spelling) > 64 or not re.search(r"[^\W\d]{3}|^\d{4}", spelling):
        raise ValueError("no month by name, and no year at the start")
    # A part that differs between two defaults was not in the spelling.
    one, other = (
        parser.parse(spelling, default=default, ignoretz=True)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if one.year != other.year or one.month != other.month:
        raise ValueError("no year, or no month")
    return _iso(one) if one.day == other.day else _iso(one)[:7]


def _iso(moment: datetime) -> str:
    return moment.isoformat()[:19].removesuffix(_MIDNIGHT)
