"""Rare n-grams, many to a row: a JSON array for those that begin with one word.

Nearly all n-grams are rare, and SQLite takes far longer over a row than over a few more bytes.
Each value has the words after the first, in `bits` each, and then two bits for its count less 1.
The views unpack them, so any SQL client can read them.
"""

from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from workbench_storage.schema import FREQUENT

Ints = NDArray[np.integer[Any]]

_COUNT_BITS = (FREQUENT - 2).bit_length()
_MOST_IN_A_PACK = 10_000


def can_be_packed(grams: Ints, counts: Ints) -> NDArray[np.bool_]:
    later_words = grams.shape[1] - 1
    fits = later_words > 0 and later_words * _bits(grams) + _COUNT_BITS < 64
    return np.asarray((counts < FREQUENT) & fits)


def packs_of(segment_id: int, grams: Ints, counts: Ints) -> list[tuple[int, int, int, str]]:
    """The rows for n-grams that are in the order of their first words."""
    if not len(counts):
        return []
    bits, values = _bits(grams), np.zeros(len(counts), np.int64)
    for column in grams.T[1:]:
        values = values << bits | column
    written = orjson.dumps(values << _COUNT_BITS | (counts - 1), option=orjson.OPT_SERIALIZE_NUMPY)
    is_first = np.diff(grams[:, 0], prepend=-1) != 0
    is_first[::_MOST_IN_A_PACK] = True
    # Each value stands after a comma, or after the opening bracket.
    commas = np.flatnonzero(np.frombuffer(written, np.uint8) == ord(","))
    cuts = [*np.append(0, commas)[is_first].tolist(), len(written) - 1]
    text, words = written.decode(), grams[is_first, 0].tolist()
    return [
        (segment_id, word, bits, f"[{text[start + 1 : stop]}]")
        for word, start, stop in zip(words, cuts, cuts[1:], strict=False)
    ]


def _bits(grams: Ints) -> int:
    return int(grams[:, 1:].max(initial=0)).bit_length()
