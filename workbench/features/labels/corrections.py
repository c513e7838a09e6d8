"""The corrections that can be made to the label of a document that a run has classified."""

from typing import NamedTuple

from workbench.commands.call import Call
from workbench.features.labels.notes import relabel
from workbench.models.label_map import parse_map
from workbench.models.run import Run


class Correction(NamedTuple):
    label: str
    remark: str
    call: Call


def corrections(run: Run, document: int, predicted: str, *, undo: bool) -> list[Correction]:
    """The likeliest first. A run that merges labels into classes is corrected in the labels."""
    options, call = run.example_options, Call(relabel, document=document)
    class_of = parse_map(options.map) or {name: name for name in run.classes}
    offers = [
        Correction(
            label,
            "as predicted" if class_of[label] == predicted else "",
            call.changed(label=label, field=options.label, new=True),
        )
        for label in sorted(class_of, key=lambda label: class_of[label] != predicted)
    ]
    restoring = Correction(
        "restore", "put the original back", call.changed(restore=True, field=options.label)
    )
    return [restoring, *offers] if undo else offers
