"""Two-class logistic regression on a large sparse matrix, solved by L-BFGS.

The weights w minimise ½‖w‖² + C · Σ log(1 + exp(−y · w·x)), where y is ±1 and the bias is the
weight of one more feature that is always 1. That is liblinear's problem. scikit-learn is dropping
liblinear for it, and its other solvers take several times as long on n-grams. scipy's L-BFGS-B
takes twice as long or more. `make bench ONLY=solvers` compares them.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Floats
from workbench_analysis.matrices.sparse import Sparse, with_values

# The penalty keeps the best weights within ‖gradient‖ of the present ones, so this bounds their
# relative error. In practice that is a tenth as large.
_TOLERANCE = 0.05
_LEAST_MOVE = 1e-4
_REMEMBERED_STEPS = 6
# N-grams occur together, so the Hessian's diagonal overstates how far they act apart. This share
# of it took the fewest passes on five corpora, and half as many as none.
_DIAGONAL_SHARE = 0.003
# A higher C or longer rows only widen the margins, so a document's curvature levels off.
_MOST_CURVATURE = 200
_LINE_TOLERANCE, _MOST_LINE_STEPS = 1e-3, 60
# A pass for 16 classes takes as long as four passes for one, but for fewer than 4 it saves nothing.
_FEWEST_TOGETHER, _MOST_TOGETHER = 4, 16
_CELLS_TOGETHER = 4_000_000
"""Classes times documents and features. Each takes about 80 bytes while it is being fitted."""

Fit = tuple[Floats, float]
"""Weights and a bias."""


class _Step(NamedTuple):
    move: Floats
    gradient_change: Floats
    curvature: float
    """The product of the two."""


@dataclass(frozen=True)
class LogisticSolver:
    """Fits classes to the same matrix, which is never copied for a class."""

    matrix: Sparse
    c: float
    most_passes: int

    @property
    def most_together(self) -> int:
        """How many classes to give `fit_together` at once."""
        return max(1, min(_MOST_TOGETHER, _CELLS_TOGETHER // sum(self.matrix.shape)))

    def fit(self, positive: Bools, scale: Floats, report: Callable[[], None]) -> Fit:
        """The weights and bias for the features multiplied by `scale`."""
        return self.fit_together([positive], [scale], report)[0]

    def fit_together(
        self, positives: Sequence[Bools], scales: Sequence[Floats], report: Callable[[], None]
    ) -> list[Fit]:
        """What `fit` gives for each class. They keep in step, and share each pass of the matrix."""
        descents = [self._descent(*each, report) for each in zip(positives, scales, strict=True)]
        waiting = {place: next(descent) for place, descent in enumerate(descents)}
        fits: dict[int, Fit] = {}
        is_transposed = True
        while waiting:
            products = self._products(list(waiting.values()), is_transposed=is_transposed)
            for place, product in zip(list(waiting), products, strict=True):
                try:
                    waiting[place] = descents[place].send(product)
                except StopIteration as end:
                    fits[place] = end.value
                    del waiting[place]
            is_transposed = not is_transposed
        return [fits[place] for place in range(len(descents))]

    def _products(self, vectors: list[Floats], *, is_transposed: bool) -> list[Floats]:
        """Each sum is taken in the same order, whether alone or together."""
        if len(vectors) < _FEWEST_TOGETHER:
            return [v @ self._single if is_transposed else self._single @ v for v in vectors]
        matrix = self._for_many.T if is_transposed else self._for_many
        return list(_transposed(matrix @ _transposed(np.array(vectors))))

    def _descent(
        self, positive: Bools, scale: Floats, report: Callable[[], None]
    ) -> Generator[Floats, Floats, Fit]:
        """It yields vectors, and is sent their products with Xᵀ and with X by turns."""
        signs, scale = np.where(positive, 1.0, -1.0), scale.astype(np.float32)
        freedom = self._freedom(positive, scale)

        def gradient_at(weights: Floats, margins: Floats) -> Generator[Floats, Floats, Floats]:
            errors = (self.c * signs * _doubts(margins)).astype(np.float32)
            return np.asarray(weights - np.append((yield errors) * scale, errors.sum()))

        weights, margins = np.zeros_like(freedom), np.zeros(len(signs))
        gradient = yield from gradient_at(weights, margins)
        steps: deque[_Step] = deque(maxlen=_REMEMBERED_STEPS)
        for _ in range(self.most_passes):
            if np.linalg.norm(gradient) <= _TOLERANCE * np.linalg.norm(weights[:-1]):
                break
            report()
            direction = _direction(gradient, steps, freedom)
            slopes = signs * ((yield direction[:-1] * scale) + direction[-1])
            length = self._best_length(weights, direction, margins, slopes)
            move = length * direction
            weights, margins = weights + move, margins + length * slopes
            before, gradient = gradient, (yield from gradient_at(weights, margins))
            change = gradient - before
            steps.append(_Step(move, change, float(move @ change)))
            has_stalled = np.linalg.norm(move) <= _LEAST_MOVE * np.linalg.norm(weights[:-1])
            if has_stalled or steps[-1].curvature <= 0:
                break
        return weights[:-1], float(weights[-1])

    def scores_if_unseen(
        self, positive: Bools, scale: Floats, weights: Floats, bias: float
    ) -> Floats:
        """About what each training document would score had the model not learnt from it.

        One Newton step takes a document out: its score falls by C · (y − P) · xᵀH⁻¹x. The Hessian H
        is taken to be its diagonal, and x is measured from the mean, which the bias stands for.
        """
        scale = scale.astype(np.float32)
        scores = self._single @ (weights * scale) + bias
        chances = _doubts(-scores)
        curvatures = (self.c * chances * (1 - chances)).astype(np.float32) @ self._squares
        freedom, mean = scale**2 / (1 + scale**2 * curvatures), self._column_means
        sway = self._squares @ freedom - 2 * (self._single @ (mean * freedom)) + mean**2 @ freedom
        return np.asarray(scores - self.c * (positive - chances) * sway)

    def _freedom(self, positive: Bools, scale: Floats) -> Floats:
        """A guess at the inverse Hessian, as a diagonal: common features take shorter steps."""
        squares = np.append(self._column_squares * scale**2, np.float32(len(positive)))
        curvature = min(self.c * positive.var(), _MOST_CURVATURE * len(positive) / squares.sum())
        return np.asarray(1 / (1 + _DIAGONAL_SHARE * curvature * squares), np.float32)

    def _best_length(
        self, weights: Floats, direction: Floats, margins: Floats, slopes: Floats
    ) -> float:
        """How far to go: Newton's method along the line, which needs no pass over the matrix."""
        along, square = float(weights @ direction), float(direction @ direction)
        length, short, long = 1.0, 0.0, np.inf
        for _ in range(_MOST_LINE_STEPS if square else 0):
            doubts = _doubts(margins + length * slopes)
            pulls = self.c * doubts * slopes
            slope = along + length * square - pulls.sum()
            change = slope / (square + (pulls * (1 - doubts) * slopes).sum())
            if abs(change) <= _LINE_TOLERANCE * length:
                break
            short, long = (short, length) if slope > 0 else (length, long)
            length = length - change if short < length - change < long else (short + long) / 2
        return float(length)

    @cached_property
    def _single(self) -> Sparse:
        """In single precision, since a pass takes as long as reading the matrix."""
        return self.matrix.astype(np.float32, copy=False)

    @cached_property
    def _for_many(self) -> Sparse:
        """Laid out along its longer side, so that what is reached at random stays in the cache."""
        documents, features = self.matrix.shape
        return self._single.tocsc() if documents < features else self._single

    @cached_property
    def _squares(self) -> Sparse:
        return with_values(self._single, np.square(self._single.data))

    @cached_property
    def _column_squares(self) -> Floats:
        return np.asarray(self._squares.sum(axis=0)).ravel()

    @cached_property
    def _column_means(self) -> Floats:
        return np.asarray(self._single.sum(axis=0) / self.matrix.shape[0]).ravel()


def _transposed(block: Floats) -> Floats:
    return np.ascontiguousarray(block.T)


def _doubts(margins: Floats) -> Floats:
    """The probability given to the wrong class, 1 / (1 + exp(margin))."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(margins)))


def _direction(gradient: Floats, steps: Sequence[_Step], freedom: Floats) -> Floats:
    """−H⁻¹ · gradient by L-BFGS's two loops. `freedom` is the first guess at H⁻¹."""
    direction, shares = -gradient, []
    for step in reversed(steps):
        shares.append(float(step.move @ direction) / step.curvature)
        direction -= shares[-1] * step.gradient_change
    direction *= freedom
    if steps:
        change = steps[-1].gradient_change
        direction *= steps[-1].curvature / float(change @ (freedom * change))
    for step, share in zip(steps, reversed(shares), strict=True):
        direction += (share - float(step.gradient_change @ direction) / step.curvature) * step.move
    return direction
