"""Numbers about a whole document, to stand beside its n-grams."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.stream import TokenStream
from workbench_data.numerals import as_float

LENGTH = "length"
_LARGEST = 1e100
"""Its square must still be a float."""


def extra_values(
    names: Sequence[str], words: TokenStream, fields: Sequence[Mapping[str, object]]
) -> Floats:
    """Documents by names, from each document's fields. One that is no number is NaN."""
    numbers = {name: np.array([as_float(each.get(name)) for each in fields]) for name in names}
    return extra_matrix(names, np.diff(words.document_bounds), numbers)


def extra_matrix(names: Sequence[str], lengths: Ints, numbers: Mapping[str, Floats]) -> Floats:
    """Documents by names, from each field's numbers. `length` is ln(1 + words)."""
    values = np.empty((len(lengths), len(names)))
    for column, name in enumerate(names):
        is_length = name == LENGTH
        values[:, column] = np.log1p(lengths) if is_length else numbers[name]
    return np.where(np.abs(values) < _LARGEST, values, np.nan)
