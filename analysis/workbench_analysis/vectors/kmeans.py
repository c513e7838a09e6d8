"""k-means by Lloyd's algorithm, on dense or sparse points.

scikit-learn's `KMeans` is slower, and cannot be cancelled. `make bench ONLY=solvers` compares them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench_analysis.arrays import Floats, Ints, ranges, run_starts
from workbench_analysis.matrices.sparse import (
    Cells,
    Matrix,
    dense,
    floating,
    squared_lengths,
    unit_rows,
)
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

Start = Literal["k-means++", "first"]

BATCH_CELLS = 100_000
MOST_CENTROID_CELLS = 100_000_000
_ROWS_AT_A_TIME = 50_000


@dataclass(frozen=True)
class Clustering:
    assignments: Ints
    centroids: Floats
    distances: Floats
    """From each point to its centroid."""
    iterations: int
    converged: bool

    @property
    def inertia(self) -> float:
        return float(self.distances @ self.distances)


def kmeans(
    points: Matrix,
    k: int,
    start: Start | Floats = "k-means++",
    max_iter: int = 300,
    seed: int = 0,
    progress: Progress = silent,
    *,
    spherical: bool = False,
) -> Clustering:
    """Assign each point to its nearest centroid, move centroids to their means, and repeat.

    The centroids start as given, as the first k points, or as greedy k-means++ picks them.
    A tie goes to the lower cluster, and an empty cluster i takes point i as its centroid. It stops
    when no assignment changes, or after `max_iter` rounds. `spherical` scales the centroids to
    unit length, so that unit points go by their cosines.
    """
    count, dims = points.shape
    if k > count:
        raise WorkbenchError(
            f"Cannot make {k:,} clusters of {count:,} points.", f"Give --k {count} or less."
        )
    if k * dims > MOST_CENTROID_CELLS:
        raise WorkbenchError(
            f"{k:,} centroids of {dims:,} dimensions would take too much memory.",
            "Give a lower --k, or reduce the vectors with --dims.",
        )
    # The variant that starts from the first points is checked by hand, so it gets every digit.
    is_by_hand = isinstance(start, str) and start == "first"
    points = points.astype(np.float64, copy=False) if is_by_hand else floating(points)
    progress("Clustering", 0, None)
    if isinstance(start, str):
        centroids = dense(points[:k]) if is_by_hand else _spread_out(points, k, seed, progress)
    else:
        centroids = start
    step = _rows_in_a_batch(k)
    at_a_time = step if isinstance(points, np.ndarray) else _ROWS_AT_A_TIME
    assigner = _Assigner(points, k, spherical)
    assignments: Ints = np.zeros(count, np.int64)
    sums = np.zeros((k, dims))
    sums[0] = points.sum(axis=0, dtype=np.float64)
    for iterations in range(1, max_iter + 1):
        progress("Clustering", iterations, None)
        previous, assignments = assignments, assigner.assign(centroids)
        moved = np.flatnonzero(previous != assignments)
        if converged := iterations > 1 and not len(moved):
            break
        # After the first rounds few points move, so only they are added up again.
        for first in range(0, len(moved), at_a_time):
            some = moved[first : first + at_a_time]
            sums += _gains(points[some], previous[some], assignments[some], k)
        sizes = np.bincount(assignments, minlength=k)
        centroids = (sums / sizes.clip(1)[:, None]).astype(points.dtype)
        centroids = unit_rows(centroids) if spherical else centroids
        empty = np.flatnonzero(sizes == 0)
        centroids[empty] = dense(points[empty])
    squares = squared_lengths(points) + squared_lengths(centroids)[assignments]
    columns = np.ascontiguousarray(centroids.T)
    for row in range(0, count, step):
        batch, own = points[row : row + step], assignments[row : row + step]
        squares[row : row + step] -= 2 * (batch @ columns)[np.arange(len(own)), own]
    distances = np.sqrt(squares.clip(0), dtype=np.float64)
    return Clustering(assignments, centroids, distances, iterations, converged)


def nearest_centroids(
    points: Matrix, centroids: Floats, groups: Ints | None = None
) -> tuple[Ints, Floats]:
    """Each point's cluster, and 1 - the distance to that centroid / the distance to the next.

    With a group for each centroid it is the point's group, and the next is of another group.
    """
    groups = np.arange(len(centroids)) if groups is None else groups
    order = np.argsort(groups, kind="stable")
    centroids, firsts = centroids[order], run_starts(groups[order])
    squares, columns = squared_lengths(centroids), np.ascontiguousarray(centroids.T)
    step = _rows_in_a_batch(len(centroids))
    numbers, margins = np.zeros(points.shape[0], np.int64), np.ones(points.shape[0])
    for row in range(0, points.shape[0] if len(firsts) > 1 else 0, step):
        batch = points[row : row + step]
        apart = squared_lengths(batch)[:, None] + squares - 2 * (batch @ columns)
        apart = np.minimum.reduceat(apart, firsts, axis=1)
        nearest, second = np.sqrt(np.partition(apart, 1)[:, :2].clip(0)).T
        numbers[row : row + step] = apart.argmin(axis=1)
        margins[row : row + step] = (second - nearest) / np.where(second > 0, second, 1)
    return groups[order][firsts][numbers], margins


def _rows_in_a_batch(k: int) -> int:
    return max(BATCH_CELLS // k, 256)


def _gains(movers: Matrix, left: Ints, joined: Ints, k: int) -> Floats:
    """What the sum of each cluster's points gains when these leave some and join others."""
    if isinstance(movers, np.ndarray):
        signs, each = np.zeros((k, len(movers))), np.arange(len(movers))
        signs[joined, each], signs[left, each] = 1, -1
        return signs @ movers
    dims, sizes = movers.shape[1], np.diff(movers.indptr)
    cells = [np.repeat(clusters * dims, sizes) + movers.indices for clusters in (joined, left)]
    gained, lost = (np.bincount(each, movers.data, k * dims) for each in cells)
    return np.asarray(gained - lost).reshape(k, dims)


def telling_terms(
    weights: Cells, assignments: Ints, k: int, most: int
) -> list[tuple[Ints, Floats]]:
    """For each cluster, the columns whose mean inside it most exceeds their mean outside it.

    Any further rows of the weights, beyond those that have a cluster, are left out.
    """
    firsts, lengths = weights.indptr[:-1], np.diff(weights.indptr)
    columns = int(weights.indices.max(initial=0)) + 1

    def summed(rows: Ints) -> Floats:
        sums = np.zeros(columns)
        for first in range(0, len(rows), _ROWS_AT_A_TIME):
            some = rows[first : first + _ROWS_AT_A_TIME]
            cells = ranges(firsts[some], lengths[some])
            sums += np.bincount(weights.indices[cells], weights.data[cells], columns)
        return sums

    sizes = np.bincount(assignments, minlength=k)
    totals = summed(np.arange(len(assignments)))
    telling: list[tuple[Ints, Floats]] = []
    for cluster, size in enumerate(sizes.tolist()):
        inside = summed(np.flatnonzero(assignments == cluster))
        lead = inside / max(size, 1) - (totals - inside) / max(len(assignments) - size, 1)
        ahead = np.flatnonzero(lead > 0)
        best = ahead[np.argsort(-lead[ahead], kind="stable")[:most]]
        telling.append((best, lead[best]))
    return telling


def _spread_out(points: Matrix, k: int, seed: int, progress: Progress) -> Floats:
    """With scikit-learn's draws, so its picks. To import it would take longer than most jobs."""
    random, candidates = np.random.RandomState(seed), 2 + int(np.log(k))
    return far_apart(points, [random.random(1), *random.random((k - 1, candidates))], progress)


def far_apart(points: Matrix, draws: Iterable[Floats], progress: Progress) -> Floats:
    """Greedy k-means++. Each row of draws, from 0 to 1, picks the candidates for one centroid.

    A point's chance is its squared distance to the nearest centroid so far, and the candidate
    that leaves the least sum of those is taken.
    """
    squares = squared_lengths(points)
    chosen: list[int] = []
    nearest = np.full(len(squares), 4 * float(squares.max()) + 1)
    for shares in draws:
        progress("Clustering", 0, None)
        reach = np.cumsum(nearest)
        candidates = np.searchsorted(reach[:-1], shares * reach[-1])
        apart = squares + squares[candidates, None] - 2 * dense(points[candidates]) @ points.T
        then = np.minimum(apart.clip(0), nearest)
        best = int(then.sum(axis=1).argmin())
        chosen.append(int(candidates[best]))
        nearest = then[best]
    return dense(points[chosen])


class _Assigner:
    """Finds each point's nearest centroid, which is the c with the highest score p·c - |c|²/2.

    As in Hamerly's algorithm, a point is scored again only once the centroids have moved far
    enough to use up the lead of its best score over its second.
    """

    def __init__(self, points: Matrix, k: int, spherical: bool) -> None:
        self._points, self._spherical = points, spherical
        self._lengths = np.sqrt(squared_lengths(points))
        self._step = _rows_in_a_batch(k)
        self._best, self._leads = np.zeros(points.shape[0], np.int64), np.zeros(points.shape[0])
        self._before: tuple[Floats, Floats] | None = None

    def assign(self, centroids: Floats) -> Ints:
        # On a sphere |c| is the same for all, and its rounding would toss a point of zeros about.
        halves = squared_lengths(centroids) / 2 * (not self._spherical)
        if self._before:
            moves = np.sqrt(squared_lengths(centroids - self._before[0]))
            losses = halves - self._before[1]
            self._leads -= self._lengths * (moves + moves.max()).take(self._best)
            self._leads -= (losses - losses.min()).take(self._best)
        self._before, self._best = (centroids, halves), self._best.copy()
        doubtful, columns = np.flatnonzero(self._leads <= 0), np.ascontiguousarray(centroids.T)
        for first in range(0, len(doubtful), self._step):
            some = doubtful[first : first + self._step]
            scores = np.ascontiguousarray(columns.T @ self._rows(some).T)
            scores -= halves[:, None]
            top = scores.max(axis=0)
            self._best[some] = best = (scores == top).argmax(axis=0)
            scores[best, np.arange(len(some))] = -np.inf
            self._leads[some] = top - scores.max(axis=0)
        return self._best

    def _rows(self, rising: Ints) -> Matrix:
        """Neighbours need no copying."""
        span = slice(rising[0], rising[-1] + 1)
        return self._points[span if span.stop - span.start == len(rising) else rising]
