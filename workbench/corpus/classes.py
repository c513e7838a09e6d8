"""A field's values as classes, of which a document may have one, several or none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.corpus.conditions import equals
from workbench.corpus.fields import identity, label_text
from workbench.corpus.groups import Groups, group_documents
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Bools
from workbench_data.labels import each_label


@dataclass(frozen=True)
class Classes:
    names: Sequence[str]
    """Numbers by size, and then text."""
    groups: Groups
    """The documents by their whole value, such as a set."""
    groups_with: dict[str, list[int]]
    """For each class, the groups that have it."""
    are_several: bool
    """Whether any document has more than one."""

    @classmethod
    def of(cls, selection: Selection, field: str) -> Self:
        groups = replace(group_documents(selection, field), where=None)
        labels = [each_label(label_text(value)) for value in groups.values]
        spelt: dict[object, str] = {}
        groups_with: dict[str, list[int]] = {}
        for group, own in enumerate(labels):
            for label in own:
                groups_with.setdefault(spelt.setdefault(identity(label), label), []).append(group)
        are_several = any(len(own) > 1 for own in labels)
        return cls(sorted(groups_with, key=identity), groups, groups_with, are_several)

    @property
    def is_labelled(self) -> Bools:
        """For each document."""
        has_value = np.array([value is not None for value in self.groups.values])
        return np.asarray(has_value[self.groups.of_document])

    def find(self, label: str) -> str | None:
        """The class that this is a spelling of."""
        return next((name for name in self.names if identity(name) == identity(label)), None)

    def has(self, name: str) -> Bools:
        """For each document."""
        return np.isin(self.groups.of_document, self.groups_with.get(name, []))

    def condition(self, name: str) -> str | None:
        """The `--where` that picks the documents that have a class."""
        if self.are_several or name not in self.groups_with:
            return equals(self.groups.source, name)
        return self.groups.condition(self.groups_with[name][0])

    def exact_condition(self, value: str) -> str | None:
        """The one that picks those with a value, perhaps a set, and no other class."""
        return self.groups.condition(list(map(identity, self.groups.values)).index(identity(value)))
