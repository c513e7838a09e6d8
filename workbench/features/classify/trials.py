"""Training and testing over a split, and the reasons not to take the outcome at face value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.features.classify.delta_explanations import too_short
from workbench.features.classify.examples import Examples
from workbench.features.classify.partition import Partition
from workbench.models.run_words import language_notices, tokenisation_for
from workbench.models.trial import FINAL, RunDetails, Trial
from workbench.results.tables import percent
from workbench_analysis.arrays import Bools, Floats, Ints, distinct
from workbench_analysis.classify.splits import DEV, TRAIN, Split, parts_in, straddling
from workbench_analysis.classify.targets import Aim, Targets, are_sets, is_right

if TYPE_CHECKING:
    from workbench_analysis.classify.classifier import Classifier
    from workbench_analysis.classify.experiment import Fit, Trainer
    from workbench_analysis.neural.fine_tuning import Check

_GIVEAWAYS_TOLD = 3
_TUNED = {None: "", "accuracy": ", tuned on dev", "macro-f1": ", tuned on dev for macro F1"}


def run_trial(
    partition: Partition, *, tune: Aim | None = None, thresholds: Mapping[str, float] | None = None
) -> Trial:
    """`tune` is what the model's parameter is chosen for. `thresholds` are a user's, by class."""
    from workbench_analysis.classify.experiment import Experiment
    from workbench_analysis.classify.validation import baseline_accuracy, validate

    def tuned(experiment: "Trainer", split: Split, number: int) -> "Trainer":
        assert isinstance(experiment, Experiment), "tuning has all the counts in memory"
        inner = partition.with_dev(split, number)
        return experiment.tuned(inner.train, inner.dev, tune or "accuracy").stopping_on(inner.dev)

    examples = partition.examples
    splits, how = partition.splits()
    stops_early = examples.recipe.learner.tunes_encoder
    if stops_early and len(splits) == 1:
        splits = [partition.with_dev(splits[0])]
    experiment, labels = examples.trainer, examples.targets
    tuner, is_drawn = tuned if tune or stops_early else None, partition.drawn is not None
    validation = validate(experiment, splits, partition.works.firsts, tuner, is_drawn=is_drawn)
    final, probabilities = validation.final, validation.probabilities
    fits = {f"fold{number}": fit for number, fit in enumerate(validation.folds)} | {FINAL: final}
    kept = {name: at for name, at in (thresholds or {}).items() if name in examples.classes}
    classifiers = {name: fit.classifier.with_thresholds(kept) for name, fit in fits.items()}
    roles = parts_in(splits, len(labels))
    report = partial(examples.study.progress, "Scoring", 0, None)
    report()
    said, confidence = _predictions(labels, roles, probabilities, list(classifiers.values()))
    report()
    tested = roles >= 0
    copies = sum(len(straddling(split, examples.copies)) for split in splits)
    baseline = baseline_accuracy(labels, len(examples.classes), partition.for_the_baseline(splits))
    facts: dict[str, Any] = {"baseline": baseline}
    report()
    if (is_dev := roles == DEV).any():
        facts["dev_accuracy"] = float(is_right(labels[is_dev], said[is_dev[roles != TRAIN]]).mean())
    facts |= {"split": how, "duplicates": copies, **_facts(final, tune)}
    held_out = len(validation.reserve) or int(tested.sum())
    details = RunDetails(
        classes=examples.classes,
        recipe=final.classifier.recipe,
        tokenisation=tokenisation_for(examples.selection, examples.recipe),
        examples=examples.options,
        facts=facts,
        notices=[
            *examples.notices,
            *language_notices(examples.selection, examples.recipe),
            *_of_blocks(examples, final),
            *partition.notices(roles),
            *_cautions(examples, copies, tested),
            *(
                _of_delta(examples)
                if examples.recipe.learner.is_delta
                else _giveaways(examples, next(iter(fits.values())), splits[0].train)
            ),
        ],
        folds=partition.folds,
        several=are_sets(labels),
        thresholds=kept,
        calibrated_on=held_out if final.classifier.calibration else 0,
        is_drawn=is_drawn,
    )
    report()
    documents = examples.document_ids
    trial = Trial.of(details, said, confidence, documents=documents, labels=labels, roles=roles)
    trial = trial.with_classifiers(classifiers, probabilities, validation.reserve)
    return replace(trial, scores=validation.scores)


def _facts(fit: "Fit", tune: Aim | None) -> dict[str, Any]:
    recipe, (rows, columns) = fit.classifier.recipe, fit.shape
    facts = {
        "model": recipe.describe_model() + _TUNED[tune],
        "pipeline": recipe.describe(),
        "trained": rows,
        "features": columns + recipe.class_frequencies,
        "nonzero": fit.nonzero,
        "sparsity": 1 - fit.nonzero / (rows * columns),
    }
    if fit.classifier.encoder.projection is not None:
        facts["vocabulary"] = fit.classifier.encoder.feature_count
    if fit.checks:
        facts["fine_tuning"] = _course(fit.checks)
    return facts


def _course(checks: Sequence["Check"]) -> str:
    kept = min(checks, key=lambda check: check.loss)
    accuracies = " → ".join(percent(check.accuracy) for check in checks)
    return (
        f"{accuracies} on dev in {checks[-1].epoch:.2g} epochs, by the encoder alone; "
        f"kept as at {kept.epoch:.2g}, where its loss was least"
    )


def _predictions(
    labels: Targets, roles: Ints, probabilities: Floats, classifiers: Sequence["Classifier"]
) -> tuple[Targets, Floats]:
    """What is said of each held-out document, and how surely.

    `classifiers` are those of the folds, if there are any, and then the final one.
    """
    said, confidence, is_held_out = np.zeros_like(labels), np.zeros(len(labels)), roles != TRAIN
    for role in distinct(roles[is_held_out]).tolist():
        rows = np.flatnonzero(roles == role)
        said[rows], confidence[rows] = classifiers[max(role, 0)].decided(probabilities[rows])
    return said[is_held_out], confidence[is_held_out]


def _cautions(examples: Examples, copies: int, tested: Bools) -> Iterator[str]:
    if examples.recipe.fit_on_all:
        yield "Vocabulary, IDF and SVD were fitted on held-out text too (--fit-on-all)."
    if copies:
        yield (
            f"Test documents that also stand in the training set: {copies:,}. "
            "`errors RUN --show all --duplicates` lists them."
        )
    if corrected := int((examples.labels != examples.first_labels)[tested].sum()):
        yield (
            f"Corrected labels among the test documents: {corrected:,}. Correcting only what a "
            "model got wrong flatters it."
        )


def _of_delta(examples: Examples) -> Iterator[str]:
    yield from too_short(examples.experiment.counts.lengths)
    if len(examples.rows) < examples.selection.corpus.documents:
        yield "`predict RUN --unseen` ranks the candidates for the corpus's other documents."


def _of_blocks(examples: Examples, fit: "Fit") -> Iterator[str]:
    from workbench_analysis.classify.block_experiment import most_features

    if examples.words is not None:
        return
    recipe = examples.recipe
    how = ", in one pass of AdaGrad in random order" if recipe.model == "nb-logistic" else ""
    yield (
        f"So much text is read a block at a time. It learnt from all {fit.shape[0]:,} training "
        f"documents{how}. Its features are chosen among the "
        f"{most_features(recipe, len(examples.classes)):,} n-grams that occur most often in them."
    )


def _giveaways(examples: Examples, fit: "Fit", rows: Ints) -> Iterator[str]:
    """`fit` learnt from the `rows`."""
    from workbench_analysis.classify.giveaways import giveaways, holders_of, telling_features

    classes, labels, holders = examples.classes, examples.targets[rows], fit.holders
    if not (vocabularies := fit.classifier.vocabularies):
        return
    if holders is None:
        holders = holders_of(examples.experiment.counts.blocks[0][rows], labels, len(classes))
    tellings = telling_features(holders, labels)
    found = giveaways(vocabularies[0], tellings, classes, examples.all_words)
    for feature, giveaway in islice(found, _GIVEAWAYS_TOLD):
        label = classes[giveaway.label]
        yield (
            f"{feature!r} gives the label away: it is in {percent(giveaway.coverage, 0)} of the "
            f"{label} training documents, and {percent(giveaway.precision)} of those that hold it "
            f"are {label}. "
            "If the labels came from it, remove it with --drop or --stop-words."
        )
