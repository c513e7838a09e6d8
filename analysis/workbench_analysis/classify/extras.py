"""Numbers about a whole document, to stand beside its n-grams."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.stream import TokenStream
from workbench_data.numerals import with_decimal_point

LENGTH = "length"
_LARGEST = 1e100
"""Its square must still be a float."""


def extra_values(
    names: Sequence[str], words: TokenStream, fields: Sequence[Mapping[str, object]]
) -> Floats:
    """Documents by names. `length` is ln(1 + words); a field that is no number is NaN."""
    values = np.empty((words.document_count, len(names)))
    for column, name in enumerate(names):
        if name == LENGTH:
            values[:, column] = np.log1p(np.diff(words.document_bounds))
        else:
            values[:, column] = [as_number(each.get(name)) for each in fields]
    return values


def as_number(value: object) -> float:
    value = with_decimal_point(value) if isinstance(value, str) else value
    try:
        number = float(value) if isinstance(value, str | int | float) else math.nan
    except (ValueError, OverflowError):
        return math.nan
    return number if abs(number) < _LARGEST else math.nan
