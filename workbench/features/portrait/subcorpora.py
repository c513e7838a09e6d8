"""The subcorpora that a user may want, so that choosing one takes no condition."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from workbench.corpus.conditions import all_of
from workbench.corpus.fields import label_text
from workbench.corpus.region_values import dividing_regions
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.portrait.parts import divide, dividing_fields, own_dividing_fields
from workbench.features.portrait.timeline import timeline

_MOST_FIELDS, _MOST_PARTS, _PERIODS = 8, 1_000, 30


class Subcorpus(NamedTuple):
    field: str
    value: str
    documents: int
    condition: str | None


class Subcorpora(NamedTuple):
    choices: list[Subcorpus]
    in_full: Callable[[], list[Subcorpus]] | None = None
    """For a large corpus, of which the choices are only by label."""


def subcorpora(study: Study, corpus: str, where: str | None) -> Subcorpora:
    """The whole corpus and its parts. A subcorpus's own parts come first, to narrow it further."""
    whole = study.select(corpus)
    chosen = study.select(corpus, where)

    def listed(parts: Callable[[Selection], Iterable[Subcorpus]]) -> list[Subcorpus]:
        within = [p._replace(field=f"and {p.field}") for p in parts(chosen)] if where else []
        return [Subcorpus("all", "the whole corpus", len(whole), None), *within, *parts(whole)]

    if whole.corpus.is_slow_to_read:
        return Subcorpora(listed(partial(_of_field, field="label")), partial(listed, _parts))
    return Subcorpora(listed(_parts))


def _parts(selection: Selection) -> Iterator[Subcorpus]:
    by_own = list(islice(own_dividing_fields(selection), _MOST_FIELDS))
    selection.whole.fields([*by_own, "date", "split", "source", "words"], by_day=True)  # One pass.
    yield from _of_field(selection, "label")
    yield from _proper(selection, _periods(selection))
    for field in islice(dividing_fields(selection), _MOST_FIELDS):
        yield from _of_field(selection, field)
    yield from _regions(selection)
    yield from _proper(selection, _halves(selection))


def _of_field(selection: Selection, field: str) -> Iterator[Subcorpus]:
    selection.progress(f"Reading {field}", 0, None)
    division = divide(selection, field)
    parts = filter(None, [*division.parts[:_MOST_PARTS], division.rest])
    return _proper(selection, (Subcorpus(field, p.name, p.documents, p.condition) for p in parts))


def _proper(selection: Selection, parts: Iterable[Subcorpus]) -> Iterator[Subcorpus]:
    return (each for each in parts if 0 < each.documents < len(selection))


def _regions(selection: Selection) -> Iterator[Subcorpus]:
    """Numbers are in their order, and names have the most text first."""
    for field, values in islice(dividing_regions(selection), _MOST_FIELDS):
        names, holders = list(map(label_text, values.groups.values)), values.documents.tolist()
        for at in sorted(values.present) if values.are_numbers else values.present:
            yield Subcorpus(field, names[at] or "", holders[at], values.groups.condition(at))


def _periods(selection: Selection) -> Iterator[Subcorpus]:
    if dates := timeline(selection, _PERIODS):
        for period in dates.periods:
            yield Subcorpus(dates.field, period.name, period.documents, period.condition)


def _halves(selection: Selection) -> Iterator[Subcorpus]:
    """By length, which every corpus has."""
    column = selection.field("words")
    lengths = column.numbers[column.codes]
    middle = int(np.median(lengths))
    short = int(np.count_nonzero(lengths <= middle))
    for name, count, sign in (("up to", short, "<="), ("over", len(selection) - short, ">")):
        condition = all_of(selection.where, f"words{sign}{middle}")
        yield Subcorpus("length", f"{name} {middle:,} words", count, condition)
