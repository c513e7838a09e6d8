"""A selection's documents in order of time, or of any other field."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.conditions import all_of, quoted
from workbench.corpus.fields import Column
from workbench.corpus.groups import DATE_LENGTHS, Groups, group_documents
from workbench.corpus.selection import Selection
from workbench.results.keys import Key
from workbench.results.result import Action
from workbench.results.rows import Row
from workbench_analysis.arrays import Bools, Ints
from workbench_data.errors import WorkbenchError
from workbench_data.numerals import as_float

_ENOUGH_PERIODS = 4
_MANY_PERIODS = 30
_MOST_PERIODS = 500_000
_SMOOTHING_STEPS = (0, 1, 3, 5, 10)
_USUAL_SMOOTHING = 3
_DAYS_IN_A_YEAR = 365.2425


@dataclass(frozen=True)
class Axis:
    """Periods in rising order."""

    unit: str
    values: Sequence[Any]
    positions: Ints
    """Counted in the steps that smoothing reaches over, so that gaps keep their width."""
    x: Sequence[float]
    names: Sequence[str] = ()
    """For periods that are not numbers."""


@dataclass(frozen=True)
class Tallies:
    """The hits of some queries in each period."""

    axis: Axis
    queries: Sequence[str]
    hits: Ints
    tokens: Ints
    """Each has a row for each query: one that asks for a tag searches only tagged text."""
    explain: Callable[[Row, int], None]
    """Attaches what lies behind it to a query's row for a period."""
    notices: Sequence[str] = ()


@dataclass(frozen=True)
class Periods:
    axis: Axis
    condition: Callable[[int], str | None]
    """The `--where` that picks a period."""
    of_document: Ints
    """A document that has no period has the number after the last."""

    def total(self, amounts: Ints | Bools) -> Ints:
        count = len(self.axis.values)
        return np.bincount(self.of_document, amounts, count)[:count].astype(np.int64)

    @property
    def left_out(self) -> int:
        return int((self.of_document == len(self.axis.values)).sum())


def usual_reach(periods: int) -> int:
    """Over how many periods to each side a line is smoothed."""
    return _USUAL_SMOOTHING if periods >= _MANY_PERIODS else 0


def smoothing_actions(call: Call, reach: int) -> list[Action]:
    more = next((step for step in _SMOOTHING_STEPS if step > reach), reach)
    less = max((step for step in _SMOOTHING_STEPS if step < reach), default=0)
    return [
        Action(Key.MORE, "more smoothing", call.changed(smoothing=more), "replace"),
        Action(Key.LESS, "less", call.changed(smoothing=less), "replace"),
        Action(Key.BY, "by another field", call, "form"),
    ]


def time_unit(selection: Selection) -> str | None:
    """The coarsest part of the date that tells the documents apart, if they have dates."""
    if "year" in selection.field_names and len(selection.field("year").present) > 1:
        return "year"
    dates = selection.days().present
    if not dates:
        return None
    counts = {unit: len({day[:length] for day in dates}) for unit, length in DATE_LENGTHS.items()}
    return max(counts, key=lambda unit: min(counts[unit], _ENOUGH_PERIODS))


def find_periods(selection: Selection, by: str | None, step: int = 1) -> Periods:
    """With `step`, so many years, or whole numbers of any field, make one period."""
    if not by:
        if not (unit := time_unit(selection)):
            raise WorkbenchError(
                f"{selection.corpus.name} has no dates.",
                "Name an ordered field with --by; `--by document` is the order of loading.",
            )
        by = unit if step == 1 else "year"
    groups = group_documents(selection, by)
    values = [value for value in groups.values if value is not None]
    if not values:
        raise WorkbenchError(f"No document here has a {by}.", "`fields` shows what they have.")
    if step > 1:
        return _pooled(selection, groups, values, step)
    if len(values) > _MOST_PERIODS:
        raise WorkbenchError(
            f"{by} has {len(values):,} values, and a trend may have {_MOST_PERIODS:,} periods.",
            "Pool whole numbers with --step, or count hits by it with `spread`.",
        )
    return Periods(_axis(groups, values), groups.condition, groups.of_document)


def _axis(groups: Groups, values: list[Any]) -> Axis:
    unit = groups.field
    if groups.source == "date" and unit != "year":
        days = [date.fromisoformat(f"{value}-01-01"[:10]) for value in values]
        steps = [12 * d.year + d.month if unit == "month" else d.toordinal() for d in days]
        x = [1 + day.toordinal() / _DAYS_IN_A_YEAR for day in days]
        if x[-1] - x[0] >= _ENOUGH_PERIODS:
            return Axis(unit, values, np.array(steps), x)
        return Axis(unit, values, np.array(steps), range(len(values)), values)
    if whole := _whole_numbers(values):
        return Axis(unit, values, np.array(whole), whole)
    places = np.arange(len(values))
    if Column.of(values).holds_quantities:
        return Axis(unit, values, places, list(map(as_float, values)))
    return Axis(unit, values, places, places.tolist(), list(map(str, values)))


def _whole_numbers(values: list[Any]) -> list[int]:
    """The values as integers; none, unless all of them are."""
    column = Column.of(values)
    if column.holds_quantities and not (column.numbers % 1).any():
        return list(map(int, column.numbers))
    return []


def _pooled(selection: Selection, groups: Groups, values: list[Any], step: int) -> Periods:
    if not (whole := _whole_numbers(values)):
        raise WorkbenchError(
            f"--step pools whole numbers, and {groups.field} has other values.", "Try --by year."
        )
    positions, pools = np.unique(np.array(whole) // step, return_inverse=True)
    firsts = (positions * step).tolist()
    spans = [(first, first + step - 1) for first in firsts]
    if groups.source == "date":
        bounds = [(f"{first:04}", f"{min(last, 9999):04}") for first, last in spans]
    else:
        bounds = [(str(first), str(last)) for first, last in spans]
    field = quoted(groups.source)
    spanned = [all_of(selection.where, f"{field}>={low} and {field}<={top}") for low, top in bounds]
    return Periods(
        Axis(groups.field, [f"{first} to {last}" for first, last in spans], positions, firsts),
        spanned.__getitem__,
        np.append(pools, len(positions))[groups.of_document],
    )
