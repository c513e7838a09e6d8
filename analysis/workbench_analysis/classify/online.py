"""Two-class logistic regressions that learn from each document once, by AdaGrad.

The objective is that of `logistic.py`. On very many documents one pass in random order does as
well on new text as solving it exactly, which takes dozens. `make bench ONLY=blocks` compares them.
"""

import numpy as np

from workbench_analysis.arrays import Bools, Floats
from workbench_analysis.classify.linear import LinearModel, sigmoid
from workbench_analysis.matrices.sparse import Sparse

_RATE, _RATE_OF_BIAS = 1.0, 0.1
_FIRST_SQUARES = 0.03
"""As if each weight had met a gradient already, so that one faint sighting moves it little."""
_STEPS, _FEWEST_IN_A_STEP = 1000, 64
_LAST_RATE = 0.1
"""The rate falls evenly to this share of itself, so that the last documents do not decide."""


class OnlineLogistic:
    def __init__(self, start: LinearModel, scales: Floats, c: float, documents: int) -> None:
        """`scales`, features by classes, multiply the features. `documents` are all to come."""
        self._weights, self._bias = start.weights.copy(), start.bias.copy()
        self._freedom = np.square(scales, dtype=np.float32)
        self._squares = np.full_like(self._weights, _FIRST_SQUARES)
        self._bias_squares = np.ones_like(self._bias)
        self._c, self._documents, self._done = c, documents, 0

    @property
    def documents_in_a_step(self) -> int:
        return max(self._documents // _STEPS, _FEWEST_IN_A_STEP)

    @property
    def model(self) -> LinearModel:
        return LinearModel(self._weights, self._bias)

    def step(self, matrix: Sparse, positive: Bools) -> Floats:
        """Learn from some documents, and give the scores that they had before.

        The weights are kept multiplied by their scales, so the matrix need not be.
        """
        scores = matrix @ self._weights + self._bias
        errors = (sigmoid(scores) - positive).astype(np.float32)
        pace = 1 - (1 - _LAST_RATE) * self._done / self._documents
        gradient = matrix.T @ errors
        pulls = gradient * self._freedom
        self._squares += np.multiply(gradient, pulls, out=gradient)
        rates = np.sqrt(self._squares, out=gradient)
        np.divide(_RATE * pace, rates, out=rates)
        self._weights -= np.multiply(pulls, rates, out=pulls)
        # These documents' share of the penalty. As a divisor it cannot overshoot, whatever C is.
        rates *= len(errors) / self._documents / self._c
        self._weights /= np.add(rates, 1, out=rates)
        self._bias_squares += errors.sum(axis=0) ** 2
        self._bias -= _RATE_OF_BIAS * pace * errors.sum(axis=0) / np.sqrt(self._bias_squares)
        self._done += len(errors)
        return np.asarray(scores)
