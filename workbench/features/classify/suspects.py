"""The documents whose labels may be wrong."""

import numpy as np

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
from workbench.models.run import Run, all_left_out, left_out
from workbench.models.trial import Trial
from workbench.results.result import Result
from workbench_analysis.arrays import Ints
from workbench_data.origins import checked_field
from workbench_storage.revisions import FIELDS


@effects(ReadsAll([NOTES]))
def suspects(
    study: Study,
    run: RunName,
    *,
    filters: Filters,
    folds: Folds = 5,
) -> Result:
    """The documents whose labels are most likely wrong, judged by out-of-fold predictions.

    `relabel DOCUMENT LABEL --checked` accepts the model's label, and `relabel DOCUMENT --checked`
    rejects the doubt. Either way the document is not raised again, unless `undo` takes that back.

    Args:
        folds: For a run that was not cross-validated, how many folds to train now.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench suspects nb
    """
    from workbench_analysis.classify.diagnosis import likely_wrong_labels

    opened = Run.open(study, run)
    opened.require_classifier()

    def cross_validate() -> Trial:
        corpus = opened.selection.corpus.name
        examples = Examples.gather(study, corpus, opened.example_options, opened.recipe)
        return run_trial(Partition(examples, SplitOptions(folds=folds)))

    judge, key = opened, ("out of fold", opened.model.record.id, folds)
    if not opened.folds:
        judge = opened.with_trial(opened.selection.cached(key, cross_validate, FIELDS))
    outcomes, probabilities = judge.outcomes(), judge.probabilities()
    order = likely_wrong_labels(probabilities, outcomes.labels)
    gone = int(judge.model.gone(outcomes.documents[order]).sum())
    is_checked = np.isin(outcomes.documents[order], _checked(judge))
    order = order[matching(judge, outcomes, filters)[order] & ~is_checked]
    checked = f", {is_checked.sum():,} more checked" if is_checked.any() else ""

    def own(row: int) -> dict[str, float]:
        return {"label_probability": float(probabilities[row, outcomes.labels[row]])}

    return Result(
        {"run": run, "examined": len(outcomes.labels), "folds": judge.folds}
        | ({"checked": int(is_checked.sum())} if checked else {}),
        prediction_columns(judge, probabilities, "label_probability"),
        prediction_rows(judge, outcomes, order, own, probabilities),
        definition=(
            "Confident learning: a model that never saw the document gives another class at least "
            "the mean probability that it gives that class's own documents. The ranking is by "
            "P(label) - P(predicted). A hard document looks the same, so read before you `relabel`."
        ),
        notices=judge.model.notices + left_out(gone, "doubtful label"),
        headline=f"{len(order):,} of {len(outcomes.labels):,} labels in doubt{checked}",
        empty=all_left_out(gone, "doubtful label")
        or f"No {'unchecked ' if checked else ''}label is confidently contradicted.",
        view=Browse(judge, outcomes, order),
    )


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
