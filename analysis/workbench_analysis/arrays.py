"""Array types and the few index tricks that the analyses share."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
_IDS_AT_A_TIME = 1 << 16


def bounds_of(lengths: Ints | Sequence[int]) -> Ints:
    """Lengths [2, 0, 3] give bounds [0, 2, 2, 5]."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    bounds[1:] = lengths
    np.add.accumulate(bounds, out=bounds)
    return bounds


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Starts [10, 20] and lengths [2, 3] give [10, 11, 20, 21, 22]."""
    bounds = bounds_of(lengths)
    positions: Ints = np.repeat(starts - bounds[:-1], lengths)
    positions += np.arange(bounds[-1])
    return positions


def owners(bounds: Ints, positions: Ints) -> Ints:
    """The index of the range that holds each position."""
    return np.searchsorted(bounds, positions, side="right") - 1


def is_among(values: Ints, ordered: Ints) -> Bools:
    """Which values are in a rising array. Unlike `np.isin`, it needs no memory for their range."""
    return places_in(ordered, values) >= 0


def places_in(ordered: Ints, wanted: Ints) -> Ints:
    """Where each wanted key stands among distinct ordered ones, or -1 if it is not there.

    This is the step from one level of a trie to the next. It is several times quicker if the
    wanted keys are in order too.
    """
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = ordered.searchsorted(wanted)
    places[ordered.take(places, mode="clip") != wanted] = -1
    return places


def looked_up(table: NDArray[Any], ids: Ints, out: NDArray[Any] | None = None) -> NDArray[Any]:
    """`table[ids]` in pieces, since NumPy would first widen all the ids. `out` may be the ids."""
    out = np.empty(len(ids), table.dtype) if out is None else out
    for start in range(0, len(ids), _IDS_AT_A_TIME):
        piece = slice(start, start + _IDS_AT_A_TIME)
        out[piece] = table.take(ids[piece])
    return out


def run_starts(ordered: NDArray[Any]) -> Ints:
    """Where each run of equal values begins."""
    is_first = np.empty(len(ordered), bool)
    is_first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first.nonzero()[0]


def distinct(*parts: Ints) -> Ints:
    """The different values in some arrays, rising. `np.unique` hashes them first, and is slower."""
    ordered = np.sort(np.concatenate(parts), kind="stable")
    return ordered[run_starts(ordered)]


def run_lengths(starts: Ints, total: int) -> Ints:
    """Runs that start at [0, 2] among 5 values have lengths [2, 3]."""
    lengths = np.empty(len(starts), np.int64)
    lengths[:-1], lengths[-1:] = starts[1:], total
    lengths -= starts
    return lengths


def places_of(words: Sequence[str]) -> dict[str, int]:
    """Each word's index."""
    return dict(zip(words, range(len(words)), strict=True))


def codes(names: Sequence[str], classes: Sequence[str]) -> Ints:
    """Each name's place among the classes."""
    return np.fromiter(map(places_of(classes).__getitem__, names), np.int32, len(names))


def ranks_of(keys: Sequence[Any]) -> Ints:
    """Each key's place in rising order, which for words is that of their code points."""
    ranks = np.empty(len(keys), np.int32)
    ranks[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
    return ranks


def batches(bounds: Ints, size: int) -> list[slice]:
    """Runs of whole ranges that hold about `size` items each.

    Bounds [0, 2, 3, 7, 8] and size 3 give ranges 0:2, 2:3 and 3:4.
    """
    cuts = np.searchsorted(bounds, np.arange(0, bounds[-1], size)).tolist()
    return [slice(*pair) for pair in pairwise(sorted({0, *cuts, len(bounds) - 1}))]
