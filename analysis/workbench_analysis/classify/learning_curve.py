"""How scores grow with the number of training documents, and what twice as many would give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import hypot
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.experiment import Experiment
from workbench_analysis.classify.metrics import Z_95
from workbench_analysis.classify.splits import Split
from workbench_analysis.classify.targets import Targets, are_sets, is_right, memberships
from workbench_data.errors import WorkbenchError

POINTS_FOR_A_FORECAST = 3

_DIVISORS = (16, 8, 4, 2, 1)
"""Each point learns from the training documents divided by one of these."""
_FEWEST_FOR_A_CLASS = 2
_MOST_SAMPLES = 4
_LARGE = 5_000
"""Past so many documents, samples differ so little that one will do."""
_RESAMPLES, _AT_A_TIME = 400, 25
_MOST_GROWTH = 4
_BEND = 0.5
"""The share of a forecast by which a real curve may depart from a power law."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Gain(NamedTuple):
    """What twice the training documents would add, and the range that one such run may show."""

    value: float
    low: float
    high: float
    is_rising: bool
    """Whether the curve has risen by more than the choice of test documents explains."""


def samples(strata: Ints, divisor: int, random: np.random.Generator) -> Iterator[Ints]:
    """Places in `strata`, dealt into equal piles with each stratum's share.

    A pile that would lack a stratum borrows one of its documents, so that all can be learnt.
    """
    order = random.permutation(len(strata))
    order = order[np.argsort(strata[order], kind="stable")]
    firsts = order[np.unique(strata[order], return_index=True)[1]]
    for pile in range(divisor):
        dealt = order[pile::divisor]
        yield np.sort(np.append(dealt, firsts[~np.isin(strata[firsts], strata[dealt])]))


class Attempt(NamedTuple):
    """What a model that learnt from so many documents said of each tested one."""

    trained: float
    said: Targets


@dataclass(frozen=True)
class Point:
    """The mean scores of the attempts at one size."""

    trained: float
    scores: Floats
    """Accuracy and macro F1, on the tested documents and then on each resample of them."""

    @property
    def estimates(self) -> list[Estimate]:
        return list(map(_estimate, self.scores))


def learning_points(experiment: Experiment, splits: Sequence[Split], strata: Ints) -> list[Point]:
    """The smallest first. Several splits are folds, whose tests are taken together."""
    class_count = len(experiment.classes)
    most = len(splits[0].train) / (_FEWEST_FOR_A_CLASS * class_count)
    tried = (_attempts(experiment, splits, strata, d) for d in _DIVISORS if d <= most)
    if not (sizes := list(filter(None, tried))):
        return []
    labels = experiment.labels[np.concatenate([split.test for split in splits])]
    true = memberships(labels, class_count)
    tallies = [
        sparse.vstack([_tallies(labels, true, each.said) for each in attempts], "csr")
        for attempts in sizes
    ]
    # All sizes have the same resamples, so that their differences pair up.
    scores = [
        [_scores(each, weights, class_count) for each in tallies]
        for weights in _weights(len(labels), experiment.recipe.seed)
    ]
    return [
        Point(fmean(each.trained for each in attempts), own)
        for attempts, own in zip(sizes, np.concatenate(scores, axis=2), strict=True)
    ]


def _attempts(
    experiment: Experiment, splits: Sequence[Split], strata: Ints, divisor: int
) -> list[Attempt]:
    """There are none where a sample is too small for the recipe, and leaves it no feature."""
    working = experiment.reporting_as(f"{1 / divisor:.0%} of the documents")
    is_steady = len(splits) > 1 or len(splits[0].train) > divisor * _LARGE
    random, attempts = np.random.default_rng(experiment.recipe.seed), []
    by_fold = [samples(strata[split.train], divisor, random) for split in splits]
    for piles in islice(zip(*by_fold, strict=True), 1 if is_steady else _MOST_SAMPLES):
        smaller = (s._replace(train=s.train[pile]) for s, pile in zip(splits, piles, strict=True))
        try:
            said = [_said(working, split) for split in smaller]
        except WorkbenchError:
            if divisor == 1:
                raise
            return []
        attempts.append(Attempt(fmean(map(len, piles)), np.concatenate(said)))
    return attempts


def _said(experiment: Experiment, split: Split) -> Targets:
    """Calibration changes no class. Sets of labels need thresholds, from the dev documents."""
    classifier = experiment.fit(split.train).classifier
    if are_sets(experiment.labels) and len(split.dev):
        held_out = experiment.scores(classifier, split.dev)
        classifier = classifier.settled_on(held_out, experiment.labels[split.dev])
    return classifier.decision.said(experiment.probabilities(classifier, split.test))


def gains_by_doubling(points: Sequence[Point]) -> list[Gain]:
    """Of accuracy and macro F1, if the error goes on falling as a power of the size."""
    quarter, half, whole = points[-POINTS_FOR_A_FORECAST:]
    before, now = (np.maximum(1 - point.scores, 1e-9) for point in (quarter, whole))
    # An error of nearly 0 that then grows would otherwise be forecast to grow without bound.
    kept = np.minimum(now / before, _MOST_GROWTH) ** (1 / np.log2(whole.trained / quarter.trained))
    # One training differs from the next by about as much as the last doubling's gain is unsure.
    luck = (whole.scores - half.scores).std(axis=1)
    gains = []
    for resampled, spread in zip(now * (1 - kept), luck.tolist(), strict=True):
        trend = _estimate(resampled)
        value = max(trend.value, 0)
        margin = hypot(Z_95 * resampled.std(), Z_95 * spread, _BEND * value)
        gains.append(Gain(value, value - margin, value + margin, trend.low > 0))
    return gains


def _weights(documents: int, seed: int) -> Iterator[Floats]:
    """Documents by resamples: how often each counts. In the first of all, each counts once."""
    random = np.random.default_rng(seed)
    yield np.ones((documents, 1))
    for _ in range(_RESAMPLES // _AT_A_TIME):
        drawn = random.integers(documents, size=(documents, _AT_A_TIME))
        cells = drawn * _AT_A_TIME + np.arange(_AT_A_TIME)
        yield np.bincount(cells.ravel(), minlength=drawn.size).reshape(drawn.shape) * 1.0


def _tallies(labels: Targets, true: Bools, said: Targets) -> sparse.csr_array:
    """A column for each document: whether it is right, then F1's two terms for each class."""
    own, given = (sparse.csr_array(m, dtype=float) for m in (true, memberships(said, len(true.T))))
    right = sparse.csr_array(is_right(labels, said)[:, None], dtype=float)
    return sparse.hstack([right, 2 * own * given, own + given]).T.tocsr()


def _scores(tallies: sparse.csr_array, weights: Floats, class_count: int) -> Floats:
    """Accuracy and macro F1 by resamples, as the mean over the attempts whose tallies these are."""
    sums = (tallies @ weights).reshape(-1, 1 + 2 * class_count, weights.shape[1])
    found, occurring = np.split(sums[:, 1:], 2, axis=1)
    f1 = (found / np.maximum(occurring, 1)).sum(axis=1) / (occurring > 0).sum(axis=1)
    return np.array([sums[:, 0].mean(axis=0) / len(weights), f1.mean(axis=0)])


def _estimate(scores: Floats) -> Estimate:
    return Estimate(float(scores[0]), *np.quantile(scores[1:], [0.025, 0.975]).tolist())
