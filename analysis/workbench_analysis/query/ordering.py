"""Putting hits in order by the words around them."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ranking import order_by
from workbench_analysis.query.hits import Hits
from workbench_data.errors import WorkbenchError

_SORT_SHORTHANDS = {"left": "L1,L2,L3", "right": "R1,R2,R3"}


def context_order(
    chunks: Chunks, hits: Hits, sort: str, rank: Callable[[Sequence[str]], Ints]
) -> Ints:
    """The order of hits by the words at places such as "R1,L1", given a way to rank words."""
    places = _SORT_SHORTHANDS.get(sort.lower(), sort).replace(",", " ").upper().split()
    if not 0 < len(places) <= 3 or not all(re.fullmatch("[LR][1-9]|MATCH", p) for p in places):
        raise WorkbenchError(
            f"Lines cannot be sorted by {sort!r}.",
            "Give left, right, or up to three places such as R1,L1,match.",
        )
    keys = np.zeros((len(places), len(hits)), np.int32)
    for start, stream, some in chunks.holding(hits.starts):
        own = hits.take(some).shifted(-start)
        documents = stream.document_of(own.starts)
        first, end = stream.document_bounds[documents], stream.document_bounds[documents + 1]
        for key, place in zip(keys, places, strict=True):
            away = 0 if place == "MATCH" else int(place[1])
            at = own.ends - 1 + away if place[0] == "R" else own.starts - away
            key[some] = np.where((first <= at) & (at < end), stream.ids.take(at, mode="clip"), -1)
    # Only the words that stand there are ranked. The last entry is for -1, which is no word.
    ranks = np.zeros(len(chunks.words) + 1, np.int32)
    ranks[keys] = 1
    used = np.flatnonzero(ranks[:-1])
    ranks[used], ranks[-1] = rank([chunks.words[word] for word in used.tolist()]) + 1, 0
    return order_by(list(ranks[keys]))
