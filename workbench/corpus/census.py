"""How many values each field has, and its commonest, without holding the values themselves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints, run_lengths, run_starts
from workbench_storage.documents import read_fields

_CELLS_AT_A_TIME = 100_000_000
"""Each takes eight bytes."""
_NONE = hash(None)


class Census(NamedTuple):
    holders: int
    """The documents that have a value."""
    values: int
    commonest: list[Any]
    """Of those that tie, the first to come is first."""


def take_census(selection: Selection, names: Sequence[str], most: int) -> dict[str, Census]:
    """A field of ids may have millions of values, so each is known by a hash of 64 bits."""
    store, corpus, ids = selection.store, selection.corpus, selection.document_ids
    step, found = max(_CELLS_AT_A_TIME // len(ids), 1), {}
    for some in (names[start : start + step] for start in range(0, len(names), step)):
        selection.check_room("Listing its fields", 0, besides=len(ids) * (8 * len(some) + 40))
        hashes, done = np.empty((len(some), len(ids)), np.int64), 0
        for batch in read_fields(store, corpus, ids, some):
            selection.progress("Reading fields", done, len(ids))
            rows = slice(done, done := done + len(batch[0]))
            for own, values in zip(hashes, batch, strict=True):
                own[rows] = _hashed(values)
        counted = []
        for done, own in enumerate(hashes):
            selection.progress("Counting values", done, len(some))
            counted.append(_counted(own, most))
        rows_shown = np.unique(np.concatenate([firsts for _, _, firsts in counted]))
        shown: list[list[Any]] = [[] for _ in some]
        for batch in read_fields(store, corpus, ids[rows_shown], some):
            for every, values in zip(shown, batch, strict=True):
                every += values
        for name, every, (holders, size, firsts) in zip(some, shown, counted, strict=True):
            commonest = [every[at] for at in rows_shown.searchsorted(firsts).tolist()]
            found[name] = Census(holders, size, commonest)
    return found


def _hashed(values: list[Any]) -> Ints:
    """Python gives a few different values one hash, such as -1 and -2."""
    hashes = np.fromiter(map(hash, values), np.int64, len(values))
    for value in -1, "", _NONE:
        if len(suspects := np.flatnonzero(hashes == hash(value))) and value in values:
            hashes[[at for at in suspects.tolist() if values[at] == value]] = hash(f"\0{value}")
    return hashes


def _counted(hashes: Ints, most: int) -> tuple[int, int, Ints]:
    """How many have a value, how many values there are, and a first row for the commonest."""
    rows = np.flatnonzero(hashes != _NONE)
    rows = rows[np.argsort(hashes[rows])]
    starts = run_starts(hashes[rows])
    firsts, counts = np.minimum.reduceat(rows, starts), run_lengths(starts, len(rows))
    keys = firsts - counts * len(hashes)
    leaders = np.partition(keys, most)[:most] if len(keys) > most else keys
    return len(rows), len(starts), np.sort(leaders) % len(hashes)
