"""The documents whose labels may be wrong."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.effects import NOTES, ReadsAll, effects
from workbench.corpus.fields import label_text
from workbench.corpus.study import Study
from workbench.features.classify.examples import Examples
from workbench.features.classify.mistakes import (
    Browse,
    Filters,
    matching,
)
from workbench.features.classify.options import Folds, RunName, SplitOptions
from workbench.features.classify.partition import Partition
from workbench.features.classify.prediction_lists import prediction_columns, prediction_rows
from workbench.features.classify.trials import run_trial
from workbench.features.encoder_option import EncoderName
from workbench.models.run import Run
from workbench.models.trial import Trial
from workbench.results.result import Result
from workbench_analysis.arrays import Floats, Ints
from workbench_data.origins import checked_field
from workbench_storage.revisions import FIELDS


@effects(ReadsAll([NOTES]))
def suspects(
    study: Study,
    run: RunName,
    *,
    filters: Filters,
    folds: Folds = 5,
    encoder: Annotated[EncoderName, About(unset="the run's own, if it has one")] = None,
) -> Result:
    """The documents whose labels are most likely wrong, judged by out-of-fold predictions.

    `relabel DOCUMENT LABEL --checked` accepts the model's label, and `relabel DOCUMENT --checked`
    rejects the doubt. Either way the document is not raised again, unless `undo` takes that back.

    Args:
        folds: How many folds to train, unless the run was cross-validated and has its own number.
        encoder: Judge by meaning too, with a pretrained encoder, as `train` names one. A run that
            has its own is judged with that.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench suspects nb
    """
    from workbench_analysis.classify.label_noise import (
        LEAST_DOUBT,
        doubts_of,
        doubts_of_sets,
        log_of,
    )

    opened = Run.open(study, run)
    opened.require_classifier()
    # Delta affords a fold for each work, which the judge does not.
    own_folds = min(opened.folds, folds) if opened.is_delta else opened.folds
    judge, opinions = _judge_of(opened, own_folds or folds, encoder)
    outcomes, probabilities = judge.outcomes(), judge.probabilities()
    if judge.details.several:
        doubts = doubts_of_sets(probabilities, outcomes.labels)
    else:
        doubts = doubts_of(opinions or [log_of(probabilities)], outcomes.labels)
    order = doubts.rows[outcomes.wrong[doubts.rows]]
    is_checked = np.isin(outcomes.documents[order], _checked(judge))
    order = order[matching(judge, outcomes, filters)[order] & ~is_checked]
    checked = f", {is_checked.sum():,} more checked" if is_checked.any() else ""

    def own(row: int) -> dict[str, float]:
        """Of several labels, the probability is that of the least likely."""
        chance = probabilities[row, outcomes.labels[row]].min()
        return {"doubt": float(doubts.chances[row]), "label_probability": float(chance)}

    return Result(
        {"run": run, "examined": len(outcomes.labels), "folds": judge.folds}
        | ({"encoder": judge.recipe.encoder} if judge.recipe.encoder else {})
        | {"estimated_share": doubts.share}
        | ({"checked": int(is_checked.sum())} if checked else {}),
        prediction_columns(judge, probabilities, "label_probability", "doubt"),
        prediction_rows(judge, outcomes, order, own, probabilities),
        definition=(
            "Models that never saw the document give its class, and a share of the labels is "
            "taken to have slipped at random. `doubt` is then the chance that this one did; those "
            f"above {LEAST_DOUBT} are listed. A hard document looks the same, so read before you "
            "`relabel`."
        ),
        notices=judge.model.notices,
        headline=f"{len(order):,} of {len(outcomes.labels):,} labels in doubt{checked}",
        empty=f"No {'unchecked ' if checked else ''}label is confidently contradicted.",
        formats={"estimated_share": ".1%"},
        view=Browse(judge, outcomes, order),
    )


def _judge_of(run: Run, folds: int, encoder: str | None) -> tuple[Run, list[Floats]]:
    """The run's documents as they are now, each given its class by a model of the others.

    With one class to a document, the scores of that model and another come too. They are not
    calibrated, since calibration bends to fit the wrong labels and hides how many there are.
    """
    from workbench_analysis.classify.validation import out_of_fold_scores

    whole = run.whole

    def cross_validate() -> tuple[Trial, list[Floats]]:
        corpus, recipe = whole.selection.corpus.name, whole.recipe.as_judge_of_labels(encoder)
        options = whole.example_options
        examples = Examples.gather(run.study, corpus, options, recipe, is_general=True)
        trial = run_trial(partition := Partition(examples, SplitOptions(folds=folds)))
        if trial.scores is None or trial.details.several:
            return trial, []
        counts = examples.experiment.counts
        words = counts._replace(extras=counts.extras[:, :0])
        second = replace(
            examples.experiment, recipe=examples.recipe.as_second_opinion(), counts=words
        )
        second = second.reporting_as("A second opinion")
        return trial, [trial.scores, out_of_fold_scores(second, partition.splits()[0])]

    key = "out of fold", whole.model.record.id, folds, encoder
    trial, opinions = whole.selection.cached(key, cross_validate, FIELDS)
    judge = whole.with_trial(trial)
    return judge if run.label is None else judge.for_label(run.label), opinions


def _checked(run: Run) -> Ints:
    """The documents that still have the label which a person checked."""
    selection, field = run.selection, run.example_options.label
    if not {field, checked_field(field)} <= set(selection.field_names):
        return selection.document_ids[:0]
    labels, vouched = (
        selection.field(name).map(label_text) for name in (field, checked_field(field))
    )
    stands = [was is not None and was == now for was, now in zip(vouched, labels, strict=True)]
    return selection.document_ids[stands]
