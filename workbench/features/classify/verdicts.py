"""What a run that gives several labels made of each: found it, missed it, or said it in excess."""

from typing import TYPE_CHECKING, NamedTuple

from workbench.models.label_map import parse_map
from workbench.models.run import Run
from workbench.results.marks import Marked
from workbench.results.tables import shown
from workbench_data.labels import each_label, joined_labels
from workbench_storage.documents import StoredDocument

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution

_KINDS = {
    (True, False): "missed",
    (False, True): "extra",
    (True, True): "right",
    (None, True): "said",
}
"""By whether the document has a label, if that is known, and whether it was said."""
_SIGNS = {"missed": "-", "extra": "+", "right": ""}
TINTS = {"missed": -0.2, "extra": 0.2}
"""Those of the words that speak against a label and for it."""


class Verdict(NamedTuple):
    label: str
    kind: str
    """missed, extra or right; said, of a text whose labels are unknown; or empty."""
    probability: float
    threshold: float

    @property
    def is_said(self) -> bool:
        return self.kind not in ("missed", "")

    def in_words(self) -> str:
        if self.is_said and self.probability < self.threshold:
            return "said as the likeliest, since no label reaches its threshold"
        return f"{'said' if self.is_said else 'not said'}, with a threshold of {self.threshold:.1%}"


def read_by_label(
    run: Run, text: str, document: StoredDocument | None, label: str | None
) -> tuple["Attribution", list[Verdict]]:
    """Among several labels, it is the first verdict that is explained unless another is named.

    The verdicts come mistakes first, then what else was said, each by probability. A run that
    gives one class has none.
    """
    reading, whole = run.read(text, document, label), run.whole
    if not whole.details.several:
        return reading, []
    why, truth = reading.why, whole.truth_of(document)
    truths = [None] * len(why.said) if truth is None else truth.tolist()
    kinds = [_KINDS.get(pair, "") for pair in zip(truths, why.said.tolist(), strict=True)]
    numbers = why.probabilities.tolist(), reading.classifier.decision.thresholds.tolist()
    verdicts = list(map(Verdict, whole.classes, kinds, *numbers))
    verdicts.sort(key=lambda each: (each.kind not in TINTS, not each.kind, -each.probability))
    if not (label or run.label) and verdicts[0].label != why.sides[0]:
        reading = run.read(text, document, verdicts[0].label)
    return reading, verdicts


def sorted_out(true: str, said: str) -> dict[str, list[str]]:
    """The labels of two sets, as they are stored, by what became of them."""
    has, given = each_label(true), each_label(said or None)
    return {
        "missed": [label for label in has if label not in given],
        "extra": [label for label in given if label not in has],
        "right": [label for label in has if label in given],
    }


def signed(true: str, said: str) -> Marked:
    """As in "-missed +extra right", so that a mistake shows without colour too."""
    kinds = sorted_out(true, said).items()
    pieces = [(_SIGNS[kind] + shown(x), TINTS.get(kind)) for kind, labels in kinds for x in labels]
    comma = "," * any(" " in text for text, _ in pieces)
    return Marked.joined([*((text + comma, tint) for text, tint in pieces[:-1]), *pieces[-1:]])


def spelled(labels: str | None) -> str:
    """A class or a set of labels, for a sentence."""
    return ", ".join(each_label(labels or None)) or "no label"


def labels_to_give(run: Run) -> dict[str, str]:
    """The class of each label. A run that merges labels is corrected in the labels."""
    return parse_map(run.example_options.map) or {name: name for name in run.whole.classes}


def as_predicted(run: Run, predicted: str, now: str | None) -> str | None:
    """The value with which a document would agree with a prediction, given what it has now.

    Among several labels, any of which the run said nothing stay as they are.
    """
    class_of = labels_to_give(run)
    label_for = {name: label for label, name in reversed(class_of.items())}
    if not run.whole.details.several:
        return label_for.get(predicted, predicted)
    said = [name for name in each_label(predicted) if name in label_for]
    refused = set(run.classes) - set(said)
    kept = [label for label in each_label(now) if class_of.get(label) not in refused]
    present = set(map(class_of.get, kept))
    return joined_labels([*kept, *(label_for[name] for name in said if name not in present)])
