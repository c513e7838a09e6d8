"""Tables over a numbering that grows as text is read. Adding to one costs only what is added."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from workbench_analysis.arrays import Ints, bounds_of


class Numbering(defaultdict[str, int]):
    """Gives a string the next number when it is first looked up."""

    def __init__(self, *first: str) -> None:
        super().__init__(count(len(first)).__next__, zip(first, count()))

    def of(self, strings: Iterable[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, strings), np.int32)

    def since(self, number: int) -> list[str]:
        return list(islice(reversed(self), len(self) - number))[::-1]


class Growing:
    """A number for each id."""

    def __init__(self, dtype: DTypeLike, first: Sequence[int] = ()) -> None:
        self.values: Ints = np.array(first, dtype)
        self._room = self.values

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, more: Ints | Sequence[int]) -> None:
        start = len(self.values)
        stop = start + len(more)
        if stop > len(self._room):
            self._room = np.empty(max(stop, 2 * start), self.values.dtype)
            self._room[:start] = self.values
        self._room[start:stop] = more
        self.values = self._room[:stop]


class Expanded(NamedTuple):
    ids: Ints
    lengths: Ints
    """How many ids each of the former ones became."""
    bounds: Ints


class Expansions:
    """A run of other ids for each id: a chunk's tokens, a token's words, a word's n-grams."""

    def __init__(self) -> None:
        self.items = Growing(np.int32)
        self.starts = Growing(np.int64)
        self.lengths = Growing(np.int32)
        self.is_one_to_one = True
        """Whether each id has exactly one, which is then its place among the items."""

    def __len__(self) -> int:
        return len(self.lengths)

    def extend(self, items: Ints, bounds: Ints) -> None:
        """The runs of the next ids, end to end."""
        lengths = bounds[1:] - bounds[:-1]
        self.is_one_to_one = self.is_one_to_one and np.count_nonzero(lengths) == len(items) == len(
            lengths
        )
        self.starts.extend(bounds[:-1] + len(self.items))
        self.items.extend(items)
        self.lengths.extend(lengths)

    def of(self, ids: Ints) -> Expanded:
        lengths = self.lengths.values.take(ids)
        bounds = bounds_of(lengths)
        places = (self.starts.values.take(ids) - bounds[:-1]).repeat(lengths)
        places += np.arange(len(places))
        return Expanded(self.items.values.take(places), lengths, bounds)
