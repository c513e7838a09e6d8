"""Sorting integers together with where they came from."""

import numpy as np

from workbench_analysis.arrays import Ints


def sort_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """(keys[order], order) for the stable order of the keys.

    numpy sorts values several times faster than it argsorts them, so each key carries its own
    position in its low bits when there is room.
    """
    shift = len(keys).bit_length()
    if max(int(keys.max(initial=0)), -int(keys.min(initial=0))).bit_length() + shift > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    packed = np.left_shift(keys, shift, dtype=np.int64)
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << shift) - 1)
    packed >>= shift
    return packed, order
