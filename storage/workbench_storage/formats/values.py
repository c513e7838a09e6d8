"""Cells as labels, splits, ids and fields."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, Self

from workbench_data.labels import joined_labels, labels_in
from workbench_data.numerals import EXACT_DIGITS, as_number, as_quantity

SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing", "holdout", "heldout", "held-out", "held_out"), "test"),
}

_MISSING = {"", "n/a", "N/A", "#N/A", "NaN", "nan", "NULL", "null"}
_BUILT_IN = {"text", "label", "date", "split", "words", "key", "document", "source"}
_FIRST_INEXACT = 10**EXACT_DIGITS
_COUNTS = {str(number): number for number in range(100)}
"""Most numbers in a table of texts are among these."""
_WHOLE = re.compile(r"(-?[0-9]+)\.0{1,2}")
_LOST_ID = re.compile(r"#[A-Z/0]+[?!]?|[0-9][.,]?[0-9]*[eE]\+[0-9]+|(?i:nan?|n/a|null|none|-)")


class CommaNumber(str):
    """A cell such as 4,5 in a table parted by semicolons, which as a field may be a number."""


class Verbatim(str):
    """A cell of the workbench's own export, which is never trimmed or taken for anything else."""


class Listed(str):
    """A list in JSON or Parquet. As a field it is one string, and as a label it is a set."""

    items: list[Any]

    def __new__(cls, written: str, items: list[Any]) -> Self:
        cell = super().__new__(cls, written)
        cell.items = items
        return cell


def is_blank(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else value is None or value != value


def as_label(value: Any) -> str | None:
    """5, 5.0 and " 5" are all the label "5"."""
    if is_blank(value):
        return None
    if isinstance(value, Verbatim):
        return str(value)
    label = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return whole[1] if "." in label and (whole := _WHOLE.fullmatch(label)) else label


def plain_label(label: str | None) -> str | None:
    """Equal for labels that differ only in letter case, spacing, order or how they are encoded."""
    if several := labels_in(label):
        return joined_labels(sorted(filter(None, map(plain_label, several))))
    return label and " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def as_split(value: Any) -> str | None:
    name = as_label(value)
    return name if isinstance(value, Verbatim) else name and SPLITS.get(name.lower(), name)


def as_key(value: Any) -> str | None:
    """An id, unless a spreadsheet has made it #NAME? or 6.24E+17, which many rows then share."""
    key = as_label(value)
    return None if key is None or _LOST_ID.fullmatch(key) else key


def as_field(value: Any) -> Any:
    """A number where that is spelt as the cell is, so that nothing changes; None if empty."""
    if type(value) is int and -_FIRST_INEXACT < value < _FIRST_INEXACT:
        return value
    if isinstance(value, str):
        if type(value) is Verbatim:
            return str(value) or None
        cell = value.strip()
        if cell[:1] not in "-0123456789":
            return None if cell in _MISSING else cell
        if cell in _COUNTS:
            return _COUNTS[cell]
        number = as_quantity(cell.replace(",", ".") if type(value) is CommaNumber else cell)
        return (cell or None) if number is None else number
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, int) and abs(value) >= _FIRST_INEXACT:
        return str(value)
    return value


def as_field_name(name: str) -> str:
    """A column or attribute may not hide a field that every document has."""
    return f"column_{name.lower()}" if name.lower() in _BUILT_IN else name


def holds_decimal_commas(cells: Sequence[Any]) -> bool:
    """Whether a column's 4,5 can be 4.5. Not beside 3,10 or 1,2,3, which would lose by that."""
    with_commas = [cell for cell in cells if isinstance(cell, str) and "," in cell]
    return all(type(c) is CommaNumber and isinstance(as_field(c), float) for c in with_commas)


def is_number(value: Any) -> bool:
    """Whether a cell is figures, not words. For that, 1,200 is one though its size is unsure."""
    cell = value.strip().replace(",", ".", 1) if isinstance(value, str) else value
    return as_number(cell) is not None


def plain_name(name: str) -> str:
    """A column name without its spelling: "Review Text" and "reviewText" are review_text."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()
