"""The commonest n-grams among counts that come in parts, and the totals of them all."""

import numpy as np

from workbench_analysis.arrays import Bools
from workbench_analysis.counts.ngrams import NgramCounts


class Leaders:
    """At most so many, and never only some of those that tie."""

    def __init__(self, n: int, most: int) -> None:
        self.types = self.occurrences = 0
        self.commonest = NgramCounts(np.zeros((0, n), np.int32), np.zeros(0, np.int64))
        self.highest_left_out = 0
        self._most = most

    def take_in(self, part: NgramCounts, is_wanted: Bools | bool = True) -> None:
        """No n-gram is in two parts."""
        counts = part.counts * is_wanted
        self.types += int(np.count_nonzero(counts))
        self.occurrences += int(counts.sum())
        contenders = part.take(np.flatnonzero(counts > self.highest_left_out))
        both = NgramCounts.joined([self.commonest, contenders])
        if len(both) > self._most:
            place = len(both) - self._most - 1
            self.highest_left_out = int(np.partition(both.counts, place)[place])
        self.commonest = both.take(both.counts > self.highest_left_out)
