"""One class against the rest, at every threshold of its probability."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints

_DECIMALS = range(2, 16)


class Tally(NamedTuple):
    """The four things that can become of a document."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @classmethod
    def of(cls, is_of_class: Bools, is_said: Bools) -> Self:
        return cls(*np.bincount(2 * ~is_said + ~is_of_class, minlength=4).tolist())

    @property
    def said(self) -> int:
        return self.true_positives + self.false_positives

    @property
    def support(self) -> int:
        return self.true_positives + self.false_negatives

    @property
    def precision(self) -> float:
        return self.true_positives / max(self.said, 1)

    @property
    def recall(self) -> float:
        return self.true_positives / max(self.support, 1)

    @property
    def f1(self) -> float:
        return 2 * self.true_positives / max(self.said + self.support, 1)


@dataclass(frozen=True)
class Curve:
    """A point for each distinct probability, the strictest first. The class must occur."""

    thresholds: Floats
    said: Ints
    """How many documents reach each threshold."""
    found: Ints
    """How many of those are of the class."""

    @classmethod
    def of(cls, probabilities: Floats, is_of_class: Bools) -> Self:
        values, places = np.unique(probabilities.astype(float), return_inverse=True)
        said = np.bincount(places)[::-1].cumsum()
        found = np.bincount(places[is_of_class], minlength=len(values))[::-1].cumsum()
        return cls(_round_between(np.append(0, values[:-1]), values)[::-1], said, found)

    @property
    def precision(self) -> Floats:
        return np.asarray(self.found / self.said)

    @property
    def recall(self) -> Floats:
        return np.asarray(self.found / self.found[-1])

    @property
    def average_precision(self) -> float:
        """Σ (recall - the recall before) · precision, with no interpolation."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    def tally(self, point: int) -> Tally:
        said, found, support = int(self.said[point]), int(self.found[point]), int(self.found[-1])
        return Tally(
            found, said - found, support - found, int(self.said[-1]) - said - support + found
        )

    def best_f1(self) -> int:
        return int((self.found / (self.said + self.found[-1])).argmax())

    def with_precision(self, least: float) -> int | None:
        """The strictest point of those that find the most at that precision, if any reaches it."""
        found = np.where(self.precision >= least, self.found, 0)
        return int(found.argmax()) if found.any() else None

    def with_recall(self, least: float) -> int:
        """The most precise point that finds so much, and of equals the one that finds the most."""
        precision = np.where(self.recall >= least, self.precision, -1)
        return int(np.flatnonzero(precision == precision.max())[-1])

    def steps(self, count: int) -> Ints:
        """Points between which neither recall nor the threshold moves by much over 1 / count."""
        marks = np.floor(self.recall * count + 1e-9) - np.floor(self.thresholds * count + 1e-9)
        return np.flatnonzero(np.diff(marks, prepend=-np.inf))


def _round_between(low: Floats, high: Floats) -> Floats:
    """A short decimal near the middle of each gap: it is easy to quote, and safe from rounding."""
    middle, chosen = (low + high) / 2, high
    for decimals in reversed(_DECIMALS):
        rounded = middle.round(decimals)
        chosen = np.where((low < rounded) & (rounded < high), rounded, chosen)
    return chosen
