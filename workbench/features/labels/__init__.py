"""Marks, notes and corrected labels."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.labels.notes import mark, note, notes, relabel
from workbench.features.labels.undoing import changes, undo

FEATURES: dict[FeatureFunction, Task] = {
    mark: Task("mark", words="flag star bookmark"),
    note: Task("note", words="comment"),
    relabel: Task("relabel", words="annotate fix correct"),
    notes: Task("notes", words="annotations", is_quick=True),
    undo: Task("undone", words="revert restore back"),
    changes: Task("changes", words="log history audit provenance", is_quick=True),
}
