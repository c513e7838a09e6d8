"""How a selection's text is shared among the values of its regions' fields."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.corpus.fields import Column
from workbench.corpus.groups import Groups, group_documents
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints

_MOST_TELLING = ("speaker", "chapter", "act", "quote")
_MOST_VALUES = 1_000


@dataclass(frozen=True)
class RegionValues:
    """The last of the groups is the text that has no value, if there is any."""

    selection: Selection
    """With a row for each region."""
    groups: Groups

    @classmethod
    def of(cls, selection: Selection, field: str) -> Self:
        selection = selection.divided_by([field])
        return cls(selection, group_documents(selection, field))

    @property
    def tokens(self) -> Ints:
        return self.groups.total(np.diff(self.selection.document_bounds))

    @property
    def passages(self) -> Ints:
        return np.bincount(self.groups.of_document)

    @property
    def documents(self) -> Ints:
        return self.groups.documents(self.selection.document_ids)

    @property
    def are_numbers(self) -> bool:
        return Column.of(self.groups.values).holds_quantities

    @property
    def present(self) -> list[int]:
        """The groups that have a value, the longest first."""
        order = np.argsort(-self.tokens, kind="stable").tolist()
        return [group for group in order if self.groups.values[group] is not None]


def dividing_regions(selection: Selection) -> Iterator[tuple[str, RegionValues]]:
    """The fields of regions that sort this text into kinds, the most telling first."""
    names = selection.region_fields
    for name in dict.fromkeys([*filter(names.__contains__, _MOST_TELLING), *names]):
        values = RegionValues.of(selection, name)
        if 1 < len(values.present) <= _MOST_VALUES:
            yield name, values
