"""Cutting long work into pieces of bounded size."""

from itertools import pairwise

import numpy as np

from workbench_analysis.arrays import Ints


def batches(bounds: Ints, size: int) -> list[slice]:
    """Runs of whole ranges that hold about `size` items each.

    Bounds [0, 2, 3, 7, 8] and size 3 give ranges 0:2, 2:3 and 3:4.
    """
    cuts = np.searchsorted(bounds, np.arange(0, bounds[-1], size)).tolist()
    return [slice(*pair) for pair in pairwise(sorted({0, *cuts, len(bounds) - 1}))]
