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
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(?:([,. \xa0\u202f'’])[0-9]{3})(?:\1[0-9]{3}){0,3}")
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]+(?:e-[0-9]+)?)?")
_PADDED = re.compile(r"[-+]?[0-9]*\.[0-9]*[1-9]0+")
_SIGNS = "$€£¥₹₽₩₺₪"
_UNIT = rf"[A-Z]{{0,2}}[{_SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|kr\.?|zł|Kč|Rs\.?"
_WITH_UNIT = re.compile(
    rf"(?P<sign>[-−]?)(?:(?P<before>{_UNIT})\s?)?(?P<figures>-?[0-9](?:[0-9.,'’\s]*[0-9])?)"
    rf"(?:\s?(?P<after>{_UNIT}|%))?"
)
_LONGEST_AMOUNT = 30


def as_number(value: object) -> Number | None:
    """The number that a value is or spells: 7, 007, 4.5, 4,5, 1e3, 1,200.5, $12.50 or 45%.

    A whole number is exact however long, so two ids never come out equal.
    """
    if not isinstance(value, str):
        if isinstance(value, int):
            return value
        return float(value) if isinstance(value, float | Real) and not math.isnan(value) else None
    if value.isascii() and value.isdigit() and len(value) <= _MOST_DIGITS:
        return int(value)
    if value[:1] in "0123456789+-." and (number := _bare_number(value)) is not None:
        return number
    return _amount(value) if len(value) <= _LONGEST_AMOUNT else None


def _bare_number(text: str) -> Number | None:
    if whole := _WHOLE.fullmatch(text):
        return int(whole[1])
    if _DECIMAL.fullmatch(pointed := with_decimal_point(text)):
        return number if math.isfinite(number := float(pointed)) else None
    if grouped := _GROUPED.fullmatch(text):
        return float(f"{_digits(text[: grouped.start(2)])}.{grouped[3]}")
    return None if is_ambiguous(text) else in_thousands(text)


def _amount(text: str) -> Number | None:
    """A price or a percentage. A price has no third decimal, but for fuel in dollars or pounds."""
    if not (found := _WITH_UNIT.fullmatch(text)) or not (found["before"] or found["after"]):
        return None
    figures, unit = found["figures"], found["before"] or found["after"]
    has_decimals = unit == "%" or (unit in "$£" and figures.count(".") == 1)
    number: Number | None = None if has_decimals else in_thousands(figures)
    if number is None:
        number = _bare_number(figures.replace(",", ".") if unit == "%" else figures)
    return -number if number and found["sign"] else number


def in_thousands(text: str) -> int | None:
    """The whole number that 1,200 or 1 200 000 is, if its marks group thousands."""
    return int(_digits(text)) if _THOUSANDS.fullmatch(text) else None


def is_ambiguous(value: object) -> bool:
    """Whether it is like 1,200, which is 1200 in one country and 1.2 in the next."""
    return isinstance(value, str) and value.count(",") == 1 and in_thousands(value) is not None


def _digits(text: str) -> str:
    return re.sub(r"[^-0-9]", "", text)


def as_float(value: object) -> float:
    """For arithmetic. NaN where the value is no number."""
    return math.nan if (number := as_number(value)) is None else float(number)


def is_code(numeral: object) -> bool:
    """Whether its spelling may matter: 007 is not 7, version 1.10 not 1.1, and $5 not €5."""
    if not isinstance(numeral, str):
        return False
    digits = numeral.lstrip("+-")
    is_padded = (digits[:1] == "0" and digits[1:2].isdigit()) or has_closing_zero(numeral)
    return is_padded or not _DECIMAL.fullmatch(numeral)


def has_closing_zero(numeral: object) -> bool:
    """As 1.10 has. That of 5.0 only marks it as a decimal."""
    return isinstance(numeral, str) and bool(_PADDED.fullmatch(numeral))


def as_quantity(cell: str) -> Number | None:
    """The number that prints as this very cell. None for any other, which is kept as written."""
    if not (plain := _PLAIN.fullmatch(cell)):
        return None
    number = float(cell) if plain[1] else int(cell)
    return number if str(number) == cell else None


def with_decimal_point(text: str) -> str:
    """4,5 as 4.5, for a place that needs a number. Any other text is left as it is."""
    return text.replace(",", ".") if "," in text and COMMA_NUMBER.fullmatch(text) else text
