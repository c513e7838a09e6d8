"""How well sets of labels match, where a document may have several."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Ints, bounds_of, ranges
from workbench_analysis.classify.metrics import Confusion


@dataclass(frozen=True)
class SetConfusion(Confusion):
    """Its diagonal counts the labels that were found. Any other cell counts the documents in which
    the row's label was missed and the column's was said in excess.

    A document is right only if its whole set is, so the accuracy is that of exact matches.
    """

    true_counts: Ints
    said_counts: Ints
    documents: int
    exact: int

    @classmethod
    def of_sets(cls, labels: Bools, predicted: Bools) -> Self:
        """Each is documents by labels."""
        counts = _pairs(labels & ~predicted, predicted & ~labels)
        np.fill_diagonal(counts, (labels & predicted).sum(axis=0))
        exact = int((labels == predicted).all(axis=1).sum())
        return cls(counts, labels.sum(axis=0), predicted.sum(axis=0), len(labels), exact)

    @property
    def tested(self) -> int:
        return self.documents

    @property
    def correct(self) -> int:
        return self.exact

    @property
    def support(self) -> Ints:
        return self.true_counts

    @property
    def predictions(self) -> Ints:
        return self.said_counts

    @property
    def missed(self) -> Ints:
        return self.support - self.counts.diagonal()

    @property
    def extra(self) -> Ints:
        return self.predictions - self.counts.diagonal()

    @property
    def micro(self) -> dict[str, float]:
        """Precision, recall and F1 over all labels at once, so the common ones weigh most."""
        found, true, said = map(
            int, (self.counts.trace(), sum(self.support), sum(self.predictions))
        )
        return {
            "precision": found / max(said, 1),
            "recall": found / max(true, 1),
            "f1": 2 * found / max(true + said, 1),
        }


def commonest_set(labels: Bools) -> Bools:
    """The row that most documents have."""
    packed = np.packbits(labels, axis=1)
    rows = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
    _, firsts, sizes = np.unique(rows, return_index=True, return_counts=True)
    return np.asarray(labels[firsts[sizes.argmax()]])


def _pairs(first: Bools, second: Bools) -> Ints:
    """firstᵀ · second, in time that grows with the pairs and not with the square of the labels."""
    width, sizes = first.shape[1], second.sum(axis=1)
    documents, rows = np.nonzero(first)
    columns = np.nonzero(second)[1][ranges(bounds_of(sizes)[documents], sizes[documents])]
    cells = np.repeat(rows, sizes[documents]) * width + columns
    return np.bincount(cells, minlength=width**2).reshape(width, width)
