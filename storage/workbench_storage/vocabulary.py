"""A corpus's types. Ids count from 0, with gaps where words have left with their documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Integer, cast, delete, func, insert, select

from workbench_data.progress import Progress, silent
from workbench_storage.bulk import among, fetch_columns
from workbench_storage.schema import lemma_maps, packed_vocabularies, vocabulary
from workbench_storage.store import Store

_ID_BITS = 31
_IDS = 1 << _ID_BITS
"""More than any id."""
_STORED = np.dtype("<i8")
_MOST_UNPACKED = 30_000
_TYPES_AT_A_TIME = 250_000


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
    """Every command waits for this."""
    with store.reading() as connection:
        words, values = _every_type(connection, corpus_id, silent)
    own = np.arange(len(words))
    forms = (values >> 1) + own
    folded, cased = forms & (_IDS - 1), (forms >> _ID_BITS) + own
    return Vocabulary(words, folded.astype(np.int32), cased.astype(np.int32), values & 1 == 1)


def _every_type(
    connection: Connection, corpus_id: int, progress: Progress
) -> tuple[list[str], NDArray[np.int64]]:
    packed = select(packed_vocabularies.c.words, packed_vocabularies.c.numbers)
    words, blob = connection.execute(packed.filter_by(corpus_id=corpus_id)).first() or ([], b"")
    values, size = [np.frombuffer(blob, _STORED)], _size(connection, corpus_id)
    for first in range(len(words), size, _TYPES_AT_A_TIME):
        progress("Reading words", first, size)
        ids = range(first, min(first + _TYPES_AT_A_TIME, size))
        later_words, later_values = _types(connection, corpus_id, ids)
        words += later_words
        values.append(later_values)
    return words, np.concatenate(values)


def _types(
    connection: Connection, corpus_id: int, ids: range
) -> tuple[list[str], NDArray[np.int64]]:
    """Each with one number for the rest of its row, since the time goes by the values fetched."""
    column = vocabulary.c
    here = (column.corpus_id == corpus_id) & column.id.between(ids[0], ids[-1])
    # The distances to its forms are mostly 0, which is the quickest number to write and read.
    to_folded, to_cased = column.folded_id - column.id, column.cased_id - column.id
    number = (to_cased * _IDS + to_folded) * 2 + cast(column.punctuation, Integer)
    query = select(column.token, number).where(here).order_by(column.id)
    words, numbers = fetch_columns(connection, query)
    values = np.array(numbers, np.int64)
    if len(words) == len(ids):
        return words, values
    [places] = fetch_columns(connection, select(column.id - ids[0]).where(here).order_by(column.id))
    spread, with_gaps = np.full(len(ids), "", object), np.ones(len(ids), np.int64)
    spread[places], with_gaps[places] = np.array(words, object), values
    return spread.tolist(), with_gaps


def pack_vocabulary(store: Store, corpus_id: int, progress: Progress = silent) -> None:
    """If enough types have come since it was last done to make that worth while."""
    size = select(func.length(packed_vocabularies.c.numbers)).filter_by(corpus_id=corpus_id)
    with store.reading() as connection:
        packed = (connection.scalar(size) or 0) // _STORED.itemsize
    if next_type_id(store, corpus_id) - packed > _MOST_UNPACKED:
        with store.writing() as connection:
            words, values = _every_type(connection, corpus_id, progress)
            row = {"words": words, "numbers": values.astype(_STORED).tobytes()}
            packing = insert(packed_vocabularies).values(corpus_id=corpus_id, **row)
            connection.execute(packing.prefix_with("OR REPLACE"))


def delete_types(connection: Connection, corpus_id: int, ids: Sequence[int]) -> None:
    """And whatever was kept to spare reading or looking them up."""
    here = vocabulary.c.corpus_id == corpus_id
    connection.execute(delete(vocabulary).where(here, among(vocabulary.c.id, ids)))
    for table in packed_vocabularies, lemma_maps:
        connection.execute(delete(table).filter_by(corpus_id=corpus_id))


def next_type_id(store: Store, corpus_id: int) -> int:
    with store.reading() as connection:
        return _size(connection, corpus_id)


def _size(connection: Connection, corpus_id: int) -> int:
    last = connection.scalar(select(func.max(vocabulary.c.id)).filter_by(corpus_id=corpus_id))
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


def words_with_ids(store: Store, corpus_id: int, ids: NDArray[np.integer]) -> list[str]:
    """For these rising ids."""
    column = vocabulary.c
    query = select(column.token).where(column.corpus_id == corpus_id, among(column.id, ids))
    with store.reading() as connection:
        return fetch_columns(connection, query.order_by(column.id))[0]
