"""Predictions as rows: in full for a result, and abridged for a narrow list."""

from collections.abc import Callable, Mapping, Sequence
from math import isnan
from typing import Any

from workbench.features.classify.explanations import explaining, sureness
from workbench.features.classify.verdicts import signed, sorted_out
from workbench.models.outcomes import Outcomes
from workbench.models.run import Run
from workbench.models.stored_model import GONE
from workbench.results.class_names import class_column, short_names
from workbench.results.columns import DOCUMENT, ResultColumn
from workbench.results.marks import Marked
from workbench.results.rows import Row, Rows
from workbench.results.tables import fitted
from workbench_analysis.arrays import Floats, Ints
from workbench_data.labels import joined_labels
from workbench_storage.notes import Note

SURE = ResultColumn("sure", str, align="right")

REMARKS = {"corrected": "now {}", "mark": "*{}", "note": "{}", "checked": "checked"}
"""What a user may have said of a row's document, and how it is worded."""

_MISTAKEN = ("missed", "extra")
_SIGNED = ResultColumn("labels", caption="-missed +extra right")
_LONGEST_TEXT = 500


def probability_column(name: str) -> ResultColumn:
    return ResultColumn(f"p({name})", float, caption=f"p({name})", is_for_export=True)


def prediction_columns(run: Run, probabilities: Floats | None, *more: str) -> list[str]:
    """`more` follow what was predicted."""
    mistaken = _MISTAKEN if run.details.several else ()
    chances = () if probabilities is None else map(probability_column, run.classes)
    label, said, corrected = map(class_column, ("label", "predicted", "corrected"))
    answer = [DOCUMENT, label, said, *more, *map(class_column, mistaken), "confidence"]
    return [*answer, "text", "mark", "note", corrected, *chances]


def prediction_rows(
    run: Run,
    outcomes: Outcomes,
    order: Ints,
    more: Callable[[int], Mapping[str, Any]] = lambda row: {},
    probabilities: Floats | None = None,
) -> Rows:
    chances = list(map(probability_column, outcomes.classes))

    def fetch(indices: Sequence[int]) -> list[Row]:
        rows, notes = order[list(indices)], run.notes()
        texts = run.model.texts(outcomes.documents[rows])
        names = outcomes.names(outcomes.labels[rows]), outcomes.names(outcomes.predicted[rows])
        return [make(*each, notes) for each in zip(rows.tolist(), *names, texts, strict=True)]

    def make(row: int, label: str, said: str, text: str, notes: Mapping[int, Note]) -> Row:
        document, confidence = int(outcomes.documents[row]), float(outcomes.confidence[row])
        note = notes.get(document, Note())
        values = {"document": document, "label": label, "predicted": said, **more(row)}
        if run.details.several:
            labels = sorted_out(label, said)
            values |= {kind: joined_labels(labels[kind]) for kind in _MISTAKEN}
        values |= {"confidence": None if isnan(confidence) else confidence, "text": text}
        values |= {"mark": note.mark, "note": note.note, "corrected": note.corrected_label}
        if probabilities is not None:
            own = (None if isnan(chance) else chance for chance in probabilities[row].tolist())
            values |= zip(chances, own, strict=True)
        return Row(values, opens=None if text is GONE else explaining(run, document))

    columns: dict[str, Callable[[], Any]] = {
        "document": lambda: outcomes.documents[order],
        "label": lambda: outcomes.names(outcomes.labels[order]),
        "predicted": lambda: outcomes.names(outcomes.predicted[order]),
        "confidence": lambda: outcomes.confidence[order],
    }
    return Rows(len(order), fetch, columns)


class Abridger:
    """Gives a prediction's row the narrow `columns`, in which a class's name has so many cells."""

    def __init__(self, run: Run, cells: int) -> None:
        self._is_of_sets, self._cells = run.details.several, cells
        self._names = dict(zip(run.classes, short_names(run.classes, cells), strict=True))
        self.columns = (_SIGNED, "text") if self._is_of_sets else ("true", "said", SURE, "text")

    def __call__(self, row: Mapping[str, Any]) -> dict[str, str]:
        """A star before the text shows a mark, note or correction."""
        is_annotated = any(map(row.get, REMARKS))
        text = ("* " if is_annotated else "") + " ".join(row["text"][:_LONGEST_TEXT].split())
        return self._answer(row) | {"text": text}

    def _answer(self, row: Mapping[str, Any]) -> dict[str, str]:
        true, said = row["label"], row["predicted"]
        if self._is_of_sets:
            labels, cells = signed(true, said), 2 * self._cells + len(SURE)
            return {_SIGNED: Marked(fitted(labels, cells).rstrip(), labels.spans)}
        sure = sureness(row["confidence"], 0)
        return {"true": self._names[true], "said": self._names[said], SURE: sure}
