"""From a model's scores to probabilities that mean what they say, fitted on held-out documents."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.linear import sigmoid, softmax

_POWERS = (1.0, 0.0, 0.25, 0.5, 0.75, 1.25, 1.5)
_EVIDENCE_FOR_A_POWER = 2.0
"""The gain in log likelihood for which a power other than 1 is taken."""
_KNEE_SHARE = 0.1
_LEAST_LEAD, _MOST_LEAD = 0.01, 100.0
"""The range in which the mean lead's calibrated log odds are sought."""
_HALVINGS = 14
_MOST_SCORES = 400_000
_FEWEST_ROWS = 3_000
_NEWTON_STEPS = 30
_PULL_OF_ALL_LABELS = 3.0
_LEAST_SLOPE = 0.01


@dataclass(frozen=True)
class Temperature:
    """P = softmax(factor · scores), where factor = slope · (lead + knee) ^ (power − 1).

    The lead is the best score less the second best. With a power of 1 this is temperature scaling.
    Naive Bayes needs a lower one, as its lead grows with a text's length faster than the evidence
    does. No factor changes the order of the classes.
    """

    slope: float = 1.0
    power: float = 1.0
    knee: float = 1.0

    @classmethod
    def fit(cls, scores: Floats, labels: Ints) -> Self:
        """The mean confidence is made the accuracy, and the likeliest of some powers is taken."""
        every = -(-len(labels) // max(_MOST_SCORES // scores.shape[1], _FEWEST_ROWS))
        scores, right = scores[::every], (scores.argmax(axis=1) == labels)[::every]
        gaps = scores - scores.max(axis=1, keepdims=True)
        if not (typical := float(_leads(gaps).mean())):
            return cls()
        # Laplace's rule: no run of right answers makes a model certain.
        accuracy = (right.sum() + 1) / (len(right) + 2)

        def fitted(power: float) -> tuple[float, Self]:
            shape = cls(typical**-power, power, _KNEE_SHARE * typical)
            shaped, low, high = shape.factors(gaps) * gaps, _LEAST_LEAD, _MOST_LEAD
            for _ in range(_HALVINGS):
                middle = (low * high) ** 0.5
                confidence = 1 / np.exp(middle * shaped).sum(axis=1)
                low, high = (middle, high) if confidence.mean() < accuracy else (low, middle)
            likelihood = np.log(np.where(right, confidence, 1 - confidence).clip(1e-6)).sum()
            likelihood -= 0 if power == 1 else _EVIDENCE_FOR_A_POWER
            return likelihood, cls(middle * shape.slope, power, shape.knee)

        return max(map(fitted, _POWERS), key=lambda each: each[0])[1]

    def factors(self, scores: Floats) -> Floats | float:
        """What the scores of each document are multiplied by."""
        if self.power == 1:
            return self.slope
        return np.asarray(self.slope * (_leads(scores)[:, None] + self.knee) ** (self.power - 1))

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(self.factors(scores) * scores)

    @property
    def numbers(self) -> Floats:
        return np.array([self.slope, self.power, self.knee])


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
        """One curve is fitted to all the labels, and each label's own is drawn towards that."""
        centre, spread = scores.mean(), scores.std() or 1.0
        standard = (scores - centre) / spread
        shared = _logistic_curves(standard.reshape(-1, 1), labels.reshape(-1, 1), np.eye(1, 2), 0.1)
        slopes, offsets = _logistic_curves(standard, labels, shared, _PULL_OF_ALL_LABELS).T
        slopes = slopes.clip(_LEAST_SLOPE) / spread
        return cls(slopes, offsets - slopes * centre)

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
    return Sigmoids(*numbers) if numbers.ndim == 2 else Temperature(*numbers.tolist())
