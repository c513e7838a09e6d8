"""Marks, notes and corrected labels."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.labels.notes import mark, note, notes, relabel

FEATURES: dict[FeatureFunction, Task] = {
    mark: Task("mark", words="flag star bookmark"),
    note: Task("note", words="comment"),
    relabel: Task("label", words="annotate fix correct"),
    notes: Task("notes", words="annotations", is_quick=True),
}
