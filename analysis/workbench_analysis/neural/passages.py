"""What a network makes of texts: a vector for each passage, and a weight for each token."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench_analysis.arrays import Floats, Ints, bounds_of, ranges


class Relevance(NamedTuple):
    """The network's own tokens of one text: where each is, and its estimated share of a score."""

    starts: Ints
    ends: Ints
    shares: Floats


@dataclass(frozen=True)
class Passages:
    """Each document has at least one, and together they cover its text."""

    vectors: NDArray[np.float16]
    """An encoder's are of unit length. A classifier's are its logits."""
    ends: Ints
    """Where each stops among its document's characters."""
    bounds: Ints
    """Where each document's passages begin, and the last one's end."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.vectors for part in parts]),
            np.concatenate([part.ends for part in parts]),
            bounds_of(np.concatenate([part.counts for part in parts])),
        )

    @property
    def counts(self) -> Ints:
        """Of each document."""
        return np.diff(self.bounds)

    @property
    def starts(self) -> Ints:
        starts = np.roll(self.ends, 1)
        starts[self.bounds[:-1]] = 0
        return starts

    def take(self, documents: Ints) -> Self:
        counts = self.counts[documents]
        rows = ranges(self.bounds[documents], counts)
        return type(self)(self.vectors[rows], self.ends[rows], bounds_of(counts))

    def by_document(self) -> Floats:
        """The mean of each one's passages, which is shorter the more they differ."""
        vectors = self.vectors.astype(np.float32)
        if len(vectors) == len(self.counts):
            return vectors
        sums = np.add.reduceat(vectors, self.bounds[:-1])
        return np.asarray(sums / self.counts[:, None].astype(np.float32))
