"""Smoothing a series whose periods may have gaps."""

import numpy as np

from workbench_analysis.arrays import Floats, Ints


def moving_average(positions: Ints, values: Floats, reach: int) -> Floats:
    """The mean of the values within `reach` of each of the rising positions.

    A period with no text has no rate, so it is left out of a mean and does not count as 0.
    """
    if not reach:
        return values
    firsts = np.searchsorted(positions, positions - reach)
    ends = np.searchsorted(positions, positions + reach, side="right")
    sums = np.append(0.0, np.cumsum(values))
    return np.asarray((sums[ends] - sums[firsts]) / (ends - firsts))
