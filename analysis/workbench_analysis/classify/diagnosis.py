"""Faults in the data: features that give the label away, and wrong labels."""

from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.encoding import presence, sum_by_class
from workbench_analysis.classify.targets import Targets, memberships
from workbench_analysis.matrices.sparse import Sparse

GIVEAWAY_COVERAGE = 0.4
GIVEAWAY_SUPPORT = 20
GIVEAWAY_DOUBT = 0.04


class Giveaway(NamedTuple):
    column: int
    label: int
    coverage: float
    """The share of the class's documents that hold it."""
    precision: float
    """The share of the documents holding it that are of the class."""


def giveaways(counts: Sparse, labels: Targets, class_count: int) -> list[Giveaway]:
    """For each class, the commonest feature that nearly settles the label by itself, if any.

    It must lie in 40% of the class, and leave at most 4% of the doubt that the prior leaves.
    """
    sizes = memberships(labels, class_count).sum(axis=0).clip(1)
    holding = sum_by_class(presence(counts), labels, class_count)
    totals = np.bincount(counts.indices, minlength=counts.shape[1])
    columns = np.flatnonzero(totals >= GIVEAWAY_SUPPORT)
    coverage, precision = holding[columns] / sizes, holding[columns] / totals[columns, None]
    doubt = (1 - precision) / (1 - sizes / len(labels)).clip(1e-9)
    telling = np.where((coverage >= GIVEAWAY_COVERAGE) & (doubt <= GIVEAWAY_DOUBT), coverage, 0)
    best = {int(label): telling[:, label].argmax() for label in np.flatnonzero(telling.any(axis=0))}
    return [
        Giveaway(
            int(columns[row]), label, float(coverage[row, label]), float(precision[row, label])
        )
        for label, row in best.items()
    ]


def likely_wrong_labels(probabilities: Floats, labels: Ints) -> Ints:
    """Rows whose label an out-of-fold model confidently contradicts, the most doubtful first.

    This is confident learning's rule: the predicted class is at least as probable as it is, on
    average, for the documents that carry it. Rows are ranked by P(label) - P(predicted).
    """
    rows, class_count = np.arange(len(labels)), probabilities.shape[1]
    predicted, own = probabilities.argmax(axis=1), probabilities[rows, labels]
    sizes = np.maximum(np.bincount(labels, minlength=class_count), 1)
    thresholds = np.bincount(labels, own, class_count) / sizes
    best = probabilities[rows, predicted]
    suspects = np.flatnonzero((predicted != labels) & (best >= thresholds[predicted] - 1e-9))
    return suspects[np.argsort((own - best)[suspects], kind="stable")]
