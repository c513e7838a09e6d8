"""Truncated singular value decomposition, A ≈ U·S·Vᵀ.

Both routes find the leading eigenvectors of the Gram matrix of A's shorter side: directly when
that is small, else by block Lanczos iteration until every one of them has converged. Randomized
SVD with a fixed number of passes is no faster, and changes a word's nearest neighbours.

scipy's `svds` multiplies one vector at a time, on one core, and needs more CPU time on large
matrices. `make bench ONLY=solvers` compares them.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.matrices.sparse import Matrix, Sparse, dense, squared_lengths
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

DIRECT_LIMIT = 1600
BLOCK = 16
BASIS_PER_DIMENSION, SPARE_BASIS = 12, 640
TOLERANCE = 1e-3
MOST_THREADS = 8
STAGE = "Reducing dimensions"


@dataclass(frozen=True)
class Svd:
    singular_values: Floats
    """S, in falling order."""
    components: Floats
    """Vᵀ: one row for each dimension, one column for each column of A."""

    def project(self, rows: Matrix) -> Floats:
        """rows · V, which for the rows of A itself is U·S."""
        rows = rows.astype(self.components.dtype, copy=False)
        projected = np.asarray(rows @ self.components.T)
        # A row that lies wholly in the dropped dimensions leaves rounding error, not a direction.
        projected[squared_lengths(projected) < 1e-10 * squared_lengths(rows)] = 0
        return projected


def fit_svd(matrix: Matrix, dims: int, seed: int = 0, progress: Progress = silent) -> Svd:
    """The `dims` leading dimensions of a dense or CSR matrix, or as many as its rank allows.

    Each component's largest entry is positive, so signs do not depend on the route or the seed.
    """
    if dims < 1:
        raise WorkbenchError(f"Cannot reduce to {dims} dimensions.", "Give --dims 1 or more.")
    if not (matrix if isinstance(matrix, np.ndarray) else matrix.data).any():
        raise WorkbenchError(
            "Every weight is zero, so there are no dimensions to keep.",
            "Use more text or a lower --min-count.",
        )
    is_wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if is_wide else matrix
    side = tall.shape[1]
    dims = min(dims, side)
    progress(STAGE, 0, dims)
    if side <= max(DIRECT_LIMIT, 4 * dims):
        squares, vectors = _direct(tall, dims)
    else:
        squares, vectors = _iterative(matrix, is_wide, dims, seed, progress)
    # Past the rank, eigenvalues are rounding error and their vectors are arbitrary.
    real = squares > squares[0] * np.finfo(squares.dtype).eps * 32
    values, vectors = np.sqrt(squares[real]), vectors[:, real]
    if is_wide:
        vectors = tall.astype(vectors.dtype, copy=False) @ (vectors / values)
    largest = np.abs(vectors).argmax(axis=0)
    vectors *= np.sign(vectors[largest, np.arange(len(values))])
    return Svd(values, vectors.T)


def svd_bytes(shape: tuple[int, int], dims: int) -> int:
    """The memory for finding so many dimensions and projecting on them, besides the matrix's."""
    return 4 * min(shape) * _capacity(min(shape), dims) + 12 * sum(shape) * min(dims, *shape)


def _capacity(side: int, dims: int) -> int:
    return min(side, BASIS_PER_DIMENSION * dims + SPARE_BASIS) // BLOCK * BLOCK


def _direct(tall: Matrix, dims: int) -> tuple[Floats, Floats]:
    rows, side = tall.shape
    tall = tall.astype(np.float64)
    if isinstance(tall, np.ndarray) or tall.nnz < 0.03 * rows * side:
        gram = dense(tall.T @ tall)
    else:
        tall, gram = tall.tocsr(), np.zeros((side, side))
        for start in range(0, rows, 4096):
            piece = dense(tall[start : start + 4096])
            gram += piece.T @ piece
    squares, vectors = np.linalg.eigh(gram)
    return squares[::-1][:dims], vectors[:, ::-1][:, :dims]


def _iterative(
    matrix: Matrix, is_wide: bool, dims: int, seed: int, progress: Progress
) -> tuple[Floats, Floats]:
    side = min(matrix.shape)
    matrix = matrix.astype(np.float32, copy=False)
    if isinstance(matrix, np.ndarray):
        tall = matrix.T if is_wide else matrix
        return _lanczos(lambda block: tall.T @ (tall @ block), side, dims, seed, progress)
    # AᵀA is the sum over bands of rows, and scipy multiplies them without holding the GIL.
    # Their number depends on the matrix alone, so that sums round alike on any number of cores.
    bands = _bands(matrix.T.tocsr() if is_wide else matrix)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, len(bands))) as pool:

        def gram_times(block: Floats) -> Floats:
            return np.asarray(sum(pool.map(lambda band: band.T @ (band @ block), bands)))

        return _lanczos(gram_times, side, dims, seed, progress)


def _bands(matrix: Sparse) -> list[Sparse]:
    """Runs of rows with about equally many entries."""
    count = min(MOST_THREADS, 2 * (matrix.nnz // 2_000_000 + 1))
    cuts = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, count + 1))
    return [matrix[start:stop] for start, stop in pairwise(cuts)]


def _lanczos(
    gram_times: Callable[[Floats], Floats], side: int, dims: int, seed: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Grow an orthonormal basis Q of [X, GX, G²X, ...], and read G's eigenpairs off QᵀGQ."""
    random = np.random.default_rng(seed)
    capacity = _capacity(side, dims)
    basis = np.empty((capacity, side), np.float32)
    projected = np.zeros((capacity, capacity))
    block = _orthonormal(random.standard_normal((side, BLOCK), np.float32))
    next_check = 2 * dims
    for size in range(BLOCK, capacity + 1, BLOCK):
        basis[size - BLOCK : size] = block.T
        known = basis[:size]
        image = gram_times(block)
        overlap = known @ image
        projected[size - BLOCK : size, :size] = overlap.T
        remainder = image - known.T @ overlap
        # Noise the size of rounding error supplies new directions once G's rank is used up.
        noise = random.random(image.shape, np.float32) - np.float32(0.5)
        block = _orthonormal(remainder + noise * (np.abs(overlap).max() * 1e-7 / side**0.5))
        block = _orthonormal(block - known.T @ (known @ block))
        if size < min(next_check, capacity):
            progress(STAGE, 0, dims)
            continue
        squares, mixes = np.linalg.eigh(projected[:size, :size])
        squares, mixes = squares[::-1][:dims], mixes[:, ::-1][:, :dims]
        residuals = np.linalg.norm((block.T @ remainder) @ mixes[-BLOCK:], axis=0)
        converged = residuals <= np.maximum(TOLERANCE * squares, 1e-7 * squares[0])
        progress(STAGE, int(converged.sum()), dims)
        if converged.all():
            return squares.astype(np.float32), known.T @ mixes.astype(np.float32)
        next_check = size + size // 8
    return _restarted(gram_times, basis[0], dims, progress)


def _restarted(
    gram_times: Callable[[Floats], Floats], start: Floats, dims: int, progress: Progress
) -> tuple[Floats, Floats]:
    """By ARPACK, for eigenvalues so close together that the basis filled before they converged."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    def reporting(vector: Floats) -> Floats:
        progress(STAGE, 0, dims)
        return gram_times(vector)

    gram = LinearOperator((len(start), len(start)), reporting, dtype=np.float32)
    squares, vectors = eigsh(gram, dims, v0=start, tol=TOLERANCE)
    return squares[::-1], vectors[:, ::-1]


def _orthonormal(block: Floats) -> Floats:
    return np.ascontiguousarray(np.linalg.qr(block).Q)
