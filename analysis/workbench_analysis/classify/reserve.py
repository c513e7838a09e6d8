"""Scores to calibrate on: of documents that neither trained the model nor test it."""

from contextlib import suppress
from math import ceil
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats, Ints, distinct
from workbench_analysis.classify.classifier import FEWEST_TO_CALIBRATE
from workbench_analysis.classify.experiment import Fit, Trainer
from workbench_analysis.classify.splits import Split, held_out_folds
from workbench_analysis.classify.targets import are_sets
from workbench_data.errors import WorkbenchError

_FOLDS = 5
_WANTED, _NEEDED = 2_000, 250
_SPARE_WORK = 8_000_000
"""In cells of the matrix times the classes solved for: about a second of fitting."""


class Scored(NamedTuple):
    rows: Ints
    scores: Floats


def reserve_of(experiment: Trainer, fit: Fit, split: Split, copies: Ints) -> Scored:
    """The dev documents and, where those are few, folds of the training ones.

    Each such fold is scored by a model that learnt from the rest of the training documents.
    """
    nothing = Scored(split.dev[:0], np.zeros((0, len(experiment.classes))))
    parts = [nothing]
    if len(split.dev):
        parts.append(Scored(split.dev, experiment.scores(fit.classifier, split.dev)))
    if count := _folds_to_fit(experiment, fit, split, copies):
        working, rows = experiment.reporting_as("Calibrating"), split.train
        labels, seed = experiment.labels[rows], experiment.recipe.seed
        for held in held_out_folds(labels, copies[rows], _FOLDS, seed, count):
            with suppress(WorkbenchError):  # A high --min-count may leave fewer documents no word.
                classifier = working.fit(np.delete(rows, held)).classifier
                parts.append(Scored(rows[held], working.scores(classifier, rows[held])))
    return Scored(*map(np.concatenate, zip(*parts, strict=True)))


def _folds_to_fit(experiment: Trainer, fit: Fit, split: Split, copies: Ints) -> int:
    """As many as give the documents that are needed, or those that are wanted if that is quick."""
    is_wanted = experiment.recipe.calibrated or are_sets(experiment.labels)
    is_wanted &= not experiment.recipe.learner.tunes_encoder  # Each fit would take minutes.
    if len(split.dev) >= _WANTED:
        return 0
    texts = len(distinct(copies[split.train]))
    if not is_wanted or texts < _FOLDS or texts + len(split.dev) < FEWEST_TO_CALIBRATE:
        return 0

    def giving(documents: int) -> int:
        return ceil((documents - len(split.dev)) * _FOLDS / len(split.train))

    affordable = _SPARE_WORK // max(fit.nonzero * (len(experiment.classes) - 1), 1)
    return int(np.clip(max(giving(_NEEDED), min(giving(_WANTED), affordable)), 0, _FOLDS))
