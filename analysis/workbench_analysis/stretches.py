"""Some stretches of a token stream, laid end to end, and the way back to their places in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from workbench_analysis.arrays import Ints, bounds_of, owners


@dataclass(frozen=True)
class Stretches:
    """They rise and do not overlap. Runs of them make rows, each of which is within a document."""

    starts: Ints
    ends: Ints
    row_bounds: Ints
    """Row i has the stretches from row_bounds[i] up to row_bounds[i + 1]."""

    @classmethod
    def each_a_row(cls, starts: Ints, ends: Ints) -> Self:
        return cls(starts, ends, np.arange(len(starts) + 1))

    @cached_property
    def bounds(self) -> Ints:
        """Where each begins among the tokens that are kept, and then where the last ends."""
        return bounds_of(self.ends - self.starts)

    @property
    def row_starts(self) -> Ints:
        return self.starts[self.row_bounds[:-1]]

    def of_rows(self, first: int, end: int, shift: int = 0) -> Self:
        some = slice(self.row_bounds[first], self.row_bounds[end])
        row_bounds = self.row_bounds[first : end + 1] - self.row_bounds[first]
        return type(self)(self.starts[some] + shift, self.ends[some] + shift, row_bounds)

    def in_whole(self, positions: Ints) -> Ints:
        """Where some of the kept tokens stand in the whole stream."""
        holders = owners(self.bounds, positions)
        return np.asarray(positions + (self.starts - self.bounds[:-1])[holders])

    def kept_before(self, positions: Ints) -> Ints:
        """How many are kept of the tokens before some positions of the whole stream."""
        latest = np.maximum(owners(self.starts, positions), 0)
        within = np.clip(positions, self.starts[latest], self.ends[latest]) - self.starts[latest]
        return np.asarray(self.bounds[latest] + within)

    def rows_holding(self, positions: Ints) -> Ints:
        """For some positions of the whole stream; -1 for one that is not kept."""
        latest = owners(self.starts, positions)
        is_kept = (latest >= 0) & (positions < self.ends[latest])
        return np.where(is_kept, owners(self.row_bounds, latest), -1)
