"""Rare n-grams, many to a row: a JSON array for those that begin with one word.

Nearly all n-grams are rare, and SQLite takes far longer over a row than over a few more bytes.
Each value has the words after the first, in `bits` each, and then two bits for its count less 1.
The views unpack them, so any SQL client can read them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]

_COUNT_BITS = 2
_MOST_IN_A_PACK = 10_000


class Packs(NamedTuple):
    """Many packs in one text, out of which SQLite cuts them quicker than Python would."""

    values: bytes
    bits: int
    words: Ints
    starts: Ints
    lengths: Ints
    """Each pack's first word, and where its values stand in the text."""


def can_be_packed(grams: Ints, counts: Ints) -> NDArray[np.bool_]:
    later_words = grams.shape[1] - 1
    fits = later_words > 0 and later_words * _bits(list(grams.T)) + _COUNT_BITS < 64
    return np.asarray((counts <= 1 << _COUNT_BITS) & fits)


def packed(words: list[Ints], counts: Ints) -> Packs:
    """Of one or more n-grams, given as a column for each place, in the order of the first."""
    bits, values = _bits(words), words[1].astype(np.int64)
    for column in words[2:]:
        values <<= bits
        values |= column
    written = orjson.dumps(values << _COUNT_BITS | (counts - 1), option=orjson.OPT_SERIALIZE_NUMPY)
    is_first = np.append(True, words[0][1:] != words[0][:-1])
    is_first[::_MOST_IN_A_PACK] = True
    # Each value stands after a comma, or after the opening bracket.
    commas = np.flatnonzero(np.frombuffer(written, np.uint8) == ord(","))
    starts = np.append(0, commas)[is_first] + 1
    return Packs(
        written, bits, words[0][is_first], starts, np.diff(starts, append=len(written)) - 1
    )


def unpacked(rows: Sequence[Sequence[Any]], n: int) -> tuple[Ints, Ints]:
    """The n-grams and counts in rows of (first word, bits, pack)."""
    words, bits, packs = zip(*rows, strict=True) if rows else ((), (), ())
    sizes = [pack.count(",") + 1 for pack in packs]
    values = np.array(orjson.loads(f"[{','.join(pack[1:-1] for pack in packs)}]"), np.int64)
    counts = (values & (1 << _COUNT_BITS) - 1) + 1
    values >>= _COUNT_BITS
    grams, widths = np.empty((len(values), n), np.int32, order="F"), np.repeat(bits, sizes)
    grams[:, 0] = np.repeat(words, sizes)
    for place in range(n - 1, 0, -1) if rows else ():
        grams[:, place] = values & (1 << widths) - 1
        values >>= widths
    return grams, counts


def found_in(
    word: int, bits: int, pack: bytes, grams: list[list[int]]
) -> Iterator[tuple[int, int]]:
    """The place and count of each that a pack has, of n-grams in the order of their ids.

    Its values rise, so it is searched where it lies, without being unpacked.
    """
    value_at, mask = partial(_value_at, pack), (1 << bits) - 1
    shifts = [_COUNT_BITS + bits * later for later in reversed(range(len(grams[0]) - 1))]
    first, last = ([word, *(value_at(at) >> s & mask for s in shifts)] for at in (1, len(pack)))
    for place in range(bisect_left(grams, first), bisect_right(grams, last)):
        later_words = grams[place][1:]
        if max(later_words) <= mask:
            once = sum(map(int.__lshift__, later_words, shifts))
            value = value_at(bisect_left(range(len(pack)), once, key=value_at))
            if value >> _COUNT_BITS == once >> _COUNT_BITS:
                yield place, value - once + 1


def _value_at(pack: bytes, at: int) -> int:
    """The value that a byte is part of, or ends. The last has a bracket for its comma."""
    start = pack.rfind(b",", 0, at) + 1 or 1
    return int(pack[start : pack.find(b",", start)])


def _bits(words: list[Ints]) -> int:
    return max(int(column.max(initial=0)) for column in words[1:]).bit_length()
