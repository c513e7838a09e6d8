"""Marks, notes and corrected labels."""

from workbench.commands.tasks import Task

FEATURES = {
    "labelling.label": Task("label", words="annotate active learning tag code categorise prodigy"),
    "notes.mark": Task("mark", words="flag star bookmark"),
    "notes.note": Task("note", words="comment"),
    "notes.relabel": Task("relabel", words="annotate fix correct"),
    "notes.notes": Task("notes", words="annotations", is_quick=True),
    "coding.code": Task(
        "coded", words="concordance-lines drop thin categorise senses annotate-lines"
    ),
    "coded_lines.codes": Task("codes", words="coded-lines schemes coding", is_quick=True),
    "rules.set_field": Task("set", words="bulk batch label-all rule weak-supervision assign tag"),
    "applying.apply": Task(
        "applied", words="predictions classify-corpus score inference write-back"
    ),
    "agreement.agreement": Task(
        "agreement", words="inter-annotator inter-rater reliability iaa coders"
    ),
    "undoing.undo": Task("undone", words="revert restore back"),
    "undoing.changes": Task("changes", words="log history audit provenance", is_quick=True),
}
