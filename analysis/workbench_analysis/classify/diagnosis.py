"""Faults in the data: features that give the label away, weak slices and wrong labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Bools, Floats, Ints, bounds_of
from workbench_analysis.classify.encoding import presence, sum_by_class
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


def giveaways(counts: Sparse, labels: Ints, class_count: int) -> list[Giveaway]:
    """For each class, the commonest feature that nearly settles the label by itself, if any.

    It must lie in 40% of the class, and leave at most 4% of the doubt that the prior leaves.
    """
    sizes = np.bincount(labels, minlength=class_count)
    holding = sum_by_class(presence(counts), labels, class_count)
    totals = holding @ np.ones(class_count)
    columns = np.flatnonzero(totals >= GIVEAWAY_SUPPORT)
    coverage, precision = holding[columns] / sizes, holding[columns] / totals[columns, None]
    doubt = (1 - precision) / (1 - sizes / len(labels))
    telling = np.where((coverage >= GIVEAWAY_COVERAGE) & (doubt <= GIVEAWAY_DOUBT), coverage, 0)
    best = {int(label): telling[:, label].argmax() for label in np.flatnonzero(telling.any(axis=0))}
    return [
        Giveaway(
            int(columns[row]), label, float(coverage[row, label]), float(precision[row, label])
        )
        for label, row in best.items()
    ]


class Slices(NamedTuple):
    """Slices with more than their share of the errors, the least likely by chance first."""

    columns: Ints
    support: Ints
    errors: Ints
    p: Floats
    q: Floats
    examined: int


def membership(slices: Sequence[Ints], document_count: int) -> Sparse:
    """Documents by slices, from the rows in each slice."""
    rows = np.concatenate(slices)
    cells = (np.ones(len(rows), np.float32), rows, bounds_of(list(map(len, slices))))
    return sparse.csc_array(cells, shape=(document_count, len(slices))).tocsr()


def weak_slices(members: Sparse, wrong: Bools, min_support: int) -> Slices:
    """Test every column of a documents-by-slices matrix for an excess of errors.

    p is Fisher's one-sided exact test against the other documents. Among thousands of slices
    some have a small p by luck, so q is Benjamini and Hochberg's false discovery rate.
    """
    from scipy.stats import hypergeom

    right, errors = sum_by_class(presence(members), wrong.astype(int), 2).astype(np.int64).T
    support, total = right + errors, len(wrong)
    examined = (support >= min_support) & (support < total)
    columns = np.flatnonzero(examined & (errors * total > support * wrong.sum()))
    cases, case_of = np.unique(
        support[columns] * (total + 1) + errors[columns], return_inverse=True
    )
    sizes, hits = np.divmod(cases, total + 1)
    p = hypergeom.sf(hits - 1, total, wrong.sum(), sizes)[case_of]
    order = np.argsort(p, kind="stable")
    columns, p = columns[order], p[order]
    q = np.minimum.accumulate((p * examined.sum() / np.arange(1, len(p) + 1))[::-1])[::-1]
    return Slices(columns, support[columns], errors[columns], p, q.clip(0, 1), int(examined.sum()))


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
