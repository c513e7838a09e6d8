"""A run's predictions, document by document: its mistakes, or all of them as a log."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Annotated, Any, Literal

import numpy as np

from workbench.commands.about import About
from workbench.commands.effects import NOTES, ReadsAll, effects
from workbench.commands.options import Where
from workbench.corpus.study import Study
from workbench.features.classify.explanations import explaining
from workbench.features.classify.next_steps import comparisons, tuning
from workbench.features.classify.options import Part, RunName, Share
from workbench.features.classify.training_set import ClassName, find_typed
from workbench.models.run import Run, all_left_out, left_out
from workbench.models.stored_model import GONE
from workbench.models.trial import FINAL, Outcomes
from workbench.results.columns import DOCUMENT, ResultColumn
from workbench.results.result import Result, Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.classify.metrics import Confusion, wilson_interval
from workbench_analysis.classify.splits import first_copies
from workbench_storage.notes import Note

COLUMNS = (DOCUMENT, "label", "predicted", "confidence", "text", "mark", "note", "corrected")
SURE = ResultColumn("sure", str, align="right")


@dataclass(frozen=True)
class Filters:
    """Which predictions to show.

    Attributes:
        show: Mistakes, right answers, or both.
        label: Only documents with this true label.
        predicted: Only documents given this class.
        word: Only documents that hold this word or phrase.
        where: Only documents that meet this condition.
        min_confidence: Only predictions at least this sure.
        max_confidence: Only predictions at most this sure.
        mark: Only documents with this mark, or with any.
        duplicates: Only documents whose text is also in the training set.
    """

    show: Literal["wrong", "right", "all"] = "wrong"
    label: Annotated[ClassName, About(label="True class")] = None
    predicted: Annotated[ClassName, About(label="Predicted class")] = None
    word: Annotated[str | None, About(label="Holding the word", unset="any")] = None
    where: Where = None
    min_confidence: Annotated[Share | None, About(label="At least this sure", unset=0)] = None
    max_confidence: Annotated[Share | None, About(label="At most this sure", unset=1)] = None
    mark: Annotated[str | None, About(label="With the mark", unset="marked or not")] = None
    duplicates: Annotated[bool, About(label="Only training copies")] = False


@dataclass(frozen=True)
class Browse:
    """What the error browser shows: some predictions of a run, one for each row of the result."""

    run: Run
    outcomes: Outcomes
    order: Ints


@effects(ReadsAll([NOTES]))
def errors(
    study: Study,
    run: RunName,
    *,
    filters: Filters,
    part: Part = "test",
    order: Literal["surest", "least-sure", "document"] = "surest",
) -> Result:
    """A run's mistakes, the most confident first, each with the words that caused it.

    Args:
        order: Which come first.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench errors nb
        workbench errors nb --label pos --word but --min-confidence 0.9
    """
    opened = Run.open(study, run)
    outcomes = opened.outcomes(part)
    rows: Ints = np.flatnonzero(matching(opened, outcomes, filters))
    if order != "document":
        sign = -1 if order == "surest" else 1
        rows = rows[np.argsort(sign * outcomes.confidence[rows], kind="stable")]
    matrix = outcomes.confusion
    wrong = matrix.tested - matrix.correct
    gone = int(opened.model.gone(outcomes.documents[_said(opened, outcomes, filters)]).sum())
    noun = "mistake" if filters.show == "wrong" else "prediction"
    nothing = "No mistakes." if filters == Filters() else "No prediction passes these filters."
    return Result(
        {"run": run, "accuracy": matrix.accuracy, "wrong": wrong, "tested": matrix.tested}
        | ({"gone": gone} if gone else {}),
        COLUMNS,
        prediction_rows(opened, outcomes, rows),
        definition=f"Confidence is {confidence_meaning(opened)}.",
        notices=opened.model.notices + left_out(gone, noun),
        headline=f"{accuracy_headline(matrix)}   {wrong:,} of {matrix.tested:,} wrong"
        + (f", {gone:,} gone" if gone else ""),
        empty=all_left_out(gone, noun) or nothing,
        formats={"accuracy": ".1%"},
        actions=comparisons(opened, part) + tuning(opened) if study.interactive else (),
        view=Browse(opened, outcomes, rows),
    )


@effects(ReadsAll([NOTES]))
def predictions(study: Study, run: RunName, *, part: Part = "test") -> Result:
    """The log of a run: every held-out document in order, with what was predicted for it.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench predictions nb --format csv
    """
    opened = Run.open(study, run)
    outcomes = opened.outcomes(part)
    rows = np.arange(len(outcomes.documents))
    return Result(
        {"run": run, "correct": outcomes.confusion.correct, "tested": len(rows)},
        [DOCUMENT, "label", "predicted", "correct", *COLUMNS[3:]],
        prediction_rows(opened, outcomes, rows, lambda row: {"correct": not outcomes.wrong[row]}),
        definition=f"Confidence is {confidence_meaning(opened)}.",
        notices=opened.model.notices,
    )


def accuracy_headline(matrix: Confusion) -> str:
    """The accuracy, and half the width of its interval in points."""
    low, high = wilson_interval(matrix.correct, matrix.tested)
    return f"accuracy {percent(matrix.accuracy)} ±{100 * (high - low) / 2:.1f}"


def confidence_meaning(run: Run) -> str:
    if run.is_imported:
        return "as the outside model gave it"
    if documents := run.details.calibrated_on:
        said = "labels' mean probability" if run.details.several else "class's probability"
        return f"the predicted {said}, calibrated on {documents:,} held-out documents"
    if run.recipe.calibrated:
        return "uncalibrated, as too few documents could be held out"
    if run.recipe.learner.gives_margins:
        return "the softmax of the SVM's scores, which is uncalibrated"
    if run.recipe.learner.votes:
        return "the textbook's share of the votes, which is uncalibrated"
    return "the textbook probability of the predicted class, which is uncalibrated"


def prediction_rows(
    run: Run,
    outcomes: Outcomes,
    order: Ints,
    more: Callable[[int], Mapping[str, Any]] = lambda row: {},
) -> Rows:
    def fetch(indices: Sequence[int]) -> list[Row]:
        rows, notes = order[list(indices)], run.notes()
        texts = run.model.texts(outcomes.documents[rows])
        return [make(row, text, notes) for row, text in zip(rows.tolist(), texts, strict=True)]

    def make(row: int, text: str, notes: Mapping[int, Note]) -> Row:
        document, confidence = int(outcomes.documents[row]), float(outcomes.confidence[row])
        note = notes.get(document, Note())
        values = {
            "document": document,
            "label": outcomes.classes[outcomes.labels[row]],
            "predicted": outcomes.classes[outcomes.predicted[row]],
            **more(row),
            "confidence": None if isnan(confidence) else confidence,
            "text": text,
            "mark": note.mark,
            "note": note.note,
            "corrected": note.corrected_label,
        }
        return Row(values, opens=None if text is GONE else explaining(run, document))

    columns: dict[str, Callable[[], Any]] = {
        "document": lambda: outcomes.documents[order],
        "label": lambda: outcomes.names(outcomes.labels[order]),
        "predicted": lambda: outcomes.names(outcomes.predicted[order]),
        "confidence": lambda: outcomes.confidence[order],
    }
    return Rows(len(order), fetch, columns)


def _said(run: Run, outcomes: Outcomes, filters: Filters) -> Bools:
    """The predictions that pass the filters that need no document."""
    wanted = np.ones(len(outcomes.documents), bool)
    if filters.show != "all":
        wanted &= outcomes.wrong == (filters.show == "wrong")
    if filters.label is not None:
        wanted &= outcomes.labels == run.class_code(filters.label)
    if filters.predicted is not None:
        wanted &= outcomes.predicted == run.class_code(filters.predicted)
    if filters.min_confidence is not None:
        wanted &= outcomes.confidence >= filters.min_confidence
    if filters.max_confidence is not None:
        wanted &= outcomes.confidence <= filters.max_confidence
    return wanted


def matching(run: Run, outcomes: Outcomes, filters: Filters) -> Bools:
    """The predictions that pass the filters, less those whose documents have gone."""
    documents = outcomes.documents
    present, places = run.rows_of(documents)
    wanted, stored = present & _said(run, outcomes, filters), np.flatnonzero(present)
    if not len(stored):
        return wanted
    if filters.mark:
        notes = run.notes().items()
        marked = [d for d, note in notes if note.mark and filters.mark in (note.mark, "any")]
        wanted &= np.isin(documents, marked)
    if filters.where:
        wanted[stored] &= run.selection.matching(filters.where)[places]
    if filters.word:
        words = run.words(places)
        starts = find_typed(run, words, filters.word).starts
        wanted[stored] &= np.isin(np.arange(len(stored)), words.document_of(starts))
    if filters.duplicates:
        copies = first_copies(run.selection.stream())
        trained = run.rows_of(run.documents[run.trained_on(FINAL)])[1]
        wanted[stored] &= np.isin(copies[places], copies[trained]) & (not run.folds)
    return wanted
