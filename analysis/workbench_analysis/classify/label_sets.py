"""How well sets of labels match, where a document may have several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints, bounds_of, codes, places_of, ranges
from workbench_analysis.classify.metrics import Confusion
from workbench_analysis.classify.targets import Targets, are_sets
from workbench_data.labels import each_label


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


def without(label: str) -> str:
    """The class of the documents that lack a label."""
    return f"not {label}"


def sets_named(names: Sequence[str], classes: Sequence[str]) -> Bools:
    """Documents by classes, from each one's label or JSON list. An empty name has none."""
    distinct, place = list(dict.fromkeys(names)), places_of(classes)
    sets = np.zeros((len(distinct), len(classes)), bool)
    for row, name in enumerate(distinct):
        sets[row, [place[label] for label in each_label(name or None)]] = True
    return sets[codes(names, distinct)]


def class_sizes(targets: Targets, class_count: int) -> Ints:
    """How many documents have each class or label."""
    if are_sets(targets):
        return np.asarray(targets.sum(axis=0))
    return np.bincount(targets, minlength=class_count)


def commonest(targets: Targets, class_count: int) -> Targets:
    """What a baseline says of every document: the commonest class, or that label alone."""
    code = class_sizes(targets, class_count).argmax()
    return np.asarray(np.arange(class_count) == code if are_sets(targets) else code)


def have(targets: Targets, code: int) -> Bools:
    """Which documents are of a class, or have a label."""
    return np.asarray(targets[:, code] if are_sets(targets) else targets == code)


def overlaps(labels: Bools, predicted: Bools) -> Floats:
    """Each document's own F1: 1 if its set is right, and 0 if no label of it is."""
    sizes = labels.sum(axis=1) + predicted.sum(axis=1)
    return np.asarray(2 * (labels & predicted).sum(axis=1) / sizes)


def _pairs(first: Bools, second: Bools) -> Ints:
    """firstᵀ · second, in time that grows with the pairs and not with the square of the labels."""
    width, sizes = first.shape[1], second.sum(axis=1)
    documents, rows = np.nonzero(first)
    columns = np.nonzero(second)[1][ranges(bounds_of(sizes)[documents], sizes[documents])]
    cells = np.repeat(rows, sizes[documents]) * width + columns
    return np.bincount(cells, minlength=width**2).reshape(width, width)
