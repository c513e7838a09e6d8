"""Which labels are likely to be wrong, by a model of how wrong labels come about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.linear import sigmoid, softmax
from workbench_analysis.classify.targets import memberships

LEAST_DOUBT = 0.35
"""Below a half, since reading a right label costs less than leaving a wrong one."""
_MOST_NOISE = 0.5
_START_SLOPE, _START_NOISE = 1.0, -2.0
"""The log of the slope, and the log odds of the noise: what few documents leave them near."""
_PULL = 0.1


class Doubts(NamedTuple):
    rows: Ints
    """Those whose labels are in doubt, the most doubtful first."""
    chances: Floats
    """For every row, the chance that its label is wrong."""
    share: float
    """Of all the labels, how many seem to be wrong."""


def doubts_of(opinions: Sequence[Floats], labels: Ints) -> Doubts:
    """From the scores of some models that saw none of the documents. The first must disagree.

    A share ρ of the labels is taken to have been changed to one of the K − 1 others at random. If
    p is the chance that a document is truly of its label's class, it has that label with the
    chance ρ(1 − p)/(K − 1) + (1 − ρ)p, and the first term's part of that is the doubt. The models
    learnt from the wrong labels too, so their scores get slopes and offsets, fitted along with ρ.
    """
    from scipy.optimize import minimize

    scores, count = np.stack(list(map(_standardised, opinions)), axis=-1), len(opinions)
    given, others = memberships(labels, scores.shape[1]), scores.shape[1] - 1
    start = np.array([_START_NOISE, *[_START_SLOPE - np.log(count)] * count, *[0] * (others + 1)])
    slopes, offsets = slice(1, 1 + count), slice(1 + count, None)

    def chances(settings: Floats) -> tuple[float, Floats, Floats, Floats]:
        """ρ; each class's chance; and the chances of the label by a slip, and of the label."""
        noise = _MOST_NOISE * float(sigmoid(settings[0]))
        classes = softmax(scores @ np.exp(settings[slopes]) + settings[offsets])
        by_slip = noise * (1 - classes[given]) / others
        return noise, classes, by_slip, by_slip + (1 - noise) * classes[given]

    def loss(settings: Floats) -> tuple[float, Floats]:
        noise, classes, _, either = chances(settings)
        own, away = classes[given], settings - start
        by_score = ((1 - noise - noise / others) * own / either)[:, None] * (given - classes)
        by_slopes = np.exp(settings[slopes]) * np.tensordot(by_score, scores)
        by_noise = (((1 - own) / others - own) / either).sum() * noise * (1 - noise / _MOST_NOISE)
        gradient = np.array([by_noise, *by_slopes, *by_score.sum(axis=0)])
        return _PULL * (away @ away) / 2 - np.log(either).sum(), _PULL * away - gradient

    bounds = [(-20, 20), *[(-5, 5)] * count, *[(None, None)] * (others + 1)]
    noise, _, by_slip, either = chances(minimize(loss, start, jac=True, bounds=bounds).x)
    doubts = by_slip / either
    rows = np.flatnonzero((doubts >= LEAST_DOUBT) & (opinions[0].argmax(axis=1) != labels))
    return Doubts(rows[np.argsort(-doubts[rows], kind="stable")], doubts, noise)


def log_of(probabilities: Floats) -> Floats:
    """As scores."""
    return np.asarray(np.log(probabilities.astype(float).clip(1e-30)))


def _standardised(scores: Floats) -> Floats:
    scores = scores - scores.mean(axis=0)
    scores -= scores.mean(axis=1, keepdims=True)
    return np.asarray(scores / (scores.std() or 1))


def doubts_of_sets(probabilities: Floats, labels: Bools) -> Doubts:
    """Each label is judged alone, as there or not, and a document by the most doubtful."""
    each = [
        doubts_of([log_of(np.column_stack([1 - chances, chances]))], is_there.astype(np.int64))
        for chances, is_there in zip(probabilities.T, labels.T, strict=True)
    ]
    chances = np.max([label.chances for label in each], axis=0)
    rows = np.unique(np.concatenate([label.rows for label in each]))
    share = 1 - float(np.prod([1 - label.share for label in each]))
    return Doubts(rows[np.argsort(-chances[rows], kind="stable")], chances, share)
