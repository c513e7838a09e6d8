"""Judging a recipe on documents that it did not learn from: one split, or cross-validation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.experiment import Experiment, Fit
from workbench_analysis.classify.splits import Split

DevSplit = Callable[[Split, int], Split]
"""Given a split and its number, that split with a dev part to tune on."""


class Validation(NamedTuple):
    folds: list[Fit]
    """Empty without cross-validation."""
    final: Fit
    """For new text. After cross-validation it has learnt from every document."""
    probabilities: Floats
    """Documents by classes, from the fit that held each out; 0 for a training document."""


def validate(
    experiment: Experiment, splits: Sequence[Split], tune_on: DevSplit | None
) -> Validation:
    """Fit on each split, of which several are folds, and predict what it holds out."""
    is_folded, size = len(splits) > 1, len(experiment.labels)

    def fit(split: Split, number: int, stage: str) -> Fit:
        working = experiment.reporting_as(stage) if is_folded else experiment
        if tune_on:
            inner = tune_on(split, number)
            working = working.tuned(inner.train, inner.dev)
        return working.fit(split.train)

    fits = []
    probabilities = np.zeros((size, len(experiment.classes)))
    for number, split in enumerate(splits):
        fits.append(fit(split, number, f"Fold {number + 1} of {len(splits)}"))
        # Each part alone, as in a sweep: rounding depends on which rows are multiplied together.
        for held_out in filter(len, (split.dev, split.test)):
            probabilities[held_out] = experiment.probabilities(fits[-1].classifier, held_out)
    if not is_folded:
        return Validation([], fits[0], probabilities)
    whole = splits[0]._replace(train=np.arange(size))
    return Validation(fits, fit(whole, len(splits), "All the documents"), probabilities)


def baseline_accuracy(labels: Ints, splits: Sequence[Split]) -> float:
    """Of always saying the training documents' commonest class."""
    right = [labels[split.test] == np.bincount(labels[split.train]).argmax() for split in splits]
    return float(np.concatenate(right).mean())
