"""Training and testing over a split, and the reasons not to take the outcome at face value."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.features.classify.examples import Examples
from workbench.features.classify.partition import Partition
from workbench.models.run_words import language_notices, tokenisation_for
from workbench.models.trial import FINAL, RunDetails, Trial
from workbench.results.tables import percent
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.splits import DEV, TRAIN, parts_in, straddling
from workbench_storage.predictions import Prediction

if TYPE_CHECKING:
    from workbench_analysis.classify.experiment import Experiment, Fit

_GIVEAWAYS_TOLD = 3


def run_trial(partition: Partition, *, tune: bool = False) -> Trial:
    from workbench_analysis.classify.validation import baseline_accuracy, validate

    examples, splitting = partition.examples, partition.options
    splits, how = partition.splits()
    experiment, labels = examples.experiment(), examples.labels
    folds, final, probabilities = validate(experiment, splits, partition.with_dev if tune else None)
    fits = {f"fold{number}": fit for number, fit in enumerate(folds)} | {FINAL: final}
    roles = parts_in(splits, len(labels))
    predicted, tested = probabilities.argmax(axis=1), roles >= 0
    copies = sum(len(straddling(split, examples.copies)) for split in splits)
    facts: dict[str, Any] = {"baseline": baseline_accuracy(labels, splits)}
    if (roles == DEV).any():
        facts["dev_accuracy"] = float((predicted == labels)[roles == DEV].mean())
    facts |= {"split": how, "duplicates": copies, **_facts(fits[FINAL], tune)}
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
            *_giveaways(experiment, splits[0].train),
        ],
        folds=splitting.folds or 0,
    )
    made = list(_predictions(examples, roles, probabilities, folded=bool(splitting.folds)))
    trial = Trial.of(details, made, documents=examples.document_ids, labels=labels, roles=roles)
    classifiers = {name: fit.classifier for name, fit in fits.items()}
    return trial.with_classifiers(classifiers, probabilities[tested])


def _facts(fit: "Fit", tuned: bool) -> dict[str, Any]:
    recipe, (rows, columns) = fit.classifier.recipe, fit.shape
    facts = {
        "model": recipe.describe_model() + (", tuned on dev" if tuned else ""),
        "pipeline": recipe.describe(),
        "trained": rows,
        "features": columns + recipe.class_frequencies,
        "nonzero": fit.nonzero,
        "sparsity": 1 - fit.nonzero / (rows * columns),
    }
    if fit.classifier.encoder.projection is not None:
        facts["vocabulary"] = fit.classifier.encoder.feature_count
    return facts


def _predictions(
    examples: Examples, roles: Ints, probabilities: Floats, *, folded: bool
) -> Iterator[Prediction]:
    rows = np.flatnonzero(roles != TRAIN)
    columns = (
        examples.document_ids[rows],
        examples.labels[rows],
        probabilities[rows].argmax(axis=1),
        probabilities[rows].max(axis=1),
        roles[rows],
    )
    for document, label, said, confidence, role in zip(*(c.tolist() for c in columns), strict=True):
        names = examples.classes[label], examples.classes[said]
        part = "dev" if role == DEV else "test"
        yield Prediction(document, *names, confidence, part, role if folded else None)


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


def _giveaways(experiment: "Experiment", rows: Ints) -> Iterator[str]:
    from workbench_analysis.classify.diagnosis import giveaways

    counts, classes = experiment.counts.blocks[0][rows], experiment.classes
    for giveaway in giveaways(counts, experiment.labels[rows], len(classes))[:_GIVEAWAYS_TOLD]:
        [feature] = experiment.vocabularies[0].names(np.array([giveaway.column]))
        label = classes[giveaway.label]
        yield (
            f"{feature!r} gives the label away: it is in {percent(giveaway.coverage, 0)} of the "
            f"{label} training documents, and {percent(giveaway.precision)} of those that hold it "
            f"are {label}. "
            "If the labels came from it, remove it with --drop or --stop-words."
        )
