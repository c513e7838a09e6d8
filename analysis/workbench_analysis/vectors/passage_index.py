"""Finding the documents, and the passages in them, that lie nearest to a vector."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import unit_rows
from workbench_analysis.neural.passages import Passages
from workbench_analysis.sorting import sort_with_order

_STEPS = 2**24
_MOST_USUAL = 0.9
"""Among a few copies of the text itself, all are like it, though none more than the others."""


class Cosines(NamedTuple):
    of_documents: Floats
    of_passages: Floats


class PassageIndex:
    """The vectors are not centred: that made typed queries find the right subject less often."""

    def __init__(self, passages: Passages) -> None:
        self._ends, self._bounds = passages.ends, passages.bounds
        self._vectors = passages.vectors.astype(np.float32)

    def by_best_passage(self, vector: Floats) -> Cosines:
        cosines = self._cosines(vector)
        return Cosines(np.maximum.reduceat(cosines, self._bounds[:-1]), cosines)

    def by_whole_document(self, vector: Floats) -> Cosines:
        """With the sum of each one's passages."""
        cosines = self._cosines(vector)
        return Cosines(np.add.reduceat(cosines, self._bounds[:-1]) / self._lengths, cosines)

    def best_passage(self, document: int, cosines: Cosines) -> tuple[int, int]:
        """Where it starts and stops among the document's characters."""
        first, stop = self._bounds[document : document + 2]
        best = first + cosines.of_passages[first:stop].argmax()
        return int(self._ends[best - 1]) if best > first else 0, int(self._ends[best])

    def _cosines(self, vector: Floats) -> Floats:
        return np.asarray(self._vectors @ unit_rows(vector[None].astype(np.float32))[0])

    @cached_property
    def _lengths(self) -> Floats:
        lengths = np.ones(len(self._bounds) - 1, np.float32)
        for document in np.flatnonzero(np.diff(self._bounds) > 1).tolist():
            own = self._vectors[self._bounds[document] : self._bounds[document + 1]]
            lengths[document] = np.linalg.norm(own.sum(axis=0))
        return lengths


def above_the_usual(cosines: Floats) -> Floats:
    """(cosine − mean) / (1 − mean). Some encoders give even unrelated texts a cosine of 0.8."""
    usual = min(float(cosines.mean()), _MOST_USUAL) if len(cosines) else 0
    return np.asarray((cosines - usual) / (1 - usual)).clip(-1, 1)


def highest_first(similarities: Floats) -> Ints:
    """Equal ones keep their order. Whole numbers are sorted several times faster."""
    return sort_with_order((-_STEPS * similarities).astype(np.int64))[1]
