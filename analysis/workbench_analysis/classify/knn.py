"""Classifying by the votes of the nearest training documents."""

from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.targets import Targets, are_sets
from workbench_analysis.matrices.neighbours import Metric, Neighbours, nearest
from workbench_analysis.matrices.sparse import Matrix
from workbench_data.progress import Progress, silent

_TIE_BREAK = 1e-6
"""Too little to show in any figure, and enough to outlast calibration and single precision."""


@dataclass(frozen=True)
class Voters:
    points: Matrix
    labels: Targets
    class_count: int
    k: int
    metric: Metric
    class_weights: Floats | None = None
    """How much a vote for each class counts."""

    def neighbours(self, matrix: Matrix, progress: Progress = silent) -> Neighbours:
        return nearest(matrix, self.points, self.k, self.metric, progress)

    def scores(self, matrix: Matrix, progress: Progress = silent) -> Floats:
        return self.shares(self.neighbours(matrix, progress).indices)

    def shares(self, neighbours: Ints) -> Floats:
        """Each class's share of the votes. A tie goes to the class with the nearest voter."""
        if are_sets(self.labels):
            return np.asarray(self.labels[neighbours].mean(axis=1))
        votes = self.labels[neighbours][:, :, None] == np.arange(self.class_count)
        shares: Floats = votes.sum(axis=1) * (
            1 if self.class_weights is None else self.class_weights
        )
        shares = shares / shares.sum(axis=1, keepdims=True)
        leading = shares == shares.max(axis=1, keepdims=True)
        winners = np.where(leading, votes.argmax(axis=1), votes.shape[1]).argmin(axis=1)
        beaten = leading & (np.arange(self.class_count) != winners[:, None])
        return np.asarray(shares - _TIE_BREAK * beaten)
