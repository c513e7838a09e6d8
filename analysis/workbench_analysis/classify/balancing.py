"""Keeping a classifier from neglecting its small classes."""

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.linear import softmax
from workbench_analysis.classify.targets import memberships

_EVEN = 0.8
"""Classes are even if the smallest has this share of the largest's documents."""
_FEWEST_DOCUMENTS = 20
_MOST_SCORES, _FEWEST_ROWS = 400_000, 20_000
_SHARPNESS = 3.0
"""For scores of unit spread. A smooth count of right answers keeps a few from deciding."""
_STEPS = 0.3 * 0.88 ** np.arange(40)


def inverse_frequencies(labels: Ints, class_count: int) -> Floats:
    """The weights by which every class counts alike, and which are 1 for even classes."""
    sizes = np.bincount(labels, minlength=class_count).clip(1)
    return np.asarray(len(labels) / class_count / sizes)


def are_uneven(labels: Ints) -> bool:
    sizes = np.bincount(labels)
    return len(labels) >= _FEWEST_DOCUMENTS and bool(sizes.min() < _EVEN * sizes.max())


def best_offsets(scores: Floats, labels: Ints, weights: Floats | None) -> Floats:
    """What to add to each class's scores for the best weighted accuracy, or else macro F1."""
    every = -(-len(labels) // max(_MOST_SCORES // scores.shape[1], _FEWEST_ROWS))
    rows = np.union1d(np.arange(0, len(labels), every), np.unique(labels, return_index=True)[1])
    scores, true = scores[rows], memberships(labels[rows], scores.shape[1])
    means = scores.mean(axis=0)
    centred = scores - means
    spread = (centred - centred.mean(axis=1, keepdims=True)).std()
    if not spread:
        return np.zeros(len(means))
    offsets = np.zeros(len(means))
    for step in _STEPS:
        given = softmax(_SHARPNESS * (centred / spread + offsets))
        gains = _gains_in_f1(given, true) if weights is None else true * weights
        slopes = given * (gains - (given * gains).sum(axis=1, keepdims=True))
        offsets += step * np.sign(slopes.sum(axis=0))
    shifts = offsets * spread - means
    return np.asarray(shifts - shifts.mean())


def _gains_in_f1(given: Floats, true: Bools) -> Floats:
    """The derivative of F1 = 2 · right / (given + true) by each document's share of each class."""
    both = given.sum(axis=0) + true.sum(axis=0)
    return np.asarray(2 * true / both - 2 * (given * true).sum(axis=0) / both**2)
