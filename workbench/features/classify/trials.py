"""Training and testing over a split, and the reasons not to take the outcome at face value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.features.classify.delta_explanations import too_short
from workbench.features.classify.examples import Examples
from workbench.features.classify.partition import Partition
from workbench.models.run_words import language_notices, tokenisation_for
from workbench.models.trial import FINAL, RunDetails, Trial
from workbench.results.tables import percent
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.splits import DEV, TRAIN, Split, parts_in, straddling
from workbench_analysis.classify.targets import Aim, are_sets, names_of
from workbench_analysis.stream import TokenStream
from workbench_storage.predictions import Prediction

if TYPE_CHECKING:
    from workbench_analysis.classify.classifier import Classifier
    from workbench_analysis.classify.experiment import Experiment, Fit
    from workbench_analysis.neural.fine_tuning import Check

_GIVEAWAYS_TOLD = 3
_TUNED = {None: "", "accuracy": ", tuned on dev", "macro-f1": ", tuned on dev for macro F1"}


def run_trial(
    partition: Partition, *, tune: Aim | None = None, thresholds: Mapping[str, float] | None = None
) -> Trial:
    """`tune` is what the model's parameter is chosen for. `thresholds` are a user's, by class."""
    from workbench_analysis.classify.validation import baseline_accuracy, validate

    def tuned(experiment: "Experiment", split: Split, number: int) -> "Experiment":
        inner = partition.with_dev(split, number)
        return experiment.tuned(inner.train, inner.dev, tune or "accuracy").stopping_on(inner.dev)

    examples = partition.examples
    splits, how = partition.splits()
    stops_early = examples.recipe.learner.tunes_encoder
    if stops_early and len(splits) == 1:
        splits = [partition.with_dev(splits[0])]
    experiment, labels = examples.experiment, examples.targets
    tuner, is_drawn = tuned if tune or stops_early else None, partition.drawn is not None
    validation = validate(experiment, splits, partition.works.firsts, tuner, is_drawn=is_drawn)
    final, probabilities = validation.final, validation.probabilities
    fits = {f"fold{number}": fit for number, fit in enumerate(validation.folds)} | {FINAL: final}
    kept = {name: at for name, at in (thresholds or {}).items() if name in examples.classes}
    classifiers = {name: fit.classifier.with_thresholds(kept) for name, fit in fits.items()}
    roles = parts_in(splits, len(labels))
    made = list(_predictions(examples, roles, probabilities, list(classifiers.values())))
    tested = roles >= 0
    copies = sum(len(straddling(split, examples.copies)) for split in splits)
    baseline = baseline_accuracy(labels, len(examples.classes), partition.for_the_baseline(splits))
    facts: dict[str, Any] = {"baseline": baseline}
    if on_dev := [each.label == each.predicted for each in made if each.part == "dev"]:
        facts["dev_accuracy"] = sum(on_dev) / len(on_dev)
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
            *partition.notices(roles),
            *_cautions(examples, copies, tested),
            *(
                _of_delta(examples)
                if examples.recipe.learner.is_delta
                else _giveaways(experiment, examples.words, splits[0].train)
            ),
        ],
        folds=partition.folds,
        several=are_sets(labels),
        thresholds=kept,
        calibrated_on=held_out if final.classifier.calibration else 0,
        is_drawn=is_drawn,
    )
    trial = Trial.of(details, made, documents=examples.document_ids, labels=labels, roles=roles)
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
    examples: Examples, roles: Ints, probabilities: Floats, classifiers: Sequence["Classifier"]
) -> Iterator[Prediction]:
    """`classifiers` are those of the folds, if there are any, and then the final one."""
    for role in np.unique(roles[roles != TRAIN]).tolist():
        rows = np.flatnonzero(roles == role)
        said, confidence = classifiers[max(role, 0)].answers(probabilities[rows])
        labels = names_of(examples.targets[rows], examples.classes)
        place = "dev" if role == DEV else "test", role if len(classifiers) > 1 else None
        columns = examples.document_ids[rows].tolist(), labels, said, confidence.tolist()
        yield from (Prediction._make((*each, *place)) for each in zip(*columns, strict=True))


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


def _giveaways(experiment: "Experiment", words: TokenStream, rows: Ints) -> Iterator[str]:
    from workbench_analysis.classify.giveaways import giveaways

    for feature, giveaway in islice(giveaways(experiment, words, rows), _GIVEAWAYS_TOLD):
        label = experiment.classes[giveaway.label]
        yield (
            f"{feature!r} gives the label away: it is in {percent(giveaway.coverage, 0)} of the "
            f"{label} training documents, and {percent(giveaway.precision)} of those that hold it "
            f"are {label}. "
            "If the labels came from it, remove it with --drop or --stop-words."
        )
