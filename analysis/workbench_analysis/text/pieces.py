"""Numbering the pieces between spaces without making a string of each.

Nearly every piece has at most 16 bytes, and so is two 64-bit numbers. Those that were met lately
stand in a hash table of arrays, by their very bytes, and only the others are looked up as strings.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench_analysis.arrays import Ints, bounds_of, ranges
from workbench_analysis.growing import Numbering

_Words = NDArray[np.uint64]

_SLOT_BITS = 18
_WORD_BYTES = 8
_KEY_BYTES = 2 * _WORD_BYTES
_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(_WORD_BYTES + 1)], np.uint64)
"""By a number of bytes, the mask that keeps so many."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""2^64 over the golden ratio, which spreads keys evenly over the top bits."""
_IS_ASCII_SPACE = bytes(code < 128 and chr(code).isspace() for code in range(256))
_OTHER_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")


class PieceTable:
    """Gives just what `numbering.of(text.split())` would, for many texts at once."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._heads, self._tails = np.zeros((2, 1 << _SLOT_BITS), np.uint64)
        self._numbers = np.zeros(1 << _SLOT_BITS, np.int32)

    def numbers(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The number of each piece, and the bounds of each text among them."""
        encoded = list(map(_with_ascii_spaces, texts))
        data = b" ".join([b"", *encoded, b" " * _KEY_BYTES])
        is_space = np.frombuffer(data.translate(_IS_ASCII_SPACE), bool)
        [edges] = (is_space[1:] != is_space[:-1]).nonzero()
        starts, lengths = edges[::2] + 1, edges[1::2] - edges[::2]
        text_starts = bounds_of([len(text) + 1 for text in encoded])
        return self._look_up(data, starts, lengths), starts.searchsorted(text_starts)

    def _look_up(self, data: bytes, starts: Ints, lengths: Ints) -> Ints:
        heads, tails = _keys(data, starts, lengths)
        slots = heads + tails * _MULTIPLIER
        slots *= _MULTIPLIER
        slots = (slots >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers = self._numbers.take(slots)
        is_long = lengths > _KEY_BYTES
        is_absent = (self._heads.take(slots) != heads) | (self._tails.take(slots) != tails)
        [absent] = (is_absent & ~is_long).nonzero()

        # The first absent piece of each slot takes it, and its repeats then find it there.
        firsts = np.full(len(self._numbers), len(slots))
        np.minimum.at(firsts, slots[absent], absent)
        leaders = firsts[slots[absent]]
        is_repeat = (heads[leaders] == heads[absent]) & (tails[leaders] == tails[absent])
        is_repeat &= leaders != absent
        is_spelt = is_long.copy()
        is_spelt[absent[~is_repeat]] = True
        [spelt] = is_spelt.nonzero()
        numbers[spelt] = self._numbering.of(_strings(data, starts[spelt], lengths[spelt]))
        numbers[absent[is_repeat]] = numbers[leaders[is_repeat]]

        [taken] = (firsts < len(slots)).nonzero()
        takers = firsts[taken]
        self._heads[taken], self._tails[taken] = heads[takers], tails[takers]
        self._numbers[taken] = numbers[takers]
        return numbers


def _with_ascii_spaces(text: str) -> bytes:
    return (text if text.isascii() else _OTHER_SPACE.sub(" ", text)).encode(errors="surrogatepass")


def _keys(data: bytes, starts: Ints, lengths: Ints) -> tuple[_Words, _Words]:
    """Each piece's first eight bytes and its next eight.

    They are inverted: UTF-8 has no byte FF, so a zero is then always padding, or an empty slot.
    """
    words = np.ndarray(len(data) - _WORD_BYTES + 1, "<u8", data, strides=(1,))
    heads = ~words[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    tails = np.zeros_like(heads)
    [longer] = (lengths > _WORD_BYTES).nonzero()
    masks = _FIRST_BYTES.take(lengths[longer] - _WORD_BYTES, mode="clip")
    tails[longer] = ~words[starts[longer] + _WORD_BYTES] & masks
    return heads, tails


def _strings(data: bytes, starts: Ints, lengths: Ints) -> list[str]:
    with_spaces = np.frombuffer(data, np.uint8).take(ranges(starts, lengths + 1))
    return with_spaces.tobytes().decode(errors="surrogatepass").split()
