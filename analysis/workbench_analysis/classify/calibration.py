"""From a model's scores to probabilities that mean what they say, fitted on held-out documents."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.linear import sigmoid, softmax

_POWERS = (1.0, 0.0, 0.25, 0.5, 0.75, 1.5, 2.5, 4.0)
_EVIDENCE_FOR_A_POWER, _EVIDENCE_FOR_A_CLASS = 2.0, 4.0
"""The gains in log likelihood for which a power other than 1, or a class's own curve, is taken."""
_FEWEST_OF_A_CLASS = 20
_KNEE = 0.1
_TOSS_UP_LEAD, _TOSS_UP_MARGIN, _TOSS_UP_EVIDENCE = 0.2, 0.025, 2.0
"""A toss-up's most log odds, its confidence above chance, and the standard errors it needs."""
_LEAST_SLOPE, _MOST_SLOPE = 0.01, 100.0
_HALVINGS = 12
_MOST_SCORES = 400_000
_FEWEST_ROWS = 3_000
_NEWTON_STEPS = 30
_PULL_OF_ALL_LABELS = 3.0
_LIKELY = -1.5
"""In log odds: about the lowest threshold that a label is given."""


class _Curve(NamedTuple):
    """Of one class or, with an array for each, of several documents. Leads have a mean of 1."""

    slope: Any
    power: Any
    toss_up: Any = 0.0

    def factors(self, leads: Floats) -> Floats:
        bent = self.slope * (leads + _KNEE) ** (self.power - 1)
        flat = _TOSS_UP_LEAD / (self.toss_up + _KNEE)
        return np.asarray(np.where(leads < self.toss_up, np.minimum(flat, bent), bent)[:, None])


@dataclass(frozen=True)
class Temperature:
    """P = softmax(factor · scores), where factor = slope · (lead + 0.1) ^ (power − 1).

    The lead is the best score less the second best, as a share of the usual lead. With a power of 1
    this is temperature scaling. Naive Bayes needs a lower one, as its lead grows with a text's
    length faster than the evidence does. A model that favours a class says it on small leads that
    are no better than chance, and those are shown as toss-ups. No factor reorders the classes.
    """

    numbers: Floats
    """A column for each class that may lead: its curve's three numbers, and the usual lead."""

    @classmethod
    def fit(cls, scores: Floats, labels: Ints) -> Self:
        """The classes share one curve, unless a class's own does clearly better."""
        every = -(-len(labels) // max(_MOST_SCORES // scores.shape[1], _FEWEST_ROWS))
        scores, labels = scores[::every], labels[::every]
        said, usual = scores.argmax(axis=1), float(_leads(scores).mean()) or 1.0
        gaps, right = (scores - scores.max(axis=1, keepdims=True)) / usual, said == labels
        shared = _best_curve(gaps, right)
        curves = [shared] * scores.shape[1]
        for leader in np.flatnonzero(np.bincount(said) >= _FEWEST_OF_A_CLASS):
            some = gaps[said == leader], right[said == leader]
            own = _best_curve(*some)
            gain = _likelihood(own, *some) - _likelihood(shared, *some)
            if own.toss_up or gain > _EVIDENCE_FOR_A_CLASS:
                curves[leader] = own
        return cls(np.array([(*curve, usual) for curve in curves]).T)

    def factors(self, scores: Floats) -> Floats:
        """What the scores of each document are multiplied by, as a column."""
        *curve, usual = self.numbers[:, scores.argmax(axis=1)]
        return np.asarray(_Curve(*curve).factors(_leads(scores) / usual) / usual[:, None])

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(self.factors(scores) * scores)


def _best_curve(gaps: Floats, right: Bools) -> _Curve:
    """For each power the mean confidence is made the accuracy, and the likeliest is taken.

    `gaps` are the scores less the best.
    """
    leads = _leads(gaps)
    toss_up = _widest_toss_up(leads, right, 1 / gaps.shape[1] + _TOSS_UP_MARGIN)
    clear = leads >= toss_up
    gaps, right, leads = gaps[clear], right[clear], leads[clear]
    # Laplace's rule: no run of right answers makes a model certain.
    accuracy = (right.sum() + 1) / (len(right) + 2)

    def fitted(power: float) -> _Curve:
        shaped, low, high = _Curve(1, power).factors(leads) * gaps, _LEAST_SLOPE, _MOST_SLOPE
        for _ in range(_HALVINGS):
            slope = (low * high) ** 0.5
            is_shy = _confidence(slope * shaped).sum() < accuracy * len(right)
            low, high = (slope, high) if is_shy else (low, slope)
        return _Curve(slope, power, toss_up)

    return max(map(fitted, _POWERS), key=lambda curve: _likelihood(curve, gaps, right))


def _widest_toss_up(leads: Floats, right: Bools, chance: float) -> float:
    """The lead up to which answers, taken together, are right only by chance; 0 if none clearly."""
    order = np.argsort(leads, kind="stable")
    surplus = np.cumsum(right[order] - chance)
    errors = np.sqrt(chance * (1 - chance) * np.arange(1, len(order) + 1))
    if (surplus / errors).min() > -_TOSS_UP_EVIDENCE:
        return 0.0
    return float(leads[order[np.flatnonzero(surplus < 0)[-1]]])


def _confidence(gaps: Floats) -> Floats:
    return np.asarray(1 / np.exp(gaps).sum(axis=1))


def _likelihood(curve: _Curve, gaps: Floats, right: Bools) -> float:
    """Of which answers are right, less what a bend must earn."""
    confidence = _confidence(curve.factors(_leads(gaps)) * gaps)
    fit = np.log(np.where(right, confidence, 1 - confidence).clip(1e-6)).sum()
    return float(fit - (0 if curve.power == 1 else _EVIDENCE_FOR_A_POWER))


def _leads(scores: Floats) -> Floats:
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    return np.asarray(best - second)


@dataclass(frozen=True)
class Sigmoids:
    """For sets of labels, Platt's P(label) = sigmoid(slope · its score + offset)."""

    slopes: Floats
    offsets: Floats

    @classmethod
    def fit(cls, scores: Floats, labels: Bools) -> Self:
        """One curve is fitted to all the labels, and each label's own is drawn towards that.

        The many plain absences decide those curves, and make them too steep where a label may be
        said. So all are then tilted alike, to fit the likelier cases alone.
        """
        centre, spread = scores.mean(), scores.std() or 1.0
        standard = (scores - centre) / spread
        shared = _logistic_curves(standard.reshape(-1, 1), labels.reshape(-1, 1), np.eye(1, 2), 0.1)
        slopes, offsets = _logistic_curves(standard, labels, shared, _PULL_OF_ALL_LABELS).T
        slopes = slopes.clip(_LEAST_SLOPE) / spread
        offsets = offsets - slopes * centre
        odds = slopes * scores + offsets
        likely = odds > _LIKELY
        [(tilt, shift)] = _logistic_curves(
            odds[likely, None], labels[likely, None], np.eye(1, 2), 1
        )
        tilt = max(tilt, _LEAST_SLOPE)
        return cls(tilt * slopes, tilt * offsets + shift)

    def probabilities(self, scores: Floats) -> Floats:
        return sigmoid(self.slopes * scores + self.offsets)

    @property
    def numbers(self) -> Floats:
        return np.array([self.slopes, self.offsets])


def _logistic_curves(x: Floats, y: Bools, prior: Floats, pull: float) -> Floats:
    """A slope and an offset for each column, by Newton's method with a penalty about `prior`."""
    curves = np.repeat(prior, x.shape[1], axis=0)
    for _ in range(_NEWTON_STEPS):
        chances = sigmoid(curves[:, 0] * x + curves[:, 1])
        errors, doubts = chances - y, chances * (1 - chances)
        gradient = np.stack([(errors * x).sum(0), errors.sum(0)], 1) + pull * (curves - prior)
        moments = [(doubts * x**order).sum(0) for order in (2, 1, 1, 0)]
        hessian = np.stack(moments, 1).reshape(-1, 2, 2) + pull * np.eye(2)
        steps = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        # A whole step from far away can overshoot for ever.
        curves -= steps / np.abs(steps).max(axis=1, keepdims=True).clip(1)
        if np.abs(steps).max() < 1e-4:
            break
    return curves


Calibration = Temperature | Sigmoids


def calibration_of(numbers: Floats) -> Calibration:
    return Sigmoids(*numbers) if len(numbers) == 2 else Temperature(numbers)
