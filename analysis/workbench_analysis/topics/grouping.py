"""Spherical k-means, from the best of several starts.

One start often splits one subject and joins two. Plain k-means lets the centroid of the loosest
group sink towards the origin, where it collects the doubtful points of all the others.
"""

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.vectors.kmeans import Clustering, far_apart, kmeans
from workbench_data.progress import Progress, silent

MOST_STARTS = 10
_CENTROIDS_TRIED = 200
_POINTS_TRIED = 10_000
_ROUNDS_TRIED = 30
_CANDIDATES = 4


def group(
    points: Floats, k: int, seed: int, max_iter: int = 300, progress: Progress = silent
) -> Clustering:
    """The starts are tried on a sample, and the one with the least inertia goes on with all."""
    if k > len(points):
        return kmeans(points, k)  # It says what is wrong.
    random = np.random.default_rng(seed)
    sample = points[random.permutation(len(points))[: max(_POINTS_TRIED, 2 * k)]]
    starts = min(max(_CENTROIDS_TRIED // k, 1), MOST_STARTS)

    def trial(number: int) -> Clustering:
        def report(*_: object) -> None:
            progress("Trying starts", number, starts)

        first = far_apart(sample, random.random((k, _CANDIDATES)), report)
        return kmeans(
            sample, k, first, min(_ROUNDS_TRIED, max_iter), progress=report, spherical=True
        )

    best = min(map(trial, range(starts)), key=lambda found: found.inertia)
    return kmeans(points, k, best.centroids, max_iter, progress=progress, spherical=True)
