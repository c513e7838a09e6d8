"""Cells as labels, splits, ids and fields."""

import math
import re
import unicodedata
from typing import Any

SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing", "holdout", "heldout", "held-out", "held_out"), "test"),
}

# Codes with leading zeros and ids of over 15 digits are not quantities, and stay text.
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,14})(\.[0-9]+(?:[eE][-+]0?[0-9])?)?")
# 1,200.5 or 1.200,5. Without decimals, 1,200 could be either of two numbers.
_GROUPED = re.compile(r"-?[0-9]{1,3}(?:([,. \xa0\u202f'])[0-9]{3}){1,4}(?!\1)([.,])([0-9]+)")
_MISSING = {"", "n/a", "N/A", "#N/A", "NaN", "nan", "NULL", "null"}
_WHOLE = re.compile(r"(-?[0-9]+)\.0{1,2}")
_LOST_ID = re.compile(r"#[A-Z/0]+[?!]?|[0-9][.,]?[0-9]*[eE]\+[0-9]+|(?i:nan?|n/a|null|none|-)")


class CommaNumber(str):
    """A cell such as 4,5 in a table parted by semicolons. Only as a field is it a number."""


class Verbatim(str):
    """A cell of the workbench's own export, which is never trimmed or taken for anything else."""


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def as_label(value: Any) -> str | None:
    """5, 5.0 and " 5" are all the label "5"."""
    if is_blank(value):
        return None
    if isinstance(value, Verbatim):
        return str(value)
    label = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return whole[1] if (whole := _WHOLE.fullmatch(label)) else label


def plain_label(label: str | None) -> str | None:
    """Equal for labels that differ only in letter case, spacing or how they are encoded."""
    return label and " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def as_split(value: Any) -> str | None:
    name = as_label(value)
    return name if isinstance(value, Verbatim) else name and SPLITS.get(name.lower(), name)


def as_key(value: Any) -> str | None:
    """An id, unless a spreadsheet has made it #NAME? or 6.24E+17, which many rows then share."""
    key = as_label(value)
    return None if key is None or _LOST_ID.fullmatch(key) else key


def as_field(value: Any) -> Any:
    """A number where the cell spells one, so that it compares as one; None where it is empty."""
    if isinstance(value, str):
        if isinstance(value, Verbatim):
            return str(value) or None
        if isinstance(value, CommaNumber) and _NUMBER.fullmatch(pointed := value.replace(",", ".")):
            return float(pointed)
        value = str(value).strip()
        if number := _NUMBER.fullmatch(value):
            return float(value) if number[1] else int(value)
        if grouped := _GROUPED.fullmatch(value):
            whole = re.sub(r"[^-0-9]", "", value[: grouped.start(2)])
            return float(f"{whole}.{grouped[3]}")
        return None if value in _MISSING else value
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, int) and abs(value) >= 10**15:
        return str(value)
    return value


def is_number(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_NUMBER.fullmatch(value.strip().replace(",", ".")) or value.strip().isdigit())
    return isinstance(value, int | float)


def plain_name(name: str) -> str:
    """A column name without its spelling: "Review Text" and "reviewText" are review_text."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()
