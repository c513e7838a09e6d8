"""Smoothing a series whose periods may have gaps."""

import numpy as np

from workbench_analysis.arrays import Floats, Ints

_GAPS_NEARBY = 6


def _usual_gaps(positions: Ints) -> Ints:
    """The lower median of the nearest gaps; 1, if there are too few to have a usual one."""
    if len(gaps := np.diff(positions)) < _GAPS_NEARBY // 2:
        return np.ones(len(positions), np.int64)
    size = min(_GAPS_NEARBY, len(gaps))
    medians = np.sort(np.lib.stride_tricks.sliding_window_view(gaps, size))[:, (size - 1) // 2]
    return np.asarray(medians[np.clip(np.arange(len(positions)) - size // 2, 0, len(medians) - 1)])


def moving_average(positions: Ints, values: Floats, reach: int) -> Floats:
    """The mean of the values within `reach` steps of each of the rising positions.

    A step is the usual gap thereabouts, so four years among addresses that come every four. A
    period with no text has no rate, so it is left out of a mean and does not count as 0.
    """
    if not reach:
        return values
    width = reach * _usual_gaps(positions)
    firsts = np.searchsorted(positions, positions - width)
    ends = np.searchsorted(positions, positions + width, side="right")
    sums = np.append(0.0, np.cumsum(values))
    return np.asarray((sums[ends] - sums[firsts]) / (ends - firsts))
