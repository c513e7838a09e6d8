"""Marks, notes and corrected labels."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.labels.agreement import agreement
from workbench.features.labels.applying import apply
from workbench.features.labels.coded_lines import codes
from workbench.features.labels.coding import code
from workbench.features.labels.labelling import label
from workbench.features.labels.notes import mark, note, notes, relabel
from workbench.features.labels.rules import set_field
from workbench.features.labels.undoing import changes, undo

FEATURES: dict[FeatureFunction, Task] = {
    label: Task("label", words="annotate active learning tag code categorise prodigy"),
    mark: Task("mark", words="flag star bookmark"),
    note: Task("note", words="comment"),
    relabel: Task("relabel", words="annotate fix correct"),
    notes: Task("notes", words="annotations", is_quick=True),
    code: Task("coded", words="concordance-lines drop thin categorise senses annotate-lines"),
    codes: Task("codes", words="coded-lines schemes coding", is_quick=True),
    set_field: Task("set", words="bulk batch label-all rule weak-supervision assign tag"),
    apply: Task("applied", words="predictions classify-corpus score inference write-back"),
    agreement: Task("agreement", words="inter-annotator inter-rater reliability iaa coders"),
    undo: Task("undone", words="revert restore back"),
    changes: Task("changes", words="log history audit provenance", is_quick=True),
}
