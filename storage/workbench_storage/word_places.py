"""An index of where the rarer words stand, in some runs of a corpus's blocks.

It only spares reading tokens: a run that has none is searched all the same.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, delete, insert, select

from workbench_storage.bulk import among, insert_rows
from workbench_storage.schema import indexed_runs, word_places
from workbench_storage.store import Store

Ints = NDArray[np.integer[Any]]
_STORED = np.dtype("<i4")
_PART = select(word_places.c.words, word_places.c.counts, word_places.c.places).where(
    word_places.c.run_id == bindparam("run"), word_places.c.part == bindparam("part")
)


class Part(NamedTuple):
    """Some rising ids of tokens as written, how often each occurs, and all their places in turn."""

    words: Ints
    counts: Ints
    places: Ints


class IndexedRun(NamedTuple):
    id: int
    common_words: Ints
    """Those that it leaves out."""
    first_words: Ints
    """That of each of its parts."""


def read_indexed_runs(store: Store, corpus_id: int) -> dict[tuple[int, int], IndexedRun]:
    """By the `first_document` of the first block and of the last."""
    with store.reading() as connection:
        rows = connection.execute(select(indexed_runs).filter_by(corpus_id=corpus_id))
        return {
            (row.first_block, row.last_block): IndexedRun(
                row.id, _numbers(row.common_words), _numbers(row.first_words)
            )
            for row in rows
        }


def read_parts(store: Store, run_id: int, numbers: Iterable[int]) -> list[Part] | None:
    """None if the run has lost its index meanwhile."""
    parts = []
    with store.reading() as connection:
        for number in numbers:
            if (row := connection.execute(_PART, {"run": run_id, "part": number}).first()) is None:
                return None
            parts.append(Part(*map(_numbers, row)))
    return parts


def write_index(
    store: Store, corpus_id: int, blocks: tuple[int, int], common_words: Ints, parts: Sequence[Part]
) -> None:
    run = insert(indexed_runs).values(
        corpus_id=corpus_id,
        first_block=blocks[0],
        last_block=blocks[1],
        common_words=_blob(common_words),
        first_words=_blob(np.array([part.words[0] for part in parts])),
    )
    with store.writing() as connection:
        run_id = connection.execute(run.returning(indexed_runs.c.id)).scalar_one()
        rows = [(run_id, number, *map(_blob, part)) for number, part in enumerate(parts)]
        insert_rows(connection, word_places, rows)


def delete_runs(store: Store, ids: Sequence[int]) -> None:
    with store.writing() as connection:
        connection.execute(delete(indexed_runs).where(among(indexed_runs.c.id, ids)))


def forget_block(connection: Connection, corpus_id: int, first_document: int) -> None:
    """For a block whose tokens are changing."""
    run = indexed_runs.c
    holds_it = (run.first_block <= first_document) & (first_document <= run.last_block)
    connection.execute(delete(indexed_runs).where(run.corpus_id == corpus_id, holds_it))


def _blob(numbers: Ints) -> bytes:
    return numbers.astype(_STORED, copy=False).tobytes()


def _numbers(blob: bytes) -> Ints:
    return np.frombuffer(blob, _STORED)
