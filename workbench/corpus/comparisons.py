"""The tests at the leaves of a condition, each of one field's value."""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from workbench.corpus.fields import Column, Value, identity, is_missing
from workbench_analysis.arrays import Ints
from workbench_data.errors import WorkbenchError
from workbench_data.labels import labels_in
from workbench_data.numerals import Number, as_number, has_closing_zero, is_ambiguous, is_code
from workbench_data.origins import is_origin_field, origin_in
from workbench_data.progress import Progress, reported, silent

NO, UNDECIDED, YES = range(3)
"""Verdicts, in an order that makes `and` their least and `or` their greatest."""

SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MONTH = re.compile(r"\d{4}-\d\d")
_YEAR = re.compile(r"\d{4}")
_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d(:\d\d){0,2})?)?)?")
_PAIR = re.compile(r"\d+,(0|[1-9]\d*)")
_TRUTHS = {"true": 1, "false": 0}


@dataclass(frozen=True)
class FieldTest(ABC):
    field: str

    @abstractmethod
    def verdict(self, value: Value) -> int: ...

    def verdicts(self, column: Column, progress: Progress = silent) -> Ints:
        """One for each of the column's distinct values."""
        values = reported(column.values, f"Comparing {self.field}", progress)
        return np.fromiter(map(self.verdict, values), np.int8, len(column.values))


@dataclass(frozen=True)
class IsKind(FieldTest):
    """`price is number` or `price is text`. A missing value is neither."""

    wants_number: bool

    def verdict(self, value: Value) -> int:
        is_number = as_number(value) is not None
        return YES if is_number == self.wants_number and not is_missing(value) else NO


@dataclass(frozen=True)
class Relation(FieldTest):
    """A number never equals a text, and which of the two is less is UNDECIDED."""

    sign: str
    wanted: str

    def __post_init__(self) -> None:
        field, wanted = self.field, self.wanted
        if field == "date" and wanted and not self._period:
            raise WorkbenchError(f"{wanted!r} is not a date.", "Write 2014, 2014-03 or 2014-03-09.")
        if field in ("words", "document") and self.number is None:
            raise WorkbenchError(
                f"{wanted!r} is not a number.", f"Write, for example, {field}>=200."
            )

    @cached_property
    def number(self) -> Number | None:
        return as_number(self.wanted)

    @cached_property
    def _period(self) -> str | None:
        return self.wanted.replace(" ", "T") if _ISO_DATE.fullmatch(self.wanted) else None

    def verdict(self, value: Value) -> int:
        sign, period = self.sign, self._period
        if is_missing(value):
            holds = sign == ("!=" if self.wanted else "=")
        elif period and (self.field == "date" or self._is_date(value)):
            # A year or month stands for the whole of it.
            holds = SIGNS[sign](str(value)[: len(period)].replace(" ", "T"), period)
        elif sign in ("=", "!="):
            holds = self._equals(value) == (sign == "=")
        elif several := labels_in(value):
            return max(map(self.verdict, several))
        elif ((number := as_number(value)) is None) != (self.number is None):
            return UNDECIDED
        elif number is None:
            holds = SIGNS[sign](str(value), self.wanted)
        else:
            holds = SIGNS[sign](number, self.number)
        return YES if holds else NO

    def verdicts(self, column: Column, progress: Progress = silent) -> Ints:
        if self._asks_for_plain_text:
            # Among millions of ids, only the text itself and lists that may hold it need a look.
            verdicts = np.full(len(column.values), NO if self.sign == "=" else YES, np.int8)
            for at in [*column.places_of(self.wanted), *column.lists]:
                verdicts[at] = self.verdict(column.values[at])
            return verdicts
        if self.number is None or self.field == "date":
            return super().verdicts(column, progress)
        # Rounding keeps numbers in order, so floats settle all but those that come out equal.
        numbers, wanted = column.numbers_with(progress), float(self.number)
        verdicts = np.where(SIGNS[self.sign](numbers, wanted), YES, NO).astype(np.int8)
        unsettled = np.flatnonzero(np.isnan(numbers) | (numbers == wanted))
        each = partial(reported, stage=f"Comparing {self.field}", progress=progress)
        values = [_settled(column.values[at], numbers[at]) for at in each(unsettled.tolist())]
        is_equality = self.sign in ("=", "!=") and not self._period
        judge = self._judge_among(each(values)) if is_equality else self.verdict
        verdicts[unsettled] = list(map(judge, each(values)))
        return verdicts

    @property
    def _asks_for_plain_text(self) -> bool:
        wanted = self.wanted
        is_special = self._period or wanted.lower() in _TRUTHS or labels_in(wanted) is not None
        is_text = bool(wanted) and self.number is None and not is_special
        return is_text and self.sign in ("=", "!=") and not is_origin_field(self.field)

    def _judge_among(self, values: Iterable[Value]) -> Callable[[Value], int]:
        """Where a column has both 1.1 and 1.10 each is itself. Elsewhere 12.50 is 12.5."""
        equal = [v for v in values if as_number(v) == self.number]
        if len({has_closing_zero(value) for value in equal}) > 1:
            is_wanted = {v: has_closing_zero(v) == has_closing_zero(self.wanted) for v in equal}
            otherwise = NO if self.sign == "=" else YES
            return lambda value: self.verdict(value) if is_wanted.get(value, True) else otherwise
        plain = replace(self, wanted=str(self.number)) if has_closing_zero(self.wanted) else self
        return plain.verdict

    def _is_date(self, value: Value) -> bool:
        """Four digits are a year only beside a month. Beside a number they are a number."""
        text = str(value)
        return bool(MONTH.match(text) or (self.number is None and _YEAR.fullmatch(text)))

    def _equals(self, value: Value) -> bool:
        wanted = self.wanted
        if value == wanted:
            return True
        if is_origin_field(self.field):  # `model` stands for every model.
            return origin_in(value).giver == wanted
        if (these := labels_in(wanted)) is not None:
            return set(map(identity, labels_in(value) or [value])) == set(map(identity, these))
        if several := labels_in(value):
            return any(map(self._equals, several))
        if self.number is None or is_code(wanted):
            return value == _TRUTHS.get(wanted.lower())
        # The id 007 is not the id 7. And 2,0 may be a list, so 2.0 asks for it and 2 does not.
        if is_code(value) and (
            self.field == "key" or (_PAIR.fullmatch(str(value)) and "." not in wanted)
        ):
            return False
        return as_number(value) == self.number


def _settled(value: Value, number: float) -> Value:
    """1,200 as the number that its column shows it to be."""
    return int(number) if is_ambiguous(value) and not np.isnan(number) else value
