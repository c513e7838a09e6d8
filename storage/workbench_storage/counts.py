"""Stored counts of case-folded 1-, 2- and 3-grams.

Counts are written in segments that never change: one for a whole corpus, then one for each small
append. Updating a single table in place would rewrite nearly every page for each append.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, insert, literal_column, select, sql, update

from workbench_storage.bulk import fetch_columns, insert_rows
from workbench_storage.packs import can_be_packed, packs_of
from workbench_storage.schema import FREQUENT, ngram_packs, ngram_rows, segments, vocabulary
from workbench_storage.store import Store, to_json

Ints = NDArray[np.integer[Any]]

ORDERS = tuple(ngram_rows)
_EVERY_COUNT = {1: "unigram_counts", 2: "bigram_counts", 3: "trigram_counts"}
_ROWS_IN_A_STATEMENT = 20_000
_ROWS_IN_A_TRANSACTION = 2_000_000


@dataclass(frozen=True)
class Segment:
    id: int
    through_block: int
    tokens: int
    totals: dict[str, list[int]]
    """[distinct n-grams, occurrences] under "2" for all bigrams and "2 words" for those
    without punctuation, and likewise for each order."""


def complete_segments(store: Store, corpus_id: int) -> list[Segment]:
    column = segments.c
    query = select(column.id, column.through_block, column.tokens, column.totals).where(
        column.corpus_id == corpus_id, column.through_block.is_not(None)
    )
    with store.reading() as connection:
        return [Segment(*row) for row in connection.execute(query.order_by(column.id))]


def clear(connection: Connection, corpus_id: int, *, only_unfinished: bool = False) -> None:
    query = select(segments.c.id).where(segments.c.corpus_id == corpus_id)
    if only_unfinished:
        query = query.where(segments.c.through_block.is_(None))
    for segment_id in connection.scalars(query).all():
        for table in (*ngram_rows.values(), *ngram_packs.values()):
            connection.execute(delete(table).where(table.c.segment_id == segment_id))
        connection.execute(delete(segments).where(segments.c.id == segment_id))


def start_segment(store: Store, corpus_id: int, tokens: int, *, afresh: bool) -> int:
    with store.writing() as connection:
        clear(connection, corpus_id, only_unfinished=not afresh)
        row = insert(segments).values(corpus_id=corpus_id, tokens=tokens, totals={})
        segment_id: int = connection.execute(row.returning(segments.c.id)).scalar_one()
    return segment_id


def write_counts(store: Store, segment_id: int, parts: Iterator[tuple[Ints, Ints]]) -> None:
    """Store (n-grams, counts) in key order. A transaction lives in memory, so each is bounded."""
    for first in parts:
        with store.writing() as connection:
            written = 0
            for grams, counts in chain([first], parts):
                is_rare = can_be_packed(grams, counts)
                if packs := packs_of(segment_id, grams[is_rare], counts[is_rare]):
                    insert_rows(connection, ngram_packs[grams.shape[1]], packs)
                _insert(connection, segment_id, grams[~is_rare], counts[~is_rare])
                written += len(counts)
                if written >= _ROWS_IN_A_TRANSACTION:
                    break


def _insert(connection: Connection, segment_id: int, grams: Ints, counts: Ints) -> None:
    # No key repeats, but REPLACE spares SQLite the search for one.
    table = ngram_rows[grams.shape[1]]
    for start in range(0, len(counts), _ROWS_IN_A_STATEMENT):
        some = slice(start, start + _ROWS_IN_A_STATEMENT)
        for unpacking, values in _as_integers([*grams[some].T, counts[some]]):
            connection.exec_driver_sql(
                f"REPLACE INTO {table.name} SELECT ?, {unpacking} FROM json_each(?)",
                (segment_id, to_json(values)),
            )


def _as_integers(columns: list[Ints]) -> Iterator[tuple[str, Ints]]:
    """Rows as one integer each, with the SQL that unpacks them: far faster than binding values."""
    lows = [int(column.min()) for column in columns]
    widths = [(int(c.max()) - low).bit_length() for c, low in zip(columns, lows, strict=True)]
    if sum(widths) > 63:
        half = len(columns[0]) // 2
        yield from _as_integers([column[:half] for column in columns])
        yield from _as_integers([column[half:] for column in columns])
        return
    values = np.zeros(len(columns[0]), np.int64)
    expressions, shift = [], 0
    for column, low, width in zip(columns, lows, widths, strict=True):
        values |= (column.astype(np.int64) - low) << shift
        expressions.append(f"(value >> {shift} & {(1 << width) - 1}) + {low}")
        shift += width
    yield ", ".join(expressions), values


def finish_segment(
    store: Store, segment_id: int, through_block: int, totals: dict[str, list[int]]
) -> None:
    with store.writing() as connection:
        this = update(segments).where(segments.c.id == segment_id)
        connection.execute(this.values(through_block=through_block, totals=totals))


def most_frequent(
    store: Store, corpus_id: int, segment_id: int, n: int, limit: int, *, punctuation: bool
) -> list[tuple[Any, ...]]:
    """A segment's top rows as (word, ..., count). Only counts of FREQUENT and up are reached."""
    table = ngram_rows[n]
    words = [vocabulary.alias() for _ in range(n)]
    tokens = [word.c.token for word in words]
    query = select(*tokens, table.c["count"]).select_from(table)
    for place, word in enumerate(words, start=1):
        # An outer join pins the order of the tables, so that the index on counts leads.
        is_word = (word.c.corpus_id == corpus_id) & (word.c.id == table.c[f"word{place}"])
        query = query.outerjoin(word, is_word)
        if not punctuation:
            query = query.where(word.c.punctuation.is_not(True))
    query = query.where(
        table.c.segment_id == segment_id, table.c["count"] >= literal_column(str(FREQUENT))
    )
    with store.reading() as connection:
        rows = connection.execute(query.order_by(table.c["count"].desc(), *tokens).limit(limit))
        return [tuple(row) for row in rows]


def read_counts(store: Store, segment_id: int, n: int, first_words: range) -> tuple[Ints, Ints]:
    """A segment's (n-grams, counts) whose first word is in a range of ids, in key order."""
    table = sql.table(_EVERY_COUNT[n], *(sql.column(each.name) for each in ngram_rows[n].c))
    columns = list(table.c)[1:]
    query = select(*columns).where(
        table.c.segment_id == segment_id,
        table.c.word1.between(first_words.start, first_words.stop - 1),
    )
    with store.reading() as connection:
        *words, counts = fetch_columns(connection, query.order_by(*columns[:-1]))
    return np.array(words, np.int32).T, np.array(counts, np.int64)
