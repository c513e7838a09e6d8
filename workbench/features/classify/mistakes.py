"""A run's predictions, document by document: its mistakes, or all of them as a log."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.effects import NOTES, ReadsAll, effects
from workbench.commands.options import Where
from workbench.corpus.document_blocks import fingerprints_in
from workbench.corpus.study import Study
from workbench.features.classify.explanations import ClassName
from workbench.features.classify.next_steps import comparisons, tuning
from workbench.features.classify.options import Part, RunName, Share
from workbench.features.classify.prediction_lists import prediction_columns, prediction_rows
from workbench.features.classify.training_set import holding_phrase
from workbench.models.outcomes import Outcomes
from workbench.models.run import Run
from workbench.models.stored_model import all_left_out, left_out
from workbench.models.trial import FINAL
from workbench.results.result import Result
from workbench.results.tables import percent
from workbench_analysis.arrays import Bools, Floats, Ints, is_among
from workbench_analysis.classify.label_sets import SetConfusion
from workbench_analysis.classify.metrics import Confusion, wilson_interval

_SHOWN = (
    Choice("wrong", "mistakes"),
    Choice("right", "right answers"),
    Choice("all", "all answers"),
)
ORDERS = (
    Choice("surest", "most confident first"),
    Choice("least-sure", "closest calls first"),
    Choice("document", "as in the corpus"),
)


@dataclass(frozen=True)
class Filters:
    """Which predictions to show.

    Attributes:
        show: Mistakes, right answers, or both.
        label: Only documents with this true label. Among several, a mistake is to miss it.
        predicted: Only documents given this class. Among several, a mistake is to add it.
        word: Only documents that hold this word or phrase.
        where: Only documents that meet this condition.
        min_confidence: Only predictions at least this sure.
        max_confidence: Only predictions at most this sure.
        mark: Only documents with this mark, or with any.
        duplicates: Only documents whose text is also in the training set.
    """

    show: Annotated[Literal["wrong", "right", "all"], About(offers=_SHOWN)] = "wrong"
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
    order: Annotated[Literal["surest", "least-sure", "document"], About(offers=ORDERS)] = "surest",
) -> Result:
    """A run's mistakes, the most confident first, each with the words that caused it.

    Args:
        order: Which come first. Among several labels, a document goes by its surest mistake.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench errors nb
        workbench errors nb --label pos --word but --min-confidence 0.9
    """
    opened = Run.open(study, run)
    outcomes = opened.outcomes(part)
    rows: Ints = np.flatnonzero(matching(opened, outcomes, filters))
    probabilities = probabilities_in(opened, part)
    if order != "document":
        sign = -1 if order == "surest" else 1
        sureness = _sureness(opened, outcomes, probabilities, filters)
        rows = rows[np.argsort(sign * sureness[rows], kind="stable")]
    matrix = outcomes.confusion
    wrong = matrix.tested - matrix.correct
    gone = int(opened.model.gone(outcomes.documents[_said(opened, outcomes, filters)]).sum())
    noun = "mistake" if filters.show == "wrong" else "prediction"
    nothing = "No mistakes." if filters == Filters() else "No prediction passes these filters."
    return Result(
        {"run": run, "accuracy": matrix.accuracy, "wrong": wrong, "tested": matrix.tested}
        | ({"gone": gone} if gone else {}),
        prediction_columns(opened, probabilities),
        prediction_rows(opened, outcomes, rows, probabilities=probabilities),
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

    JSON and files also have each class's probability, as p(CLASS).

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench predictions nb --format csv
    """
    opened = Run.open(study, run)
    outcomes = opened.outcomes(part)
    rows, probabilities = np.arange(len(outcomes.documents)), probabilities_in(opened, part)

    def correct(row: int) -> dict[str, bool]:
        return {"correct": not outcomes.wrong[row]}

    return Result(
        {"run": run, "correct": outcomes.confusion.correct, "tested": len(rows)},
        prediction_columns(opened, probabilities, "correct"),
        prediction_rows(opened, outcomes, rows, correct, probabilities),
        definition=f"Confidence is {confidence_meaning(opened)}.",
        notices=opened.model.notices,
    )


def accuracy_headline(matrix: Confusion) -> str:
    """The accuracy, and half the width of its interval in points; for sets, micro F1."""
    if isinstance(matrix, SetConfusion):
        return f"micro F1 {percent(matrix.micro['f1'])}"
    low, high = wilson_interval(matrix.correct, matrix.tested)
    return f"accuracy {percent(matrix.accuracy)} ±{100 * (high - low) / 2:.1f}"


def confidence_meaning(run: Run) -> str:
    if run.is_imported:
        return "as the outside model gave it"
    if documents := run.details.calibrated_on:
        said = "labels' mean probability" if run.details.several else "class's probability"
        return f"the predicted {said}, calibrated on {documents:,} held-out documents"
    if run.is_delta:
        return "the softmax of minus the Deltas, and uncalibrated"
    if run.recipe.calibrated:
        return "uncalibrated, as too few documents could be held out"
    if run.recipe.model == "pretrained":
        return "the pretrained model's own probability, which is uncalibrated"
    if run.recipe.learner.gives_margins:
        curve = "sigmoid" if run.details.several else "softmax"
        return f"the {curve} of the SVM's scores, which is uncalibrated"
    if run.recipe.learner.votes:
        return "the textbook's share of the votes, which is uncalibrated"
    return "the textbook probability of the predicted class, which is uncalibrated"


def probabilities_in(run: Run, part: str) -> Floats | None:
    """None where they were neither stored nor can be worked out again."""
    is_at_hand = part == "test" or "reserve" in run.model.arrays or run.corpus
    return run.probabilities(part) if run.has_probabilities and is_at_hand else None


def _sureness(
    run: Run, outcomes: Outcomes, probabilities: Floats | None, filters: Filters
) -> Floats:
    """A set's confidence would put first those that are sure of a label which is right."""
    if probabilities is None or not run.details.several:
        return outcomes.confidence
    named = [run.class_code(name) for name in (filters.label, filters.predicted) if name]
    labels, said, chances = (
        each[:, named] if named else each
        for each in (outcomes.labels, outcomes.predicted, probabilities)
    )
    mistakes = (np.abs(labels - chances) * (labels != said)).max(axis=1)
    return np.where(mistakes > 0, mistakes, outcomes.confidence)


def _said(run: Run, outcomes: Outcomes, filters: Filters) -> Bools:
    """The predictions that pass the filters that need no document."""
    label, predicted = (
        None if name is None else run.class_code(name)
        for name in (filters.label, filters.predicted)
    )
    wanted, wrong = outcomes.about(label, predicted)
    if filters.show != "all":
        wanted &= wrong == (filters.show == "wrong")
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
        wanted[stored] &= holding_phrase(run, places, filters.word)
    if filters.duplicates:
        prints = fingerprints_in(run.selection, run.study.progress)
        trained = run.rows_of(run.documents[run.trained_on(FINAL)])[1]
        wanted[stored] &= is_among(prints[places], np.sort(prints[trained])) & (not run.folds)
    return wanted
