"""Segments: the runs of blocks whose n-grams were counted together, and whose counts never change.

Updating one table of counts in place would rewrite nearly every page for each append.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, Table, delete, func, insert, select, update

from workbench_data.progress import Progress
from workbench_storage.schema import ngram_packs, ngram_rows, segments
from workbench_storage.store import Store

_TABLES = (*ngram_rows.values(), *ngram_packs.values())
_ROWS_SWEPT_AT_A_TIME, _PACKS_SWEPT_AT_A_TIME = 200_000, 2_000


@dataclass(frozen=True)
class Segment:
    """It begins after the one before it."""

    id: int
    through_block: int
    tokens: int


def complete_segments(store: Store, corpus_id: int) -> list[Segment]:
    column = segments.c
    query = select(column.id, column.through_block, column.tokens).where(
        column.corpus_id == corpus_id, column.through_block.is_not(None)
    )
    with store.reading() as connection:
        return [Segment(*row) for row in connection.execute(query.order_by(column.id))]


def start_segment(store: Store, corpus_id: int, tokens: int) -> int:
    with store.writing() as connection:
        row = insert(segments).values(corpus_id=corpus_id, tokens=tokens)
        segment_id: int = connection.execute(row.returning(segments.c.id)).scalar_one()
    return segment_id


def finish_segment(store: Store, segment_id: int, through_block: int) -> None:
    with store.writing() as connection:
        this = update(segments).where(segments.c.id == segment_id)
        connection.execute(this.values(through_block=through_block))


def discard(connection: Connection, corpus_id: int, from_block: int = 0) -> None:
    """Mark as unfinished the segments that reach a block. Their rows wait for `sweep`."""
    reaching = (segments.c.corpus_id == corpus_id) & (segments.c.through_block >= from_block)
    connection.execute(update(segments).where(reaching).values(through_block=None))


def delete_counts(connection: Connection, corpus_id: int) -> None:
    """Of a corpus that is being removed: no foreign key does it."""
    its_own = select(segments.c.id).where(segments.c.corpus_id == corpus_id)
    for table in _TABLES:
        connection.execute(delete(table).where(table.c.segment_id.in_(its_own)))


def sweep(store: Store, progress: Progress) -> None:
    """Delete every unfinished segment, a little at a time. The caller is the sole writer."""
    with store.reading() as connection:
        unfinished = select(segments.c.id).where(segments.c.through_block.is_(None))
        segment_ids = connection.scalars(unfinished).all()
    for segment_id in segment_ids:
        for table in _TABLES:
            while _delete_some(store, table, segment_id):
                progress("Clearing old counts", 0, None)
        with store.writing() as connection:
            connection.execute(delete(segments).where(segments.c.id == segment_id))


def _delete_some(store: Store, table: Table, segment_id: int) -> bool:
    """The rows of the lowest first words, and whether there were any."""
    its = table.c.segment_id == segment_id
    most = _PACKS_SWEPT_AT_A_TIME if table in ngram_packs.values() else _ROWS_SWEPT_AT_A_TIME
    first = select(table.c.word1).where(its).order_by(table.c.word1).limit(most).subquery()
    with store.writing() as connection:
        last = connection.scalar(select(func.max(first.c.word1)))
        if last is not None:
            connection.execute(delete(table).where(its, table.c.word1 <= last))
    return last is not None
