"""Two-dimensional maps of vectors, by principal components or by t-SNE."""

from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats

_PERPLEXITY, _ROUNDS, _FEWEST_TO_UNFOLD = 30, 500, 10


class Map(NamedTuple):
    coordinates: Floats
    variance_shown: float | None
    """The share of the points' variance that the two axes keep, if they are straight."""


def flatten(points: Floats, landmarks: Floats | None = None) -> Map:
    """Project points on the plane in which `landmarks` (default: the points) vary most."""
    anchors = (points if landmarks is None else landmarks).astype(np.float64)
    axes = np.linalg.svd(anchors - anchors.mean(axis=0), full_matrices=False).Vh[:2]
    axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    centred = points - points.mean(axis=0, dtype=np.float64)
    coordinates = np.zeros((len(points), 2))
    coordinates[:, : len(axes)] = centred @ axes.T
    variance = float(np.square(centred).sum())
    return Map(coordinates, float(np.square(coordinates).sum()) / variance if variance else 1.0)


def unfold(points: Floats) -> Map:
    """t-SNE, which keeps each point's neighbours near it, starting from the principal plane.

    A handful of different points have no neighbourhoods, and are left on that plane.
    """
    from sklearn.manifold import TSNE

    flat = flatten(points)
    if (distinct := len(np.unique(points, axis=0))) < _FEWEST_TO_UNFOLD:
        return flat
    start = 1e-4 * flat.coordinates / flat.coordinates[:, 0].std()
    layout = TSNE(perplexity=min(_PERPLEXITY, distinct / 4), max_iter=_ROUNDS, init=start)
    placed = layout.fit_transform(points).astype(np.float64)
    return Map(placed / np.abs(placed).max(), None)
