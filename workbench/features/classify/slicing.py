"""The ways to slice a run's tested documents by their fields."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from workbench.corpus.conditions import quoted
from workbench.corpus.field_reading import read_columns
from workbench.corpus.fields import Column, label_text
from workbench.corpus.groups import Groups
from workbench.corpus.origins import count_givers
from workbench.models.run import Run
from workbench_analysis.arrays import Bools, Floats, Ints, bounds_of
from workbench_data.origins import (
    CONFIDENCE_SUFFIX,
    Giver,
    checked_field,
    is_origin_field,
    origin_field,
)
from workbench_data.progress import Progress

LENGTH = "words"
"""The field that holds a document's length."""

_BANDS = 5
_FEW_VALUES = 12
_NOT_SLICED = ("document", "key", "split", "label")


class Slice(NamedTuple):
    kind: str
    name: str
    filters: dict[str, str]
    """The options of `errors` that pick it."""
    members: Ints
    banded: str | None = None
    """The field of whose numbers it is a range."""


def field_slices(run: Run, rows: Ints, wrong: Bools, min_support: int) -> Iterator[Slice]:
    selection, progress = run.selection, run.study.progress
    names = [n for n in selection.field_names if n not in _NOT_SLICED and not _is_verdict(run, n)]
    columns = read_columns(selection, names, by_day=True, rows=rows)
    for field in names:
        progress("Slicing fields", 0, None)
        column = columns.pop(field)
        if len(column) - column.counts().get(None, 0) < min_support:
            continue
        numbers = column.numbers_with(progress)
        has_many = field != "date" and len(column.present) > _FEW_VALUES
        is_banded = field == LENGTH or (has_many and column.holds_quantities)
        if is_banded:
            found = _bands(field, numbers[column.codes], wrong)
        else:
            found = _values(field, column, max(min_support, 2), progress)
        kind = "length" if field == LENGTH else "field"
        for where, members in found:
            if len(members) >= min_support:
                yield Slice(kind, where, {"where": where}, members, field if is_banded else None)


def _is_verdict(run: Run, field: str) -> bool:
    """A model's guesses and confidence, and checks of a label, follow mistakes and cause none."""
    if field == checked_field(run.example_options.label) or is_origin_field(field):
        return True
    has_origins = origin_field(field.removesuffix(CONFIDENCE_SUFFIX)) in run.selection.corpus.fields
    return has_origins and Giver.MODEL.value in count_givers(run.selection, field)


def _values(
    field: str, column: Column, fewest: int, progress: Progress
) -> Iterator[tuple[str, Ints]]:
    groups = Groups.of(column, "year" if field == "date" else field, field, progress=progress)
    sizes = np.bincount(groups.of_document)
    order, bounds = np.argsort(groups.of_document, kind="stable"), bounds_of(sizes)
    for group in np.flatnonzero(sizes >= fewest).tolist():
        if groups.values[group] is not None:
            yield str(groups.condition(group)), order[bounds[group] : bounds[group + 1]]


def _bands(field: str, numbers: Floats, wrong: Bools) -> Iterator[tuple[str, Ints]]:
    """Fifths of the documents, by a number. The weakest takes in neighbours that are weak too."""
    from workbench_analysis.classify.distinct_slices import surprise

    def between(limits: tuple[float, float]) -> Ints:
        return np.flatnonzero((numbers >= limits[0]) & (numbers < limits[1]))

    def weakness(limits: tuple[float, float]) -> float:
        inside = wrong[between(limits)]
        return float(surprise(inside.sum(), len(inside) * wrong.mean(), len(inside), len(wrong)))

    shares = np.arange(1, _BANDS) / _BANDS
    cuts = [-np.inf, *np.unique(np.nanquantile(numbers, shares, method="higher")).tolist(), np.inf]
    bands = list(pairwise(cuts))
    low, high = weakest = max(bands, key=weakness)
    wider = (each for each in combinations(cuts, 2) if each[0] <= low and high <= each[1])
    bands[bands.index(weakest)] = max(
        [weakest, *(each for each in wider if np.isfinite(each).any())], key=weakness
    )
    for band in bands:
        limits = [
            f"{quoted(field)}{sign}{label_text(cut)}"
            for sign, cut in zip((">=", "<"), band, strict=True)
            if np.isfinite(cut)
        ]
        yield " and ".join(limits), between(band)
