"""A field as a column: its distinct values, and which of them each document has."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count
from typing import Any, Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_data.labels import joined_labels, labels_in
from workbench_data.numerals import (
    COMMA_NUMBER,
    EXACT_DIGITS,
    Number,
    as_float,
    as_number,
    in_thousands,
    is_ambiguous,
    is_code,
)
from workbench_data.progress import Progress, reported, silent

Value = str | int | float | None
_NUMBER, _TEXT, _MISSING = range(3)
_SORTED_AT_A_TIME = 200_000


@dataclass(frozen=True, eq=False)
class Column:
    """Work is done once for each distinct value, and reaches the documents through `codes`."""

    values: list[Any]
    """Each of them is some document's. None stands for no value."""
    codes: Ints
    """For each document, the place of its value."""
    _numbers: list[Floats] = field(default_factory=list, init=False, repr=False)
    """Holds `numbers`, once they are known."""

    @classmethod
    def of(cls, cells: Iterable[Hashable]) -> Self:
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
            values, codes = np.unique(cells, return_inverse=True)
            return cls(values.tolist(), codes)
        places: defaultdict[Hashable, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(places.__getitem__, cells), np.int32)
        return cls(list(places), codes)

    @classmethod
    def of_distinct(cls, numbers: Ints) -> Self:
        column = cls(numbers.tolist(), np.arange(len(numbers), dtype=np.int32))
        column._numbers.append(numbers.astype(float))
        return column

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> Any:
        return self.values[self.codes[row]]

    def __iter__(self) -> Iterator[Any]:
        return map(self.values.__getitem__, self.codes.tolist())

    def take(self, rows: Ints | slice) -> Self:
        codes = self.codes[rows]
        is_kept = np.bincount(codes, minlength=len(self.values)) > 0
        values = list(compress(self.values, is_kept.tolist()))
        return type(self)(values, (np.cumsum(is_kept, dtype=np.int32) - 1)[codes])

    def as_met(self) -> Self:
        """With only the values that some document has, in the order in which they first come."""
        firsts = np.full(len(self.values), len(self))
        np.minimum.at(firsts, self.codes, np.arange(len(self)))
        order = np.argsort(firsts)
        met = order[: np.count_nonzero(firsts < len(self))].tolist()
        places = np.argsort(order).astype(np.int32)
        return type(self)([self.values[at] for at in met], places[self.codes])

    def places_of(self, text: str) -> list[int]:
        """Where a text stands among `values`: once, or nowhere."""
        return [self.values.index(text)] if text in self.values else []

    @cached_property
    def lists(self) -> list[int]:
        """The places of the values that may be lists of labels."""
        each = enumerate(self.values)
        return [at for at, value in each if isinstance(value, str) and value[:1] == "["]

    def map(self, change: Callable[[Any], Hashable]) -> Self:
        changed = self.of(map(change, self.values))
        return type(self)(changed.values, changed.codes[self.codes])

    def blanked(self, rows: Bools) -> Self:
        """With no value in these rows."""
        values = [*self.values, None]
        codes = np.where(rows, values.index(None), self.codes)
        return type(self)(values, codes).take(slice(None))

    def beneath(self, other: Self) -> Self:
        """The other's value in each row where it has one, and else its own."""
        both = self.of([*self.values, *other.values])
        has_value = np.array([value is not None for value in other.values], bool)[other.codes]
        places = np.where(has_value, other.codes + len(self.values), self.codes)
        return both.take(places)

    def counts(self) -> dict[Any, int]:
        """How many documents have each value."""
        return dict(zip(self.values, np.bincount(self.codes).tolist(), strict=True))

    @property
    def present(self) -> list[Any]:
        """The values, without those that stand for none."""
        return [value for value in self.values if not is_missing(value)]

    @property
    def numbers(self) -> Floats:
        """Each of `values` as a float, which may round it; NaN where it is no number."""
        return self.numbers_with(silent)

    def numbers_with(self, progress: Progress) -> Floats:
        if not self._numbers:
            self._numbers.append(self._as_numbers(progress))
        return self._numbers[0]

    def _as_numbers(self, progress: Progress) -> Floats:
        if set(map(type, self.values)) <= {int, float, type(None)}:
            return np.array(self.values, float)
        values = reported(self.values, "Reading numbers", progress)
        numbers = np.fromiter(map(as_float, values), float, len(self.values))
        others = reported(np.flatnonzero(np.isnan(numbers)).tolist(), "Reading numbers", progress)
        unsure = [at for at in others if is_ambiguous(self.values[at])]
        if unsure and self._groups_thousands(numbers):
            numbers[unsure] = [in_thousands(self.values[at]) for at in unsure]
        return numbers

    def _groups_thousands(self, numbers: Floats) -> bool:
        """1,200 is 1200 beside 950 or 12.5, but not beside 4,5 or 0,950."""
        sure = list(map(str, compress(self.values, ~np.isnan(numbers))))
        has_decimal_commas = any(map(COMMA_NUMBER.fullmatch, sure))
        is_padded = any(str(value).startswith("0,") for value in self.values)
        return bool(sure) and not (has_decimal_commas or is_padded)

    @property
    def holds_quantities(self) -> bool:
        """Whether every value that is present is a number, and none is a long id."""
        return bool(np.sum(np.abs(self.numbers) < 10**EXACT_DIGITS) == len(self.present))

    def ordered(self, key: Callable[[Any], Any], progress: Progress = silent) -> Self:
        """With `values` in the order of a key. The first to have a key stands for the rest."""
        keys = list(map(key, reported(self.values, "Sorting values", progress)))
        values: list[Any] = []
        places, last = [0] * len(keys), None
        for place in _in_order(keys, progress):
            if not values or keys[place] != last:
                values.append(None if (value := self.values[place]) == "" else value)
                last = keys[place]
            places[place] = len(values) - 1
        return type(self)(values, np.array(places, np.int32)[self.codes])


def _in_order(keys: list[Any], progress: Progress) -> Iterator[int]:
    """The places of the keys, stably. One sort of millions could not be cancelled."""
    places, runs = range(len(keys)), []
    for start in places[::_SORTED_AT_A_TIME]:
        if start:
            progress("Sorting values", start, 2 * len(keys))
        runs.append(sorted(places[start : start + _SORTED_AT_A_TIME], key=keys.__getitem__))
    for done, place in enumerate(heapq.merge(*runs, key=keys.__getitem__)):
        if done and not done % _SORTED_AT_A_TIME:
            progress("Sorting values", len(keys) + done, 2 * len(keys))
        yield place


def is_missing(value: object) -> bool:
    return value is None or value == "" or value != value  # Only NaN differs from itself.


def identity(value: Value) -> tuple[int, Number, str]:
    """Equal for one value however it is spelt, as 5 and "5.0" are.

    It sorts numbers by size, then text, then what is missing.
    """
    if (number := as_number(value)) is not None:
        return _NUMBER, number, str(value) if is_code(value) else ""
    if several := labels_in(value):
        value = joined_labels(sorted(several))
    return (_MISSING, 0, "") if is_missing(value) else (_TEXT, 0, str(value))


def label_text(value: object) -> str | None:
    """5, 5.0 and "5" are one label."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if is_missing(value) else str(value)
