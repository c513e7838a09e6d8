"""Classifying by the votes of the nearest training documents."""

from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.neighbours import Metric, Neighbours, nearest
from workbench_analysis.matrices.sparse import Matrix
from workbench_data.progress import Progress, silent


@dataclass(frozen=True)
class Voters:
    points: Matrix
    labels: Ints
    class_count: int
    k: int
    metric: Metric

    def neighbours(self, matrix: Matrix, progress: Progress = silent) -> Neighbours:
        return nearest(matrix, self.points, self.k, self.metric, progress)

    def probabilities(self, matrix: Matrix, progress: Progress = silent) -> Floats:
        return self.shares(self.neighbours(matrix, progress).indices)

    def shares(self, neighbours: Ints) -> Floats:
        """Each class's share of the votes. A tie goes to the class with the nearest voter."""
        votes = self.labels[neighbours][:, :, None] == np.arange(self.class_count)
        shares: Floats = votes.mean(axis=1)
        # The smallest step a float can take settles the tie without showing in any figure.
        leading = shares == shares.max(axis=1, keepdims=True)
        winners = np.where(leading, votes.argmax(axis=1), votes.shape[1]).argmin(axis=1)
        beaten = leading & (np.arange(self.class_count) != winners[:, None])
        return np.where(beaten, np.nextafter(shares, 0), shares)
