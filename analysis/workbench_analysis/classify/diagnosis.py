"""Wrong labels."""

import numpy as np

from workbench_analysis.arrays import Floats, Ints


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
