"""A selection's rows in groups, by the value of one field or of several."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from workbench.corpus.comparisons import MONTH
from workbench.corpus.conditions import all_of, equals
from workbench.corpus.fields import Column, identity, label_text
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Bools, Ints, distinct
from workbench_analysis.counts.ngrams import distinct_grams
from workbench_data.labels import exactly, labels_in
from workbench_data.numerals import as_number, is_code
from workbench_data.progress import Progress, reported, silent
from workbench_storage.revisions import Reads

_TELLING_FIELDS = ("label", "date", "title", "source")
_TITLES_FIRST = ("title", "label", "date", "source")
DATE_LENGTHS = {"year": 4, "month": 7, "day": 10}
"""How many characters of an ISO date name its year, month and day."""
_JOINT = " · "
_PERIOD_LENGTHS = (*DATE_LENGTHS.values(), 13, 16)


@dataclass(frozen=True)
class Groups:
    """In the order of their values: numbers by size, then text, then None."""

    field: str
    source: str
    """The field that the values came from: `date`, for a year, month or day."""
    values: Sequence[Any]
    of_document: Ints
    where: str | None = None
    """What picked the documents."""

    @classmethod
    def of(
        cls,
        column: Column,
        field: str,
        source: str,
        where: str | None = None,
        progress: Progress = silent,
    ) -> Self:
        if source != "date":
            column = column.ordered(identity, progress)
        else:
            length = DATE_LENGTHS.get(field)
            column = column.map(lambda date: date and date[:length])
            column = column.ordered(lambda date: (not date, date or ""), progress)
        return cls(field, source, column.values, column.codes, where)

    def total(self, amounts: Ints | Bools) -> Ints:
        """The sum for each group of an amount that each document has."""
        return np.bincount(self.of_document, amounts, len(self.values)).astype(np.int64)

    def documents(self, document_ids: Ints, counted: Bools | slice = slice(None)) -> Ints:
        """How many different documents each group has among some of the rows."""
        size = len(self.values)
        pairs = distinct((document_ids * size + self.of_document)[counted])
        return np.bincount(pairs % size, minlength=size)

    def condition(self, group: int) -> str | None:
        """The `--where` that picks a group."""
        value = self.values[group]
        if label_text(value) in self._in_sets:
            return all_of(self.where, equals(self.source, exactly(label_text(value) or "")))
        may_be_period = (label_text(value) or "")[:4].isdecimal()
        others = self._finer.get(label_text(value), []) if may_be_period else []
        if not is_code(value) and self.source != "date":
            others = others + self._codes.get(as_number(value), [])
        exclusions = (f"not {equals(self.source, other)}" for other in others)
        return all_of(self.where, equals(self.source, label_text(value)), *exclusions)

    @cached_property
    def _in_sets(self) -> set[str]:
        """In a condition a label stands for every set that has it, each of which is a group."""
        return {label for value in self.values for label in labels_in(value) or ()}

    @cached_property
    def _finer(self) -> dict[str | None, list[str]]:
        """In a condition 2014 stands for the whole year, so a group 2014-03 is taken out of it."""
        dates = [value for value in self.values if isinstance(value, str) and MONTH.match(value)]
        texts = set(map(label_text, self.values)) if dates else set()
        finer: defaultdict[str | None, list[str]] = defaultdict(list)
        for date in dates:
            for length in _PERIOD_LENGTHS:
                if length < len(date) and date[:length] in texts:
                    finer[date[:length]].append(date)
        return finer

    @cached_property
    def _codes(self) -> dict[float | None, list[str]]:
        """Likewise 7 stands for 007, which has a group of its own."""
        codes: defaultdict[float | None, list[str]] = defaultdict(list)
        for value in filter(is_code, self.values):
            if (number := as_number(value)) is not None:
                codes[number].append(value)
        return codes


@dataclass(frozen=True)
class CrossedGroups(Groups):
    """One for each combination of several fields' values that occurs."""

    parts: Sequence[Groups] = ()
    places: Sequence[Sequence[int]] = ()
    """For each group, which it is of each part's."""

    @classmethod
    def crossing(
        cls, parts: Sequence[Groups], where: str | None, progress: Progress = silent
    ) -> Self:
        found, of_document = distinct_grams(np.column_stack([part.of_document for part in parts]))
        parts, places = [replace(part, where=None) for part in parts], found.tolist()
        values = [
            _JOINT.join(label_text(p.values[at]) or "-" for p, at in zip(parts, own, strict=True))
            for own in reported(places, "Naming groups", progress)
        ]
        name = ",".join(part.field for part in parts)
        return cls(name, name, values, of_document, where, parts, places)

    def value_in(self, part: int, group: int) -> Any:
        return self.parts[part].values[self.places[group][part]]

    def condition(self, group: int) -> str | None:
        each = zip(self.parts, self.places[group], strict=True)
        return all_of(self.where, *(part.condition(place) for part, place in each))


def names_listed(listed: str, is_name: Callable[[str], bool]) -> list[str]:
    """One name, which may have a comma in it, or several with commas between."""
    if is_name(listed):
        return [listed]
    return [name.strip() for name in listed.split(",") if name.strip()] or [listed]


def fields_in(selection: Selection, by: str | None) -> list[str]:
    """Those that `--by` names."""
    return names_listed(by, selection.has_field) if by else []


def divided(selection: Selection, by: str | None) -> Selection:
    """Ready to be grouped by these fields, of which some may be of regions."""
    return selection.divided_by(fields_in(selection, by))


def group_documents(
    selection: Selection, field: str | None = None, *, titles_first: bool = False
) -> Groups:
    """By any field, or the `year`, `month` or `day` of the date; by default the most telling."""
    if len(names := fields_in(selection, field)) > 1:
        parts = [group_documents(selection, name) for name in names]
        return CrossedGroups.crossing(parts, selection.where, selection.progress)
    preferred = _TITLES_FIRST if titles_first else _TELLING_FIELDS
    name = names[0] if names else natural_field(selection, preferred) or "document"
    source = "date" if name in DATE_LENGTHS and name not in selection.field_names else name

    def group() -> Groups:
        column = selection.field(name) if source == name else selection.days()
        return Groups.of(column, name, source, selection.where, selection.progress)

    return selection.cached(("groups", name, source), group, Reads(fields=(source,)))


def natural_field(selection: Selection, preferred: Sequence[str]) -> str | None:
    """The first of these fields in which the documents differ; a date counts by its year."""
    for field in preferred:
        if field in selection.field_names:
            column = selection.days() if field == "date" else selection.field(field)
            if len(column.values) > 1:
                return "year" if field == "date" else field
    return None
