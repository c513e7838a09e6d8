"""Which labels are likely to be wrong, by a model of how wrong labels come about."""

from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.linear import sigmoid, softmax
from workbench_analysis.classify.targets import memberships

LEAST_DOUBT = 0.375
"""Below a half, since reading a right label costs less than leaving a wrong one."""
_MOST_NOISE = 0.5
_START = 1.0, -2.0
"""The log of the slope, and the log odds of the noise: what few documents leave them near."""
_PULL = 0.1
_SMALLEST = 1e-30


class Doubts(NamedTuple):
    rows: Ints
    """Those whose labels are in doubt, the most doubtful first."""
    chances: Floats
    """For every row, the chance that its label is wrong."""
    share: float
    """Of all the labels, how many seem to be wrong."""


def doubts_of(probabilities: Floats, labels: Ints) -> Doubts:
    """From the probabilities of a model that saw none of the documents.

    A share ρ of the labels is taken to have been changed to one of the K − 1 others at random. If
    p is the chance that a document is truly of its label's class, it has that label with the
    chance ρ(1 − p)/(K − 1) + (1 − ρ)p, and the first term's part of that is the doubt. The model
    learnt from the wrong labels too, so its scores get a slope and offsets, fitted along with ρ.
    """
    from scipy.optimize import minimize

    scores = np.log(probabilities.astype(float).clip(_SMALLEST))
    scores -= scores.mean(axis=0)
    scores -= scores.mean(axis=1, keepdims=True)
    scores /= scores.std() or 1
    given, others = memberships(labels, scores.shape[1]), scores.shape[1] - 1
    start = np.append(_START, np.zeros(others + 1))

    def chances(settings: Floats) -> tuple[float, Floats, Floats, Floats]:
        """ρ; each class's chance; and the chances of the label by a slip, and of the label."""
        noise = _MOST_NOISE * float(sigmoid(settings[1]))
        classes = softmax(np.exp(settings[0]) * scores + settings[2:])
        by_slip = noise * (1 - classes[given]) / others
        return noise, classes, by_slip, by_slip + (1 - noise) * classes[given]

    def loss(settings: Floats) -> tuple[float, Floats]:
        noise, classes, _, either = chances(settings)
        own, away = classes[given], settings - start
        by_score = ((1 - noise - noise / others) * own / either)[:, None] * (given - classes)
        by_slope = np.exp(settings[0]) * (by_score * scores).sum()
        by_noise = (((1 - own) / others - own) / either).sum() * noise * (1 - noise / _MOST_NOISE)
        gradient = np.array([by_slope, by_noise, *by_score.sum(axis=0)])
        return _PULL * (away @ away) / 2 - np.log(either).sum(), _PULL * away - gradient

    bounds = [(-5, 5), (-20, 20), *[(None, None)] * (others + 1)]
    noise, _, by_slip, either = chances(minimize(loss, start, jac=True, bounds=bounds).x)
    doubts = by_slip / either
    rows = np.flatnonzero((doubts >= LEAST_DOUBT) & (probabilities.argmax(axis=1) != labels))
    return Doubts(rows[np.argsort(-doubts[rows], kind="stable")], doubts, noise)


def doubts_of_sets(probabilities: Floats, labels: Bools) -> Doubts:
    """Each label is judged alone, as there or not, and a document by the most doubtful."""
    each = [
        doubts_of(np.column_stack([1 - chances, chances]), is_there.astype(np.int64))
        for chances, is_there in zip(probabilities.T, labels.T, strict=True)
    ]
    chances = np.max([label.chances for label in each], axis=0)
    rows = np.unique(np.concatenate([label.rows for label in each]))
    share = 1 - float(np.prod([1 - label.share for label in each]))
    return Doubts(rows[np.argsort(-chances[rows], kind="stable")], chances, share)
