"""k-means by Lloyd's algorithm, on dense or sparse points."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.vectors.matrices import Matrix, dense, squared_lengths
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

Start = Literal["k-means++", "first"]

BATCH_CELLS = 1_000_000
MOST_CENTROID_CELLS = 100_000_000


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
    start: Start = "k-means++",
    max_iter: int = 300,
    seed: int = 0,
    progress: Progress = silent,
) -> Clustering:
    """Assign each point to its nearest centroid, move centroids to their means, and repeat.

    The centroids start as the first k points, or as scikit-learn's k-means++ picks them. A tie
    goes to the lower cluster, and an empty cluster i takes point i as its centroid. It stops when
    no assignment changes, or after `max_iter` rounds.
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
    points = points.astype(np.float64)
    progress("Clustering", 0, None)
    centroids = dense(points[:k]) if start == "first" else _spread_out(points, k, seed)
    step = max(BATCH_CELLS // k, 1)
    batches = [points[row : row + step] for row in range(0, count, step)]
    assignments: Ints = np.full(count, -1)
    for iterations in range(1, max_iter + 1):
        progress("Clustering", iterations, None)
        previous, assignments = assignments, _assign(batches, centroids)
        if converged := np.array_equal(previous, assignments):
            break
        centroids = cluster_means(points, assignments, k)
        empty = np.flatnonzero(np.bincount(assignments, minlength=k) == 0)
        centroids[empty] = dense(points[empty])
    squares = squared_lengths(points) + squared_lengths(centroids)[assignments]
    for row, batch in zip(range(0, count, step), batches, strict=True):
        own = assignments[row : row + step]
        squares[row : row + step] -= 2 * (batch @ centroids.T)[np.arange(len(own)), own]
    return Clustering(assignments, centroids, np.sqrt(squares.clip(0)), iterations, converged)


def cluster_means(points: Matrix, assignments: Ints, k: int) -> Floats:
    """Each cluster's mean row; zeros for an empty cluster."""
    count = len(assignments)
    membership = sparse.csr_array((np.ones(count), (assignments, np.arange(count))), (k, count))
    sizes = np.bincount(assignments, minlength=k).clip(1)
    return np.asarray(dense(membership @ points) / sizes[:, None])


def telling_terms(
    weights: Matrix, assignments: Ints, k: int, most: int
) -> list[tuple[Ints, Floats]]:
    """For each cluster, the columns whose mean inside it most exceeds their mean outside it."""
    sizes = np.bincount(assignments, minlength=k)
    totals = np.asarray(weights.sum(axis=0)).ravel()
    telling: list[tuple[Ints, Floats]] = []
    for cluster, size in enumerate(sizes.tolist()):
        inside = np.asarray(weights[np.flatnonzero(assignments == cluster)].sum(axis=0)).ravel()
        lead = inside / max(size, 1) - (totals - inside) / max(len(assignments) - size, 1)
        ahead = np.flatnonzero(lead > 0)
        best = ahead[np.argsort(-lead[ahead], kind="stable")[:most]]
        telling.append((best, lead[best]))
    return telling


def _spread_out(points: Matrix, k: int, seed: int) -> Floats:
    from sklearn.cluster import kmeans_plusplus

    return np.asarray(kmeans_plusplus(points, k, random_state=seed)[0])


def _assign(batches: list[Matrix], centroids: Floats) -> Ints:
    # The nearest centroid c has the highest p·c - |c|²/2.
    halves, columns = squared_lengths(centroids) / 2, np.ascontiguousarray(centroids.T)
    return np.concatenate([(batch @ columns - halves).argmax(axis=1) for batch in batches])
