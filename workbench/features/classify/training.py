"""Training a classifier, testing it, and storing the run."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.calls import Call
from workbench.features.classify.examples import Examples
from workbench.features.classify.options import (
    CorpusName,
    ExampleOptions,
    RecipeOptions,
    RunName,
    SplitOptions,
)
from workbench.features.classify.runs import DEV, FINAL, KIND, TRAIN, Run, packed
from workbench.features.classify.scores import scores_of
from workbench.results import Result
from workbench.study import Study
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.splits import Split, straddling
from workbench_data.errors import WorkbenchError
from workbench_storage.predictions import Prediction, write_predictions

if TYPE_CHECKING:
    from workbench_analysis.classify.experiment import Experiment, Fit

_GIVEAWAYS_TOLD = 3


def train(
    study: Study,
    corpus: CorpusName,
    *,
    name: str,
    recipe: RecipeOptions,
    examples: ExampleOptions,
    splitting: SplitOptions,
    tune: bool = False,
    replace: bool = False,
) -> Result:
    """Train a classifier, test it on held-out documents, and store the run.

    With no other option it uses the general recipe on a stratified 70/15/15 split. Vocabulary,
    IDF, SVD and class frequencies are fitted on the training documents alone.

    Args:
        name: What to call the run.
        tune: Choose alpha, C or k on the dev documents.
        replace: Replace a run of the same name.

    Example:
        workbench train movie-sentences --name general
        workbench train movie-sentences --name nb --preset count-vectorizer --test-last 331
    """
    study.claim(KIND, name, replace=replace)
    gathered = Examples.gather(study, corpus, examples, recipe)
    splits, how = gathered.split(splitting)
    experiment, labels = gathered.experiment(), gathered.labels

    def fit(split: Split) -> "Fit":
        if not tune:
            return experiment.fit(split.train)
        inner = gathered.with_dev(split, splitting.dev)
        return experiment.tuned(inner.train, inner.dev).fit(split.train)

    fits: dict[str, Fit] = {}
    roles = np.full(len(labels), TRAIN, np.int8)
    probabilities = np.zeros((len(labels), len(gathered.classes)))
    for number, split in enumerate(splits):
        study.progress("Testing", number, len(splits))
        fits[f"fold{number}" if splitting.folds else FINAL] = made = fit(split)
        roles[split.dev], roles[split.test] = DEV, number
        held_out = np.concatenate([split.dev, split.test])
        probabilities[held_out] = experiment.probabilities(made.classifier, held_out)
    if splitting.folds:
        fits[FINAL] = fit(splits[0]._replace(train=np.arange(len(labels))))

    final = fits[FINAL]
    details, arrays = packed({key: each.classifier for key, each in fits.items()})
    details |= {
        "recipe": asdict(final.classifier.recipe),
        "tokenizer": gathered.recipe.tokenizer or gathered.selection.corpus.tokenizer,
        "classes": gathered.classes,
        "examples": asdict(examples),
        "folds": splitting.folds or 0,
        "notices": [*gathered.notices, *_warnings(gathered, experiment, splits)],
        "facts": {
            "baseline": _baseline(labels, splits),
            "model": final.classifier.recipe.describe_model() + ", tuned on dev" * tune,
            "pipeline": gathered.recipe.describe(),
            "split": how,
            "trained": final.shape[0],
            "features": final.shape[1] + bool(gathered.recipe.class_frequencies),
            "vocabulary": final.classifier.encoder.feature_count,
            "nonzero": final.nonzero,
            "sparsity": 1 - final.nonzero / (final.shape[0] * final.shape[1]),
            "duplicates": sum(len(straddling(split, gathered.copies)) for split in splits),
            "fit_on_all": gathered.recipe.fit_on_all,
        },
    }
    arrays |= {"documents": gathered.document_ids, "labels": labels, "roles": roles}
    arrays["probabilities"] = probabilities[roles >= 0].astype(np.float32)
    rows = _predictions(gathered, roles, probabilities, folded=bool(splitting.folds))
    right = probabilities.argmax(axis=1) == labels
    if (roles == DEV).any():
        details["facts"]["dev_accuracy"] = float(right[roles == DEV].mean())
    summary = {"model": gathered.recipe.model, "accuracy": float(right[roles >= 0].mean())}
    model = study.save_model(
        KIND,
        name,
        gathered.selection,
        summary=summary,
        details=details,
        arrays=arrays,
        also=partial(write_predictions, rows),
    )
    return scores_of(Run(study, model))


def retrain(study: Study, run: RunName, *, name: str, replace: bool = False) -> Result:
    """Train a run again on its corpus as it is now, with any corrected labels.

    Corrections do not move a document from one part of the split to another, so `compare` then
    shows exactly what they changed.

    Args:
        name: What to call the new run.
        replace: Replace a run of that name, which may be the old one.

    Example:
        workbench retrain nb --name nb-corrected
    """
    old = Run.open(study, run)
    if old.is_imported:
        raise WorkbenchError(f"The run {run!r} was imported, so it cannot be trained here.")
    arguments: dict[str, Any] = old.model.record.call["arguments"]
    changes = {"corpus": old.selection.corpus.name, "name": name, "replace": replace}
    return study.run(Call(train, **arguments | changes))


def _baseline(labels: Ints, splits: Sequence[Split]) -> float:
    """The accuracy of always saying the training documents' commonest class."""
    right = [labels[split.test] == np.bincount(labels[split.train]).argmax() for split in splits]
    return float(np.concatenate(right).mean())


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


def _warnings(examples: Examples, experiment: "Experiment", splits: list[Split]) -> Iterator[str]:
    """Reasons not to take the accuracy at face value."""
    from workbench_analysis.classify.diagnosis import giveaways

    if examples.recipe.fit_on_all:
        yield "Vocabulary, IDF and SVD were fitted on held-out text too (--fit-on-all)."
    if copies := sum(len(straddling(split, examples.copies)) for split in splits):
        yield (
            f"Test documents that also stand in the training set: {copies:,}. "
            "`errors RUN --show all --duplicates` lists them."
        )
    tested = np.concatenate([split.test for split in splits])
    if corrected := int((examples.labels != examples.first_labels)[tested].sum()):
        yield (
            f"Corrected labels among the test documents: {corrected:,}. Correcting only what a "
            "model got wrong flatters it."
        )
    rows, block = splits[0].train, experiment.counts.blocks[0]
    found = giveaways(block[rows], examples.labels[rows], len(examples.classes))
    for giveaway in found[:_GIVEAWAYS_TOLD]:
        [feature] = experiment.vocabularies[0].names(np.array([giveaway.column]))
        label = examples.classes[giveaway.label]
        yield (
            f"{feature!r} gives the label away: it is in {giveaway.coverage:.0%} of the {label} "
            f"training documents, and {giveaway.precision:.1%} of those that hold it are {label}. "
            "If the labels came from it, remove it with --drop or --stop-words."
        )
