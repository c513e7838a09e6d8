"""A segment's counts of case-folded 1-, 2- and 3-grams."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Table, select

from workbench_storage.bulk import fetch_columns
from workbench_storage.packs import can_be_packed, packed, unpacked
from workbench_storage.schema import ngram_packs, ngram_rows
from workbench_storage.store import Store, to_json

Ints = NDArray[np.integer[Any]]
_Statement = tuple[str, tuple[Any, ...]]

ORDERS = tuple(ngram_rows)
_NGRAMS_IN_A_TRANSACTION = 2_000_000


class Insertion(NamedTuple):
    """Statements that store some n-grams. Making them needs no store, so a thread can."""

    ngrams: int
    statements: list[_Statement]


def insertion(segment_id: int, grams: Ints, counts: Ints) -> Insertion:
    """Of n-grams that are in the order of their ids."""
    n, is_rare = grams.shape[1], can_be_packed(grams, counts)
    statements: list[_Statement] = []
    if is_rare.any():
        packs = packed([words[is_rare] for words in grams.T], counts[is_rare])
        for (word, start, length), values in _as_integers(
            [packs.words, packs.starts + 1, packs.lengths]
        ):
            pack = f"'[' || CAST(substr(?3, {start}, {length}) AS TEXT) || ']'"
            row = f"?1, {word}, {packs.bits}, {pack}"
            statements.append((_filling(ngram_packs[n], row), (segment_id, values, packs.values)))
    if len(others := np.flatnonzero(~is_rare)):
        for columns, values in _as_integers([*grams[others].T, counts[others]]):
            row = ", ".join(["?1", *columns])
            statements.append((_filling(ngram_rows[n], row), (segment_id, values)))
    return Insertion(len(counts), statements)


def _filling(table: Table, row: str) -> str:
    # No key repeats, but REPLACE spares SQLite the search for one.
    return f"REPLACE INTO {table.name} SELECT {row} FROM json_each(?2)"


def _as_integers(columns: list[Ints]) -> Iterator[tuple[list[str], str]]:
    """Rows as one integer each, after the SQL for their columns: far faster than binding values."""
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
    yield expressions, to_json(values)


def write_counts(store: Store, insertions: Iterator[Insertion]) -> None:
    """A transaction lives in memory, so each is bounded."""
    for first in insertions:
        with store.writing() as connection:
            written = 0
            for ngrams, statements in chain([first], insertions):
                for statement, values in statements:
                    connection.exec_driver_sql(statement, values)
                if (written := written + ngrams) >= _NGRAMS_IN_A_TRANSACTION:
                    break


def read_counts(
    store: Store, segment_id: int, n: int, first_words: range
) -> list[tuple[Ints, Ints]]:
    """The (n-grams, counts) whose first word is in a range of ids: its rows, and then its packs."""

    def within(table: Table) -> Any:
        is_within = table.c.word1.between(first_words.start, first_words.stop - 1)
        return select(*list(table.c)[1:]).where(table.c.segment_id == segment_id, is_within)

    with store.reading() as connection:
        *words, counts = fetch_columns(connection, within(ngram_rows[n]))
        packs = connection.execute(within(ngram_packs[n])).all() if n in ngram_packs else []
    return [(np.array(words, np.int32).T, np.array(counts, np.int64)), unpacked(packs, n)]
