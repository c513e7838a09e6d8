"""The ways in which a selection falls into parts: by label, or by a field with few values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePath
from typing import Any

import numpy as np

from workbench.corpus.conditions import all_of, equals
from workbench.corpus.fields import identity, is_missing, label_text
from workbench.corpus.groups import Groups, divided, group_documents
from workbench.corpus.region_values import dividing_regions
from workbench.corpus.selection import Selection
from workbench_data.labels import each_label
from workbench_data.numerals import as_number
from workbench_data.origins import is_origin_field
from workbench_storage import documents
from workbench_storage.revisions import FIELDS

_SAMPLED = 2_000
_MOST_VALUES = 200
_FEW_DOCUMENTS = 60
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Part:
    name: str
    documents: int
    groups: Groups
    places: Sequence[int]
    """Of the groups that make it up. A label's are all the sets that have it."""
    is_in_sets: bool = False

    @property
    def condition(self) -> str | None:
        if self.is_in_sets:
            return all_of(self.groups.where, equals(self.groups.source, self.name))
        return self.groups.condition(self.places[0])


@dataclass(frozen=True)
class Division:
    selection: Selection
    """For a field of regions, its rows are those, and its parts count them."""
    field: str
    parts: Sequence[Part]
    """Numbers are in their order, and names have the largest part first."""
    rest: Part | None
    """The documents that have no value."""

    @property
    def unit(self) -> str:
        return "passages" if self.selection.divisions else "documents"

    @property
    def has_sets(self) -> bool:
        return any(part.is_in_sets for part in self.parts)


def divide(selection: Selection, field: str) -> Division:
    selection = divided(selection, field)
    groups = group_documents(selection, field)
    sizes = np.bincount(groups.of_document).tolist()
    places: defaultdict[str, list[int]] = defaultdict(list)
    in_sets: set[str] = set()
    rest = None
    for place, value in enumerate(groups.values):
        names = each_label(label_text(value))
        if not names:
            rest = Part(f"(no {field})", sizes[place], groups, [place])
        elif names != (label_text(value),):
            in_sets.update(names)
        for name in names:
            places[name].append(place)
    parts = [
        Part(
            PurePath(name).name if field == "source" else name,
            sum(sizes[place] for place in own),
            groups,
            own,
            name in in_sets,
        )
        for name, own in places.items()
    ]
    is_ordered = all(as_number(name) is not None for name in places)
    parts.sort(key=lambda part: identity(part.name) if is_ordered else (-part.documents,))
    return Division(selection, field, parts, rest)


def main_division(selection: Selection) -> Division | None:
    """By label, or else by the first field in which the documents differ, or their regions."""
    regions = (name for name, _ in dividing_regions(selection))
    fields = chain(["label"], dividing_fields(selection), regions)
    divisions = (divide(selection, field) for field in fields)
    return next((division for division in divisions if len(division.parts) > 1), None)


def dividing_fields(selection: Selection) -> Iterator[str]:
    """Those that sort documents into kinds, unlike an id or a price. Names precede numbers."""
    yield from own_dividing_fields(selection)
    others = [field for field in ("split", "source") if field not in sampled_fields(selection)]
    for field, column in selection.fields(others).items():
        if 1 < len(column.present) <= _MOST_VALUES:
            yield field


def own_dividing_fields(selection: Selection) -> Iterator[str]:
    """Those of the corpus's own, which are judged by a sample."""
    sampled = sampled_fields(selection)

    def rank(field: str) -> tuple[bool, bool]:
        return field != "title", all(as_number(value) is not None for value in sampled[field])

    for field in sorted(sampled, key=rank):
        seen = sampled[field]
        names_each = field == "title" and len(selection) <= _FEW_DOCUMENTS
        repeats = len(seen) <= min(seen.total() / 2, _MOST_VALUES)
        is_short = all(len(str(value)) <= _LONGEST_NAME for value in seen)
        if len(seen) > 1 and (names_each or (repeats and is_short)):
            yield field


def sampled_fields(selection: Selection) -> Mapping[str, Counter[Any]]:
    """The values of the corpus's own fields, in documents spread evenly through it."""

    def count() -> dict[str, Counter[Any]]:
        seen: dict[str, Counter[Any]] = {
            name: Counter() for name in selection.corpus.fields if not is_origin_field(name)
        }
        ids = selection.document_ids[:: len(selection) // _SAMPLED + 1]
        for batch in documents.read_other_fields(selection.store, selection.corpus, ids):
            for _, name, value in batch:
                if name in seen and not is_missing(value):
                    seen[name][value] += 1
        return {name: values for name, values in seen.items() if values}

    return selection.cached("sampled fields", count, FIELDS) if selection.corpus.fields else {}
