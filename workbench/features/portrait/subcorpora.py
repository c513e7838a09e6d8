"""The subcorpora that a user may want, so that choosing one takes no condition."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from workbench.corpus.conditions import all_of
from workbench.corpus.fields import label_text
from workbench.corpus.region_values import dividing_regions
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.portrait.parts import divide, dividing_fields
from workbench.features.portrait.timeline import timeline

_MOST_FIELDS, _MOST_PARTS, _PERIODS = 8, 1_000, 30


class Subcorpus(NamedTuple):
    field: str
    value: str
    documents: int
    condition: str | None


def subcorpora(study: Study, corpus: str, where: str | None) -> list[Subcorpus]:
    """The whole corpus and its parts. A subcorpus's own parts come first, to narrow it further."""
    whole = study.select(corpus)
    chosen = study.select(corpus, where)
    within = (
        [each._replace(field=f"and {each.field}") for each in _parts(study, chosen)]
        if where
        else []
    )
    return [Subcorpus("all", "the whole corpus", len(whole), None), *within, *_parts(study, whole)]


def _parts(study: Study, selection: Selection) -> Iterator[Subcorpus]:
    def of_field(field: str) -> Iterator[Subcorpus]:
        study.progress(f"Reading {field}", 0, None)
        division = divide(selection, field)
        for part in filter(None, [*division.parts[:_MOST_PARTS], division.rest]):
            yield Subcorpus(field, part.name, part.documents, part.condition)

    found = [*of_field("label"), *_periods(selection)]
    for field in islice(dividing_fields(selection), _MOST_FIELDS):
        found += of_field(field)
    yield from (each for each in found if 0 < each.documents < len(selection))
    yield from _regions(selection)
    yield from (each for each in _halves(selection) if 0 < each.documents < len(selection))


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
