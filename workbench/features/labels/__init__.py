"""Marks, notes and corrected labels."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.labels.notes import mark, note, notes, relabel

FEATURES: dict[FeatureFunction, Task] = {
    mark: Task("mark"),
    note: Task("note"),
    relabel: Task("label"),
    notes: Task("notes", is_quick=True),
}
