"""Passages as points in a few dimensions, where those about one thing lie together.

TF-IDF is divided by the root of each term's total, as in regularised spectral clustering (so that
the commonest words do not take the leading dimensions), and reduced by SVD to little more than two
dimensions for each group. More dimensions would let small, tight groups outweigh the broad ones.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats
from workbench_analysis.matrices.sparse import Matrix, Sparse, squared_lengths, unit_rows
from workbench_analysis.matrices.svd import fit_svd
from workbench_analysis.matrices.tfidf import TfIdf, fit_idf
from workbench_data.progress import Progress, silent

_MOST_DIMENSIONS = 100
_WORDS_BESIDE_MEANING = 0.75
_ROUNDING = 1e-8


def dimensions_for(k: int) -> int:
    return min(2 * k + 4, _MOST_DIMENSIONS)


@dataclass(frozen=True)
class Reduction:
    """From one kind of vector to a direction."""

    axes: Floats
    centre: Floats

    def directions(self, rows: Matrix) -> Floats:
        """A row of zeros stays one."""
        directions = unit_rows(np.asarray(rows @ self.axes.T, np.float32))
        return _from(self.centre, directions, squared_lengths(directions) > 0)

    @classmethod
    def along(cls, axes: Floats, rows: Matrix) -> Self:
        plain = cls(axes.astype(np.float32), np.zeros(len(axes), np.float32))
        directions = plain.directions(rows)
        placed = directions[squared_lengths(directions) > 0]
        centre = placed.mean(axis=0, dtype=np.float64).astype(np.float32)
        # Rows that are all alike would be left with no direction at all.
        are_alike = squared_lengths(placed - centre).max() < _ROUNDING
        return plain if are_alike else replace(plain, centre=centre)


def _from(centre: Floats, rows: Floats, is_placed: Bools) -> Floats:
    return np.asarray(unit_rows((rows - centre) * is_placed[:, None]))


@dataclass(frozen=True)
class Projection:
    term_weights: Floats
    words: Reduction
    mean_meaning: Floats | None = None
    """An encoder's vectors all point much the same way, so their mean is taken off first."""
    meaning: Reduction | None = None

    def weights(self, counts: Sparse) -> Sparse:
        return TfIdf(self.term_weights, sublinear=True).apply(counts)

    def points(self, counts: Sparse, vectors: Floats | None = None) -> Floats:
        """Of unit length, or zero for a passage that gives nothing to go by."""
        by_words = self.words.directions(self.weights(counts))
        if self.meaning is None or self.mean_meaning is None or vectors is None:
            return by_words
        by_meaning = self.meaning.directions(_centred(vectors, self.mean_meaning))
        return np.asarray(unit_rows(np.hstack([by_meaning, _WORDS_BESIDE_MEANING * by_words])))


def _centred(vectors: Floats, mean: Floats) -> Floats:
    return _from(mean, vectors, squared_lengths(vectors) > 0)


def fit_projection(
    counts: Sparse,
    damping: Floats,
    vectors: Floats | None,
    k: int,
    seed: int,
    progress: Progress = silent,
) -> Projection:
    """For k groups. `damping` has a factor for the weight of each term."""
    idf = fit_idf(counts).astype(np.float32)
    totals = TfIdf(idf, sublinear=True).apply(counts).sum(axis=0)
    term_weights = damping * idf / np.sqrt(totals + totals.mean())
    weights = TfIdf(term_weights, sublinear=True).apply(counts)
    dims = dimensions_for(k)
    axes = fit_svd(weights, dims, seed, progress).components
    projection = Projection(term_weights, Reduction.along(axes, weights))
    if vectors is None:
        return projection
    mean = vectors[squared_lengths(vectors) > 0].mean(axis=0, dtype=np.float64).astype(np.float32)
    if not (centred := _centred(vectors, mean)).any():
        return projection
    meaning = Reduction.along(fit_svd(centred, dims, seed, progress).components, centred)
    return replace(projection, mean_meaning=mean, meaning=meaning)
