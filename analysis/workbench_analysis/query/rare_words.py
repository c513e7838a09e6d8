"""The places of a text's rarer words, sorted by word, and looking words up among them."""

from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints, batches, bounds_of, looked_up, ranges
from workbench_analysis.stream import TokenStream

_PLACE_BITS = 32

Places = tuple[Ints, Ints, Ints]
"""Some rising words, how often each occurs, and all their positions in turn."""


class RareWords(NamedTuple):
    common: Ints
    """The words that are left out."""
    parts: list[Places]


def rare_words(stream: TokenStream, most: int, part_size: int) -> RareWords:
    """Those that occur no more than `most` times, in parts of about so many positions."""
    counts = stream.counts()
    is_rare = counts <= most
    positions = np.flatnonzero(looked_up(is_rare, stream.ids))
    keys = np.left_shift(stream.ids[positions], _PLACE_BITS, dtype=np.int64)
    keys |= positions
    keys.sort()
    keys &= (1 << _PLACE_BITS) - 1
    words = np.flatnonzero(is_rare & (counts > 0))
    bounds = bounds_of(counts[words])
    parts: list[Places] = [
        (words[some], counts[words[some]], keys[bounds[some.start] : bounds[some.stop]])
        for some in batches(bounds, part_size)
    ]
    return RareWords(np.flatnonzero(~is_rare), parts)


def positions_of(is_wanted: Bools, part: Places) -> Ints:
    """Those of the wanted words, word by word."""
    words, counts, positions = part
    wanted = np.flatnonzero(is_wanted[words])
    return positions[ranges(bounds_of(counts)[wanted], counts[wanted])]
