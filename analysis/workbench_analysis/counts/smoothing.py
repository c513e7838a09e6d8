"""Smoothing a series whose periods may have gaps."""

from typing import Any

import numpy as np

from workbench_analysis.arrays import Floats, Ints

_GAPS_NEARBY, _OFTEN = 6, 3


def _usual_gaps(positions: Ints) -> Ints:
    """The gap that comes often among those nearest to each position; failing one, 1."""
    if len(gaps := np.diff(positions)) < _OFTEN:
        return np.ones(len(positions), np.int64)
    size = min(_GAPS_NEARBY, len(gaps))
    nearby = np.sort(np.lib.stride_tricks.sliding_window_view(gaps, size))
    middle = nearby[:, (size - 1) // 2]
    usual = np.where((nearby == middle[:, None]).sum(axis=1) >= _OFTEN, middle, 1)
    return np.asarray(usual[np.clip(np.arange(len(positions)) - size // 2, 0, len(usual) - 1)])


def moving_average(positions: Ints, values: Floats, reach: int) -> Floats:
    """The mean of the values within `reach` steps of each of the rising positions.

    A step is the usual gap thereabouts, so four years among addresses that come every four. A
    period with no text has no rate, so it is left out of a mean and does not count as 0.
    """
    if not reach:
        return values
    sizes = moving_sum(positions, np.ones(len(values)), reach)
    return np.asarray(moving_sum(positions, values, reach) / sizes)


def moving_sum(positions: Ints, values: Floats | Ints, reach: int) -> Any:
    """The sums over the same spans, in the type of the values."""
    width = reach * _usual_gaps(positions)
    firsts = np.searchsorted(positions, positions - width)
    ends = np.searchsorted(positions, positions + width, side="right")
    sums = np.append(0, np.cumsum(values))
    return sums[ends] - sums[firsts]
