"""The one rule for which values are numbers, and how large they are."""

import math
import re
from numbers import Real

Number = int | float

EXACT_DIGITS = 15
"""A float, and so a spreadsheet, holds every whole number of up to so many digits."""

_MOST_DIGITS = 300
"""Any longer whole number might not fit in a float."""
_WHOLE = re.compile(rf"([-+]?[0-9]{{1,{_MOST_DIGITS}}})(\.0*)?")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
# Without decimals, 1,200 could be either of two numbers, so it is neither of these.
COMMA_NUMBER = re.compile(r"-?[0-9]{1,15},(?![0-9]{3}$)[0-9]+")
_GROUPED = re.compile(r"-?[0-9]{1,3}(?:([,. \xa0\u202f'])[0-9]{3}){1,4}(?!\1)([.,])([0-9]+)")
_PLAIN = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,14})(\.[0-9]+(?:[eE][-+]0?[0-9])?)?")


def as_number(value: object) -> Number | None:
    """The number that a value is or spells: 7, 007, 4.5, 4,5, 1e3 or 1,200.5.

    A whole number is exact however long, so two ids never come out equal.
    """
    if not isinstance(value, str):
        if isinstance(value, int):
            return value
        return float(value) if isinstance(value, float | Real) and not math.isnan(value) else None
    # The two usual cases, without the cost of a pattern.
    if value[:1] not in "0123456789+-.":
        return None
    if value.isascii() and value.isdigit() and len(value) <= _MOST_DIGITS:
        return int(value)
    if whole := _WHOLE.fullmatch(value):
        return int(whole[1])
    if _DECIMAL.fullmatch(pointed := with_decimal_point(value)):
        return number if math.isfinite(number := float(pointed)) else None
    return _grouped(value)


def as_float(value: object) -> float:
    """For arithmetic. NaN where the value is no number."""
    return math.nan if (number := as_number(value)) is None else float(number)


def is_code(numeral: object) -> bool:
    """Whether its spelling may matter: 007 may be an id other than 7, and 3,10 a list of two."""
    if not isinstance(numeral, str):
        return False
    digits = numeral.lstrip("+-")
    return "," in digits or (digits[:1] == "0" and digits[1:2].isdigit())


def as_quantity(cell: str) -> Number | None:
    """The number to store for a cell. None for a code or a long id, which is kept as written."""
    if plain := _PLAIN.fullmatch(cell):
        return float(cell) if plain[1] else int(cell)
    return _grouped(cell)


def with_decimal_point(text: str) -> str:
    """4,5 as 4.5, for a place that needs a number. Any other text is left as it is."""
    return text.replace(",", ".") if "," in text and COMMA_NUMBER.fullmatch(text) else text


def _grouped(text: str) -> float | None:
    """1,200.5 or 1.200,5."""
    if not (grouped := _GROUPED.fullmatch(text)):
        return None
    whole = re.sub(r"[^-0-9]", "", text[: grouped.start(2)])
    return float(f"{whole}.{grouped[3]}")
