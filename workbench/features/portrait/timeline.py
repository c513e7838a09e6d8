"""How many documents there are in each period, with the empty periods kept."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from workbench.corpus.conditions import all_of
from workbench.corpus.fields import Column, is_missing
from workbench.corpus.groups import DATE_LENGTHS
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Bools, Ints


class _Unit(NamedTuple):
    name: str
    number: Callable[[str], int]
    """From an ISO date to a count of these units; `spelt` goes back."""
    spelt: Callable[[int], str]
    steps: Sequence[int]


_UNITS = (
    _Unit(
        "day",
        lambda day: date.fromisoformat(day).toordinal(),
        lambda number: date.fromordinal(number).isoformat(),
        (1, 2, 7),
    ),
    _Unit(
        "month",
        lambda day: 12 * int(day[:4]) + int(day[5:7]) - 1,
        lambda number: f"{number // 12:04}-{number % 12 + 1:02}",
        (1, 3),
    ),
    _Unit(
        "year",
        lambda day: int(day[:4]),
        lambda number: f"{number:04}",
        (1, 2, 5, 10, 25, 50, 100, 1000),
    ),
)


class Period(NamedTuple):
    first: str
    last: str
    documents: int
    condition: str | None

    @property
    def name(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"


@dataclass(frozen=True)
class Timeline:
    field: str
    unit: str
    """Such as "month" or "10 years"."""
    periods: Sequence[Period]
    undated: int


def timeline(selection: Selection, most: int, among: Bools | None = None) -> Timeline | None:
    """In the shortest periods of which `most` reach from the first date to the last.

    `among` keeps to some of the selection's documents.
    """
    field, column = _dates(selection)
    if among is not None:
        column = column.take(np.flatnonzero(among))
    counts = {day: count for day, count in column.counts().items() if day}
    if not counts:
        return None
    # A date that is only a year has no month to be counted in.
    shortest = min(map(len, counts))
    unit, step = next(
        (unit, step)
        for unit in _UNITS
        if DATE_LENGTHS[unit.name] <= shortest
        for step in unit.steps
        if unit.number(max(counts)) // step - unit.number(min(counts)) // step < most
    )
    numbers = np.array([unit.number(day) for day in counts])
    low, high = int(numbers.min()), int(numbers.max())
    sizes = np.bincount(numbers // step - low // step, list(counts.values())).astype(int)
    periods = []
    for place, size in enumerate(sizes.tolist(), low // step):
        first, last = map(unit.spelt, (max(place * step, low), min((place + 1) * step - 1, high)))
        within = f"{field}={first}" if first == last else f"{field}>={first} and {field}<={last}"
        periods.append(Period(first, last, size, all_of(selection.where, within)))
    name = unit.name if step == 1 else f"{step} {unit.name}s"
    return Timeline(field, name, periods, len(column) - int(sizes.sum()))


def period_of_each(selection: Selection, dates: Timeline) -> Ints:
    """For each document that the timeline counted, the place of its period; -1 without a date."""
    column, firsts = _dates(selection)[1], [period.first for period in dates.periods]
    places = [bisect_right(firsts, day) - 1 if day else -1 for day in column.values]
    return np.asarray(np.array(places)[column.codes])


def _dates(selection: Selection) -> tuple[str, Column]:
    """A field of years stands in where there are no dates."""
    days = selection.days()
    if not days.present and "year" in selection.field_names:
        years = selection.field("year")
        if all(str(year).isdecimal() and len(str(year)) == 4 for year in years.present):
            return "year", years.map(lambda year: None if is_missing(year) else str(year))
    return "date", days
