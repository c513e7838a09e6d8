"""Testing a stored run on documents that are new to it."""

from contextlib import suppress
from dataclasses import dataclass, fields
from dataclasses import replace as with_changes
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.effects import Makes, effects
from workbench.commands.options import CorpusName, Replace, Where
from workbench.corpus.draws import chosen_by_hand
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.classify.options import RunName
from workbench.features.classify.scoring import scores, scores_of
from workbench.features.classify.training import spare_name, tell_of_kept
from workbench.features.serving.drift import drift
from workbench.features.serving.unseen import classes_in, of_works_seen, seen_by
from workbench.models.borrowed import Evaluation, EvaluationDetails
from workbench.models.calls import stored_call
from workbench.models.classifying import language_cautions, probabilities_of
from workbench.models.kinds import EVALUATION
from workbench.models.label_map import LabelMap
from workbench.models.run import Run
from workbench.models.run_words import preprocessed
from workbench.models.saving import Claim, claim_name
from workbench.models.trial import FINAL, ExampleOptions, RunDetails, Trial
from workbench.results.result import Result
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints, codes
from workbench_analysis.classify.label_sets import commonest, sets_named
from workbench_analysis.classify.targets import Targets, is_right
from workbench_data.errors import WorkbenchError
from workbench_data.settings import restored

_DRIFTED_NAMED = 10
_WHY_LEFT_OUT = {
    "learnt_from": "the run learnt from them",
    "copies": "copies of what it learnt from",
}


@dataclass(frozen=True)
class TruthOptions:
    """Which documents to test on, and against what.

    Attributes:
        label: The field with the true labels. Default: the one that the run learnt, or else label.
        map: Give labels the run's classes and drop the rest, such as '1,2=neg 5=pos'.
        first_label: Where a document has several labels, test against the first.
    """

    where: Where = None
    label: Annotated[
        str | None, About(label="True labels in", takes="field", unset="the field that it learnt")
    ] = None
    map: Annotated[LabelMap, About(label="Merge labels", unset="as it did")] = None
    first_label: Annotated[bool, About(label="Use the first label")] = False

    def like(self, trained: ExampleOptions, selection: Selection) -> ExampleOptions:
        """What is left open is as it was in training."""
        label = self.label or (trained.label if trained.label in selection.field_names else "label")
        first_label = self.first_label or trained.first_label
        return ExampleOptions(
            self.where, label, self.map, first_label=first_label, order=trained.order
        )


@effects(Makes("run"))
def evaluate(
    study: Study,
    run: RunName,
    corpus: CorpusName,
    *,
    name: str,
    truth: TruthOptions,
    replace: Replace = False,
) -> Result:
    """Test a stored run on new documents or another corpus.

    Documents that it learnt from are left out, and so are their copies. The test is stored as a
    run, with mistakes, slices and comparisons like any other. `drift` lists the words that changed.

    Args:
        name: What to call the new run.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench evaluate nb movie-sentences --name nb-on-films --replace
    """
    return _evaluated(claim_name(study, EVALUATION, name, replace=replace), run, corpus, truth)


def refresh_evaluation(old: Evaluation, *, keep: bool) -> Result:
    """Test the run that now has the name that was given, on the corpus as it is now."""
    call, corpus = stored_call(old.model.record), old.selection.corpus.name
    run = call.value("run")
    if run not in old.study.names(EVALUATION.family):
        with suppress(WorkbenchError):
            run = old.trainer.name  # It has been renamed.
    call = call.changed(run=run, corpus=corpus, name=old.name, replace=True)
    claim = claim_name(with_changes(old.study, call=call), EVALUATION, old.name, replace=True)
    kept = spare_name(old.study, old.name) if keep else None
    result = _evaluated(claim, run, corpus, restored(TruthOptions, call.arguments), old, kept)
    result.call = Call(scores, run=old.name)
    return tell_of_kept(result, kept, old.name)


def _evaluated(
    claim: Claim,
    run_name: str,
    corpus: str,
    truth: TruthOptions,
    after: Run | None = None,
    keep_as: str | None = None,
) -> Result:
    study = claim.study
    run = Run.open(study, run_name).whole
    run.require_classifier()
    if run.name == claim.name:
        raise WorkbenchError(
            f"The test would replace {run.name!r}, the run that it tests.", "Choose another --name."
        )
    selection = study.select_documents(corpus, truth.where)
    trial = _trial(run, selection, truth.like(run.example_options, selection))
    evaluation = Evaluation.save(claim, selection, trial, after=after, keep_as=keep_as)
    result = scores_of(evaluation)
    if "trained" not in run.details.facts:
        return result
    drifted = study.run(Call(drift, run=evaluation.name)).rows[:_DRIFTED_NAMED]
    result.summary["drifted"] = [row["word"] for row in drifted]
    if drifted and not study.interactive:
        columns = ("word", "change", "trained_share", "share", "towards")
        result.lead = [*result.lead, [{name: row[name] for name in columns} for row in drifted]]
        result.formats = {**result.formats, "trained_share": ".1%", "share": ".1%"}
    return result


def _trial(run: Run, selection: Selection, options: ExampleOptions) -> Trial:
    names, options, notices = classes_in(selection, run, options)
    has_class = np.array([name is not None for name in names.values])[names.codes]
    rows, left_out = _unseen(run, selection, np.flatnonzero(has_class), notices)
    is_chosen = chosen_by_hand(selection, options.label, selection.document_ids[rows])
    if is_chosen.any():
        chosen, rows = quantity(int(is_chosen.sum()), "document"), rows[~is_chosen]
        notices.append(f"Left out, as not drawn at random by `label` and so harder: {chosen}.")
    true = list(names.take(rows))
    labels: Targets = (sets_named if run.details.several else codes)(true, run.classes)
    probabilities = probabilities_of(run, selection, rows)
    said, confidence = run.classifier().decided(probabilities)
    documents = selection.document_ids[rows]
    facts = {name: fact for name, fact in run.details.facts.items() if name != "dev_accuracy"}
    facts |= {
        "baseline": _baseline(run, labels),
        "split": f"{run.name} tested on {selection.corpus.name}"
        + (f" where {selection.where}" if selection.where else ""),
        "duplicates": 0,
        "left_out": left_out,
    }
    notices += language_cautions(run, selection)
    details = _details(run, selection, examples=options, facts=facts, notices=notices)
    roles = np.zeros(len(rows), np.int8)
    trial = Trial.of(details, said, confidence, documents=documents, labels=labels, roles=roles)
    return trial.with_classifiers({FINAL: run.classifier()}, probabilities, np.zeros(0, np.int64))


def _unseen(
    run: Run, selection: Selection, rows: Ints, notices: list[str]
) -> tuple[Ints, dict[str, int]]:
    """Those of some rows that are a fair test, and how many others there were of each sort."""
    is_own, is_copy, doubts = seen_by(run, selection, rows)
    left_out = {"learnt_from": int(is_own.sum()), "copies": int(is_copy.sum())}
    for sort, count in left_out.items():
        if count:
            notices.append(f"Left out, as {_WHY_LEFT_OUT[sort]}: {quantity(count, 'document')}.")
    notices += doubts
    if not len(rows := rows[~(is_own | is_copy)]):
        raise WorkbenchError(
            f"The run {run.name!r} learnt from every one of these documents, or from a copy.",
            "Add or label new documents, or choose others with --where.",
        )
    if related := of_works_seen(run, selection, rows):
        notices.append(
            "Tested, though the model learnt from the same work, which may flatter it: "
            f"{quantity(related, 'document')}."
        )
    if run.recipe.drop_empty:
        words = preprocessed(selection, rows, run.recipe, run.tokenisation, run.study.progress)[1]
        # As in training, unless that would leave nothing to test.
        if 0 < len(worded := rows[np.diff(words.document_bounds) > 0]) < len(rows):
            empty = quantity(len(rows) - len(worded), "document")
            notices.append(f"Left out, with no word after preprocessing: {empty}.")
            rows = worded
    return rows, left_out


def _baseline(run: Run, labels: Targets) -> float:
    """Of always saying the commonest class in training or, if that is not known, among these."""
    try:
        trainer = run.trainer
        learnt = trainer.labels[trainer.trained_on(FINAL)]
    except WorkbenchError:
        learnt = labels
    return float(is_right(labels, commonest(learnt, len(run.classes))).mean())


def _details(run: Run, selection: Selection, **own: Any) -> EvaluationDetails:
    """Those of the run's classifier, with the test's own."""
    record = run.model.record
    source = record.id if run.is_trained_here else None, record.corpus_id
    if isinstance(run, Evaluation):
        source = run.source.trainer_id, run.source.trainer_corpus_id
    has_given = selection.corpus.given_documents > 0
    tokenisation = with_changes(run.tokenisation, given_tokens=has_given)
    own |= {
        "folds": 0,
        "tokenisation": tokenisation
        if run.details.vocabularies
        else Tokenisation.of_corpus(selection),
        "trainer_id": source[0],
        "trainer_corpus_id": source[1],
    }
    inherited = {part.name: getattr(run.details, part.name) for part in fields(RunDetails)}
    return EvaluationDetails(**inherited | own)
