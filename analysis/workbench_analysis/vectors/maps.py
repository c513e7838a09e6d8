"""Two-dimensional maps of vectors, by principal components."""

from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats


class Map(NamedTuple):
    coordinates: Floats
    variance_shown: float
    """The share of the points' variance that the two axes keep."""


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
