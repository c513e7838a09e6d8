"""How well predictions match labels, and whether one model really beats another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, lgamma, log, pi, sqrt
from typing import NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints

Z_95 = 1.959963984540054
_BAND_EDGES = tuple(tenth / 10 for tenth in range(11))


@dataclass(frozen=True)
class Confusion:
    counts: Ints
    """True classes by predicted classes."""

    @classmethod
    def of(cls, labels: Ints, predicted: Ints, class_count: int) -> Self:
        cells = np.bincount(labels * np.int64(class_count) + predicted, minlength=class_count**2)
        return cls(cells.reshape(class_count, class_count))

    @property
    def tested(self) -> int:
        return int(self.counts.sum())

    @property
    def correct(self) -> int:
        return int(self.counts.trace())

    @property
    def accuracy(self) -> float:
        return self.correct / self.tested

    @property
    def support(self) -> Ints:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def predictions(self) -> Ints:
        return np.asarray(self.counts.sum(axis=0))

    @property
    def precision(self) -> Floats:
        """Right predictions of a class over all its predictions; 0 if it has none."""
        return np.asarray(self.counts.diagonal() / np.maximum(self.predictions, 1))

    @property
    def recall(self) -> Floats:
        return np.asarray(self.counts.diagonal() / np.maximum(self.support, 1))

    @property
    def f1(self) -> Floats:
        return np.asarray(
            2 * self.counts.diagonal() / np.maximum(self.support + self.predictions, 1)
        )

    def macro(self, by_class: Floats) -> float:
        """The plain mean over the classes that occur as a label or as a prediction."""
        return float(by_class[self.support + self.predictions > 0].mean())

    @property
    def kappa(self) -> float | None:
        """Cohen's κ = 1 - disagreement / the disagreement of chance. None if chance has none."""
        return self._kappa(1 - np.eye(len(self.counts)))

    def weighted_kappa(self, places: Sequence[float]) -> float | None:
        """κ for classes at these places on a scale: a disagreement costs its distance squared."""
        return self._kappa(np.subtract.outer(places, places) ** 2)

    def mean_absolute_error(self, places: Sequence[float]) -> float:
        return float((np.abs(np.subtract.outer(places, places)) * self.counts).sum() / self.tested)

    def _kappa(self, costs: Floats) -> float | None:
        by_chance = self.support @ costs.astype(float) @ self.predictions / max(self.tested, 1)
        return float(1 - (costs * self.counts).sum() / by_chance) if by_chance else None


def wilson_interval(correct: int, tested: int) -> tuple[float, float]:
    """The 95% Wilson score interval, which stays within [0, 1] on small tests."""
    centre = correct + Z_95**2 / 2
    spread = Z_95 * sqrt(correct * (tested - correct) / tested + Z_95**2 / 4)
    total = tested + Z_95**2
    return max((centre - spread) / total, 0.0), min((centre + spread) / total, 1.0)


class Band(NamedTuple):
    """The predictions whose confidence is from `least` to `most`, both included."""

    least: float
    most: float
    tested: int
    correct: int
    confidence: float
    """Their mean."""

    @property
    def accuracy(self) -> float:
        return self.correct / self.tested

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.correct, self.tested)

    @property
    def excess(self) -> float:
        """How far their confidence lies above (or below) the interval of their accuracy."""
        low, high = self.interval
        return self.confidence - min(max(self.confidence, low), high)


def confidence_bands(confidence: Floats, is_right: Bools) -> list[Band]:
    """The tenths that hold any prediction, the surest first.

    A confidence on an edge is in the lower band, and one of NaN is in none.
    """
    bands = []
    for edge, most in pairwise(_BAND_EDGES):
        least = edge and float(np.nextafter(edge, 1))
        if (inside := (confidence >= least) & (confidence <= most)).any():
            counts = int(inside.sum()), int(is_right[inside].sum())
            bands.append(Band(least, most, *counts, float(confidence[inside].mean())))
    return bands[::-1]


def calibration_error(bands: list[Band]) -> float:
    """The mean gap between a band's confidence and its accuracy, weighted by its size."""
    gaps = [abs(band.confidence - band.accuracy) for band in bands]
    return float(np.average(gaps, weights=[band.tested for band in bands]))


def calibration_error_by_chance(bands: list[Band]) -> float:
    """About what perfect confidences would show on so few documents: the mean of |a normal|."""
    gaps = [sqrt(2 / pi * b.confidence * max(1 - b.confidence, 0) / b.tested) for b in bands]
    return float(np.average(gaps, weights=[band.tested for band in bands]))


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p: the chance that fair coins divide the disagreements so unevenly."""
    n = fixed + broken
    tail = sum(
        exp(lgamma(n + 1) - lgamma(i + 1) - lgamma(n - i + 1) - n * log(2))
        for i in range(min(fixed, broken) + 1)
    )
    return min(2 * tail, 1.0)
