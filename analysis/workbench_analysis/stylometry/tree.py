"""Hierarchical clustering, laid out as a dendrogram with a line for each text."""

from typing import Literal, NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Floats

Linkage = Literal["ward", "average", "complete"]


class Tree(NamedTuple):
    """The texts are nodes 0 to n − 1, and join number i makes node n + i."""

    joins: list[tuple[int, int]]
    """The upper branch and the lower."""
    heights: list[float]
    """Of every node."""
    leaves: list[int]
    """The texts from the top down."""

    @classmethod
    def of(cls, distances: Floats, method: Linkage) -> Self:
        """Ward's update is made to the distances themselves, as by R's `ward.D`."""
        from scipy.cluster.hierarchy import leaves_list, linkage

        # scipy makes it to their squares.
        power, size = 2 if method == "ward" else 1, len(distances)
        steps = linkage(distances[np.triu_indices(size, 1)] ** (1 / power), method)
        joins = [(upper, lower) for upper, lower in steps[:, :2].astype(int).tolist()]
        heights = [0.0] * size + (steps[:, 2] ** power).tolist()
        return cls(joins, heights, leaves_list(steps).tolist())

    def lines(self, *, centred: bool) -> list[float]:
        """Each node's line. A join's is midway between its branches, or else its upper one's."""
        lines: list[float] = np.argsort(self.leaves).tolist()
        for upper, lower in self.joins:
            lines.append((lines[upper] + lines[lower]) / 2 if centred else lines[upper])
        return lines
