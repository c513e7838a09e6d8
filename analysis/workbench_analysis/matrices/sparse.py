"""Row operations that treat dense and sparse matrices alike, without importing scipy."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from workbench_analysis.arrays import Floats, Ints

Sparse: TypeAlias = Any
"""A scipy CSR array. scipy ships no types."""

Matrix: TypeAlias = Any
"""A two-dimensional numpy array or a scipy CSR array, with one vector in each row."""


class Cells(NamedTuple):
    """What a CSR array holds, under its names: for work that is done before scipy would load."""

    data: Floats
    indices: Ints
    indptr: Ints


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())


def floating(matrix: Matrix) -> Matrix:
    """The matrix itself if it holds floats, else a copy in double precision."""
    return matrix if matrix.dtype.kind == "f" else matrix.astype(np.float64)


def squared_lengths(matrix: Matrix) -> Floats:
    if isinstance(matrix, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", matrix, matrix))
    return np.asarray(with_values(matrix, np.square(matrix.data)).sum(axis=1)).ravel()


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """A sparse matrix with other values in the same cells."""
    return type(matrix)((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: Matrix) -> Matrix:
    """Each row divided by its Euclidean length. A row of zeros stays as it is."""
    matrix = floating(matrix)
    lengths = np.sqrt(squared_lengths(matrix))
    lengths[lengths == 0] = 1
    if isinstance(matrix, np.ndarray):
        return matrix / lengths[:, None]
    return with_values(matrix, matrix.data / np.repeat(lengths, np.diff(matrix.indptr)))
