"""Judging a recipe on documents that it did not learn from: one split, or cross-validation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.experiment import Fit, Trainer
from workbench_analysis.classify.label_sets import commonest
from workbench_analysis.classify.reserve import Scored, reserve_of
from workbench_analysis.classify.splits import Split
from workbench_analysis.classify.targets import Targets, are_sets, is_right

_FEWEST_DRAWN = 35

Tuner = Callable[[Trainer, Split, int], Trainer]
"""Given a split and its number, the experiment with the parameter to use on it."""


class Validation(NamedTuple):
    folds: list[Fit]
    """Empty without cross-validation."""
    final: Fit
    """For new text. After cross-validation it has learnt from every document."""
    probabilities: Floats
    """Documents by classes, from a fit that held each out; 0 if none did."""
    reserve: Ints
    """The rows that were held out and not tested, on which choices may be made."""
    scores: Floats | None = None
    """After cross-validation, what the probabilities were made from."""


def validate(
    experiment: Trainer,
    splits: Sequence[Split],
    copies: Ints,
    tuned: Tuner | None,
    *,
    is_drawn: bool = False,
) -> Validation:
    """Fit on each split, of which several are folds, and predict what it holds out.

    `is_drawn` says that only the test documents were chosen at random.
    """
    tuned = tuned or (lambda untuned, *_: untuned)
    if len(splits) == 1:
        [split], working = splits, tuned(experiment, splits[0], 0)
        if is_drawn and len(split.test) >= _FEWEST_DRAWN and not are_sets(experiment.labels):
            return _calibrated_on_the_draw(working, split)
        return _held_out(working, split, copies)
    size, fits = len(experiment.labels), []
    scores = np.zeros((size, len(experiment.classes)))
    for number, split in enumerate(splits):
        working = experiment.reporting_as(f"Fold {number + 1} of {len(splits)}")
        fits.append(tuned(working, split, number).fit(split.train))
        scores[split.test] = experiment.scores(fits[-1].classifier, split.test)
    # A fold is calibrated on the scores of the others, so that its own labels have no say.
    probabilities = np.zeros_like(scores)
    tested = np.sort(np.concatenate([split.test for split in splits]))
    for number, (train, _, test) in enumerate(splits):
        others = train[np.isin(train, tested)]
        fits[number] = _settled(experiment, fits[number], Scored(others, scores[others]))
        probabilities[test] = fits[number].classifier.probabilities_from(scores[test])
    whole = splits[0]._replace(train=np.arange(size))
    final = tuned(experiment.reporting_as("All the documents"), whole, len(splits)).fit(whole.train)
    final = _settled(experiment, final, Scored(tested, scores[tested]))
    return Validation(fits, final, probabilities, np.zeros(0, np.int64), scores)


def out_of_fold_scores(experiment: Trainer, folds: Sequence[Split]) -> Floats:
    scores = np.zeros((len(experiment.labels), len(experiment.classes)))
    for train, _, test in folds:
        scores[test] = experiment.scores(experiment.fit(train).classifier, test)
    return scores


def _held_out(experiment: Trainer, split: Split, copies: Ints) -> Validation:
    fit = experiment.fit(split.train)
    reserve = reserve_of(experiment, fit, split, copies)
    experiment.progress("Calibrating", 0, None)
    fit = _settled(experiment, fit, reserve)
    experiment.progress("Calibrating", 0, None)
    probabilities = np.zeros((len(experiment.labels), len(experiment.classes)))
    probabilities[reserve.rows] = fit.classifier.probabilities_from(reserve.scores)
    probabilities[split.test] = experiment.probabilities(fit.classifier, split.test)
    experiment.progress("Scoring", 0, None)
    return Validation([], fit, probabilities, np.sort(reserve.rows))


def _calibrated_on_the_draw(experiment: Trainer, split: Split) -> Validation:
    """Documents that a model chose as its hardest would make it too modest about ordinary ones.

    Each tenth of the drawn ones is calibrated on the others, so that its own labels have no say.
    """
    fit, rows = experiment.fit(split.train), split.test
    scores, tenths = experiment.scores(fit.classifier, rows), np.arange(len(rows)) % 10
    probabilities = np.zeros((len(experiment.labels), len(experiment.classes)))
    for own in (tenths == tenth for tenth in range(10)):
        classifier = _settled(experiment, fit, Scored(rows[~own], scores[~own])).classifier
        probabilities[rows[own]] = classifier.probabilities_from(scores[own])
    return Validation([], _settled(experiment, fit, Scored(rows, scores)), probabilities, rows[:0])


def _settled(experiment: Trainer, fit: Fit, held_out: Scored) -> Fit:
    labels = experiment.labels[held_out.rows]
    return fit._replace(classifier=fit.classifier.settled_on(held_out.scores, labels))


def baseline_accuracy(labels: Targets, class_count: int, splits: Sequence[Split]) -> float:
    """Of always saying the training documents' commonest class."""
    right = [
        is_right(labels[test], commonest(labels[train], class_count)) for train, _, test in splits
    ]
    return float(np.concatenate(right).mean())
