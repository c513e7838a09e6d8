"""Sparse rows as three bare arrays.

scipy spends longer checking a matrix than a short text takes to weigh. So counts are weighed in
this form, and become one of its matrices only where that is worth the time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Floats, Ints, run_lengths, run_starts
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.sorting import sort_with_order

_FEW_PRODUCTS = 2_000


class Cells(NamedTuple):
    """Its fields are those of a scipy CSR array."""

    data: Floats
    indices: Ints
    indptr: Ints
    shape: tuple[int, int]

    @classmethod
    def of(cls, matrix: Sparse) -> "Cells":
        return cls(matrix.data, matrix.indices, matrix.indptr, matrix.shape)

    @classmethod
    def tally(
        cls, rows: Ints, columns: Ints, shape: tuple[int, int], times: Floats | None = None
    ) -> "Cells":
        """How often each cell is named, or the sum of its `times`. Columns rise within a row."""
        shift = shape[1].bit_length()
        keys = np.left_shift(rows, shift, dtype=np.int64)
        keys |= columns
        if times is None:
            keys.sort()
            starts = run_starts(keys)
            data = run_lengths(starts, len(keys)).astype(np.float32)
        else:
            keys, order = sort_with_order(keys)
            starts = run_starts(keys)
            data = np.add.reduceat(times.take(order), starts)
        keys = keys.take(starts)
        bounds = keys.searchsorted(np.arange(shape[0] + 1) << shift)
        keys &= (1 << shift) - 1
        return cls(data, keys.astype(np.int32), bounds.astype(np.int32), shape)

    @classmethod
    def side_by_side(cls, blocks: Sequence["Cells"]) -> "Cells":
        lengths = np.array([block.lengths for block in blocks]).T
        numbers = np.empty(lengths.shape, np.uint8)
        numbers[:] = range(len(blocks))
        owners = numbers.repeat(lengths.ravel())
        data, indices = np.empty(len(owners), blocks[0].data.dtype), np.empty(len(owners), np.int32)
        bounds, width = np.zeros_like(blocks[0].indptr), 0
        for number, block in enumerate(blocks):
            is_own = owners == number
            data[is_own], indices[is_own] = block.data, block.indices + width
            bounds += block.indptr
            width += block.shape[1]
        return cls(data, indices, bounds, (len(lengths), width))

    @property
    def lengths(self) -> Ints:
        """How many cells each row has."""
        return self.indptr[1:] - self.indptr[:-1]

    @property
    def rows(self) -> Ints:
        """The row of each cell."""
        return np.arange(self.shape[0]).repeat(self.lengths)

    def holding(self, data: Floats) -> "Cells":
        return Cells(data, self.indices, self.indptr, self.shape)

    def moved(self, destinations: Ints, width: int) -> "Cells":
        """Column j becomes column destinations[j], or goes where that is -1."""
        columns = destinations.astype(np.int32, copy=False)[self.indices]
        [kept] = (columns >= 0).nonzero()
        bounds = kept.searchsorted(self.indptr).astype(np.int32)
        return Cells(self.data.take(kept), columns.take(kept), bounds, (self.shape[0], width))

    def at_unit_length(self) -> "Cells":
        """Each row divided by its Euclidean length. A row of zeros stays as it is."""
        lengths = self.lengths
        [filled] = lengths.nonzero()
        norms = np.sqrt(np.add.reduceat(np.square(self.data), self.indptr.take(filled)))
        norms[norms == 0] = 1
        return self.holding(self.data / norms.repeat(lengths.take(filled)))

    def __matmul__(self, weights: Floats) -> Floats:
        if self.shape[0] != 1 or len(self.data) * weights.shape[1] > _FEW_PRODUCTS:
            return np.asarray(self.matrix() @ weights)
        # This adds the terms in the order in which scipy does, and so rounds as it does.
        terms = weights.take(self.indices, axis=0) * self.data[:, None]
        return np.asarray(np.add.reduce(terms, keepdims=True))

    def matrix(self) -> Sparse:
        return sparse.csr_array((self.data, self.indices, self.indptr), self.shape)
