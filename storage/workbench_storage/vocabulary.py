"""A corpus's types. Ids count from 0, with gaps where words have left with their documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Integer, cast, func, select

from workbench_storage.bulk import among, fetch_columns
from workbench_storage.schema import vocabulary
from workbench_storage.store import Store

_IDS = 1 << 31
"""More than any id."""


class Type(NamedTuple):
    id: int
    token: str
    folded_id: int
    cased_id: int
    punctuation: bool


@dataclass(frozen=True)
class Vocabulary:
    """Each array has one entry for each word. Folded and cased forms are words too.

    A gap in the ids stands as an empty word, which occurs nowhere.
    """

    words: list[str]
    folded: NDArray[np.int32]
    cased: NDArray[np.int32]
    punctuation: NDArray[np.bool_]


def read_vocabulary(store: Store, corpus_id: int) -> Vocabulary:
    """Every command waits for this, and its time goes by the values fetched. So they are few."""
    column, here = vocabulary.c, vocabulary.c.corpus_id == corpus_id
    # The distances to its forms are mostly 0, which is the quickest number to write and read.
    to_folded, to_cased = column.folded_id - column.id, column.cased_id - column.id
    packed = (to_cased * _IDS + to_folded) * 2 + cast(column.punctuation, Integer)
    with store.reading() as connection:
        query = select(column.token, packed).where(here).order_by(column.id)
        words, numbers = fetch_columns(connection, query)
        size = connection.scalar(select(func.max(column.id) + 1).where(here)) or 0
        values = np.array(numbers, np.int64)
        if len(words) < size:
            [ids] = fetch_columns(connection, select(column.id).where(here).order_by(column.id))
            spread, with_gaps = np.full(size, "", object), np.ones(size, np.int64)
            spread[ids], with_gaps[ids] = np.array(words, object), values
            words, values = spread.tolist(), with_gaps
    own = np.arange(size)
    cased, folded = np.divmod((values >> 1) + own, _IDS)
    return Vocabulary(
        words, folded.astype(np.int32), (cased + own).astype(np.int32), values % 2 == 1
    )


def next_type_id(store: Store, corpus_id: int) -> int:
    query = select(func.max(vocabulary.c.id)).where(vocabulary.c.corpus_id == corpus_id)
    with store.reading() as connection:
        last = connection.scalar(query)
    return 0 if last is None else int(last) + 1


def find_tokens(store: Store, corpus_id: int, tokens: Sequence[str]) -> dict[str, int]:
    """The ids of those tokens that the corpus has, without reading all its vocabulary."""
    column = vocabulary.c
    query = select(column.token, column.id).where(column.corpus_id == corpus_id)
    with store.reading() as connection:
        found, ids = fetch_columns(connection, query.where(among(column.token, tokens)))
    return dict(zip(found, ids, strict=True))


def describe_ids(
    store: Store, corpus_id: int, ids: NDArray[np.integer]
) -> tuple[list[int], list[bool]]:
    """The folded id of each of these rising ids, and whether it is punctuation."""
    column = vocabulary.c
    query = select(column.folded_id, column.punctuation).where(column.corpus_id == corpus_id)
    with store.reading() as connection:
        folded, punctuation = fetch_columns(
            connection, query.where(among(column.id, ids)).order_by(column.id)
        )
    return folded, punctuation
