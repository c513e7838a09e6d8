"""Naive Bayes in three steps: count, smooth, score."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints, run_starts
from workbench_analysis.classify.encoding import sum_by_class
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.linear import LinearModel
from workbench_analysis.classify.targets import Targets
from workbench_analysis.matrices.sparse import Sparse


@dataclass(frozen=True)
class ClassCounts:
    features: Floats
    """Features by classes."""
    documents: Ints
    repeats: Floats | float = 1.0
    """How many features each row stands for, as a column."""

    @classmethod
    def of(cls, matrix: Sparse, labels: Targets, class_count: int) -> Self:
        sizes = class_sizes(labels, class_count)
        return cls(sum_by_class(matrix, labels, class_count), sizes)

    @property
    def log_prior(self) -> Floats:
        return np.asarray(np.log(self.documents / self.documents.sum()))

    def bernoulli(self, alpha: float) -> LinearModel:
        """P(present | class) = (the class's documents with it + α) / (its documents + 2α).

        A feature that a document lacks is evidence too, and adds log(1 - P).
        """
        total = np.log(self.documents + 2 * alpha)
        present = np.log(self.features + alpha) - total
        absent = np.log(self.documents - self.features + alpha) - total
        return LinearModel(present, self.log_prior + (absent * (self.repeats - 1)).sum(0), absent)

    def multinomial(self, alpha: float) -> LinearModel:
        """P(feature | class) = (its count in the class + α) / (all the class's counts + αV)."""
        return LinearModel(self._log_likelihoods(alpha), self.log_prior)

    def merge_alike(self, matrix: Sparse) -> tuple["ClassCounts", Sparse]:
        """Counts and a matrix that score the same, with one column for features counted alike.

        Most features are rare, so they share a few patterns of counts, and trying another α
        costs a logarithm for each pattern instead of one for each feature.
        """
        patterns: Ints = np.zeros(len(self.features), np.int64)
        for column in self.features.T:
            patterns = _ranks(patterns * len(column) + _ranks(column))
        repeats = np.bincount(patterns)
        features = np.zeros((len(repeats), len(self.documents)))
        features[patterns] = self.features
        cells = (matrix.data.astype(np.float64), patterns[matrix.indices], matrix.indptr)
        merged = type(matrix)(cells, shape=(matrix.shape[0], len(repeats)))
        return ClassCounts(features, self.documents, repeats[:, None].astype(float)), merged

    def log_count_ratios(self, totals: Floats | Ints, alpha: float) -> Floats:
        """log P(feature | class) - log P(feature | the other documents), features by classes."""
        others = ClassCounts(totals[:, None] - self.features, self.documents)
        return self._log_likelihoods(alpha) - others._log_likelihoods(alpha)

    def log_rate_ratios(self, totals: Floats | Ints, alpha: float) -> Floats:
        """The same, but smoothed towards 0, as suits a label that few documents have.

        Each side is log((count + α) / (the count that its share of all the features leads one to
        expect + α)). The other smoothing takes every rare feature for a sign of a rare label.
        """
        expected = totals[:, None] * self.features.sum(axis=0) / totals.sum()
        own = (self.features + alpha) / (expected + alpha)
        rest = (totals[:, None] - self.features + alpha) / (totals[:, None] - expected + alpha)
        return np.asarray(np.log(own / rest))

    def _log_likelihoods(self, alpha: float) -> Floats:
        smoothed = self.features + alpha
        return np.asarray(np.log(smoothed / (smoothed * self.repeats).sum(0)))


def _ranks(values: Floats | Ints) -> Ints:
    """Each value's place among the distinct values."""
    ordered = np.sort(values)
    return np.searchsorted(ordered[run_starts(ordered)], values)
