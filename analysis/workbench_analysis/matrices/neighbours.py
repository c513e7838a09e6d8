"""Exact nearest neighbours, a bounded batch of queries at a time."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import (
    Matrix,
    Sparse,
    dense,
    floating,
    squared_lengths,
    unit_rows,
)
from workbench_data.progress import Progress, silent

Metric = Literal["cosine", "euclidean"]

BATCH_CELLS = 4_000_000
DENSE_CELLS = 24_000_000


class Neighbours(NamedTuple):
    """One row for each query, nearest first."""

    indices: Ints
    scores: Floats
    """Cosine similarities (0 against a row of zeros), or Euclidean distances."""


def nearest(
    queries: Matrix,
    points: Matrix,
    k: int,
    metric: Metric = "cosine",
    progress: Progress = silent,
) -> Neighbours:
    """The k rows of `points` (all, if there are fewer) nearest to each row of `queries`.

    Both are dense or both are CSR. Of equally near points, the earlier comes first.
    """
    query_count, point_count = queries.shape[0], points.shape[0]
    k = min(k, point_count)
    found = Neighbours(np.zeros((query_count, k), np.int64), np.zeros((query_count, k)))
    if not found.indices.size:
        return found
    points = floating(points)
    queries = queries.astype(points.dtype, copy=False)
    if metric == "cosine":
        queries, points = unit_rows(queries), unit_rows(points)
    else:
        query_halves, point_halves = squared_lengths(queries) / 2, squared_lengths(points) / 2
    products = _products(queries, points)
    step = max(BATCH_CELLS // point_count, 1)
    for start in range(0, query_count, step):
        progress("Finding neighbours", start, query_count)
        batch = slice(start, start + step)
        closeness = products(batch)
        if metric == "euclidean":
            # |q - p|² = |q|² - 2(q·p - |p|²/2), and |q|² does not affect the order.
            closeness -= point_halves
        found.indices[batch], found.scores[batch] = _highest(closeness, k)
    if metric == "cosine":
        return found._replace(scores=found.scores.clip(-1, 1))
    return found._replace(scores=np.sqrt(2 * (query_halves[:, None] - found.scores).clip(0)))


def _highest(scores: Floats, k: int) -> Neighbours:
    """The k highest of each row. Scores apart by mere rounding error tie, and the earlier wins."""
    rows, columns = scores.shape
    # The kth highest of the chunks' maxima is a floor that few scores reach: only they are sorted.
    chunks = np.arange(0, columns, max(columns // (8 * k), 1))
    maxima = np.maximum.reduceat(scores, chunks, axis=1)
    floor = np.partition(maxima, -k, axis=1)[:, -k]
    slack = 4 * np.finfo(scores.dtype).eps * np.abs(maxima.max(axis=1))
    row, column = np.divmod(np.flatnonzero(scores >= (floor - slack)[:, None]), columns)
    values = scores[row, column]
    order = np.lexsort((-values, row))
    column, values = column[order], values[order]
    is_lower = (values[1:] < values[:-1] - slack[row[1:]]) | (row[1:] != row[:-1])
    level = np.concatenate([[0], np.cumsum(is_lower)])
    order = np.argsort(level * columns + column, kind="stable")
    best = order[np.searchsorted(row, np.arange(rows))[:, None] + np.arange(k)]
    return Neighbours(column[best], values[best])


def _products(queries: Matrix, points: Matrix) -> Callable[[slice], Floats]:
    """A function from a batch of the queries to their dot products with every point."""
    if isinstance(points, np.ndarray):
        return lambda batch: queries[batch] @ points.T
    if queries.shape[0] <= 8:
        return lambda batch: np.ascontiguousarray((points @ dense(queries[batch]).T).T)
    # A few common terms cause most of a sparse product's work, and BLAS does their part faster.
    common = _common_columns(queries, points)
    rare = np.setdiff1d(np.arange(points.shape[1]), common)
    common_queries, common_points = queries[:, common], dense(points[:, common]).T
    rare_queries, rare_points = queries[:, rare], points[:, rare].T.tocsr()

    def products(batch: slice) -> Floats:
        total = dense(rare_queries[batch] @ rare_points)
        total += dense(common_queries[batch]) @ common_points
        return total

    return products


def _common_columns(queries: Sparse, points: Sparse) -> Ints:
    """The columns that more than one pair in 400 shares, as many as fit in memory."""
    columns = points.shape[1]
    share = np.bincount(queries.indices, minlength=columns) / queries.shape[0]
    share *= np.bincount(points.indices, minlength=columns) / points.shape[0]
    common = np.flatnonzero(share > 1 / 400)
    return common[np.argsort(-share[common], kind="stable")][: DENSE_CELLS // points.shape[0]]
