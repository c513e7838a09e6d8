"""A corpus's types. Ids count from 0, with gaps where words have left with their documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select

from workbench_storage.bulk import among, fetch_columns
from workbench_storage.schema import vocabulary
from workbench_storage.store import Store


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
    column = vocabulary.c
    query = select(*(column[name] for name in Type._fields)).where(column.corpus_id == corpus_id)
    with store.reading() as connection:
        ids, *columns = fetch_columns(connection, query.order_by(column.id))
    size = ids[-1] + 1 if ids else 0
    words, own = np.full(size, "", object), np.arange(size, dtype=np.int32)
    arrays = words, own, own.copy(), np.ones(size, bool)
    places = np.array(ids, np.int64)
    for array, values in zip(arrays, columns, strict=True):
        array[places] = np.array(values, array.dtype)
    return Vocabulary(words.tolist(), *arrays[1:])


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
