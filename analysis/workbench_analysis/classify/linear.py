"""Models that score each class with a weighted sum of the features."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.matrices.sparse import Matrix

_ROUNDING = 1e-9


@dataclass(frozen=True)
class LinearModel:
    """score(class) = bias + Σ value · weight, plus Σ `absent` over the features that are 0."""

    weights: Floats
    """Features by classes. Two classes may share one column: the second's lead over the first."""
    bias: Floats
    absent: Floats | None = None

    def scores(self, matrix: Matrix) -> Floats:
        """Documents by classes."""
        return _with_exact_ties(matrix @ self._slopes + self._intercepts)

    def shifted(self, offsets: Floats) -> "LinearModel":
        """With something added to the score of each class."""
        return replace(
            self, bias=self.bias + (np.diff(offsets) if len(self.bias) == 1 else offsets)
        )

    def contrast(self, towards: int, against: int | None = None) -> "LinearModel":
        """The one-column model of a class's lead over another, or over the mean of the others."""
        classes = max(len(self.bias), 2)
        signs = np.full(classes, -1 / (classes - 1)) if against is None else np.zeros(classes)
        if against is not None:
            signs[against] = -1
        signs[towards] = 1
        signs = signs[-len(self.bias) :, None]
        absent = None if self.absent is None else self.absent @ signs
        return LinearModel(self.weights @ signs, self.bias @ signs, absent)

    @property
    def theta(self) -> Floats:
        """The bias above the weights, so that the scores are [1, x] · θ.

        Two classes have one column, the second's lead. What absent features add is folded in.
        """
        theta = np.vstack([self._intercepts, self._slopes])
        return np.diff(theta) if theta.shape[1] == 2 else theta

    @cached_property
    def _slopes(self) -> Floats:
        return by_class(self.weights if self.absent is None else self.weights - self.absent)

    @cached_property
    def _intercepts(self) -> Floats:
        return by_class(self.bias if self.absent is None else self.bias + self.absent.sum(axis=0))


def _with_exact_ties(scores: Floats) -> Floats:
    """Scores that only rounding keeps from the best are made equal to it, so the first class wins.

    Otherwise the order in which a sum happened to be taken would decide between them.
    """
    best = scores.max(axis=1, keepdims=True)
    return np.where(scores >= best - _ROUNDING * (1 + np.abs(best)), best, scores)


def by_class(values: Floats) -> Floats:
    """A column for each class, where two may have shared one."""
    if values.shape[-1] == 1:
        values = np.concatenate([np.zeros_like(values), values], axis=-1)
    return np.ascontiguousarray(values, np.float64)


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -scores)))


def softmax(scores: Floats) -> Floats:
    """exp(score) / Σ exp(score), which for two classes is the sigmoid of their difference."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
