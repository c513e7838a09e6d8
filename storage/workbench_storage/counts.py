"""A segment's counts of case-folded 1-, 2- and 3-grams."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import LargeBinary, Table, func, select

from workbench_data.progress import Progress
from workbench_storage.bulk import among, fetch_columns
from workbench_storage.packs import can_be_packed, found_in, packed, unpacked
from workbench_storage.schema import ngram_packs, ngram_rows
from workbench_storage.store import Store, to_json

Ints = NDArray[np.integer[Any]]
_Statement = tuple[str, tuple[Any, ...]]

ORDERS = tuple(ngram_rows)
_NGRAMS_IN_A_TRANSACTION = 2_000_000
_NGRAMS_SOUGHT_AT_A_TIME = 20_000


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


def look_up(store: Store, segment_id: int, grams: Ints, progress: Progress) -> Ints:
    """The count of each, or 0, for n-grams in the order of their ids."""
    counts = np.zeros(len(grams), np.int64)
    for start in range(0, len(grams), _NGRAMS_SOUGHT_AT_A_TIME):
        progress("Looking up n-grams", start, len(grams))
        some = slice(start, start + _NGRAMS_SOUGHT_AT_A_TIME)
        counts[some] = _in_rows(store, segment_id, grams[some])
        rare = start + np.flatnonzero(counts[some] == 0)
        if len(rare) and grams.shape[1] in ngram_packs:
            counts[rare] = _in_packs(store, segment_id, grams[rare])
    return counts


def _in_rows(store: Store, segment_id: int, grams: Ints) -> Ints:
    table = ngram_rows[n := grams.shape[1]]
    sought = func.json_each(to_json(np.ascontiguousarray(grams))).table_valued("value")
    is_it = (
        table.c[f"word{i + 1}"] == func.json_extract(sought.c.value, f"$[{i}]") for i in range(n)
    )
    count = select(table.c["count"]).where(table.c.segment_id == segment_id, *is_it)
    query = select(func.coalesce(count.scalar_subquery(), 0)).select_from(sought)
    with store.reading() as connection:
        return np.array(fetch_columns(connection, query)[0])


def _in_packs(store: Store, segment_id: int, grams: Ints) -> Ints:
    column, counts = ngram_packs[grams.shape[1]].c, np.zeros(len(grams), np.int64)
    query = select(column.word1, column.bits, column.packed.cast(LargeBinary)).where(
        column.segment_id == segment_id, among(column.word1, np.unique(grams[:, 0]))
    )
    sought = grams.tolist()
    with store.reading() as connection:
        for word, bits, pack in connection.execute(query):
            for place, count in found_in(word, bits, pack, sought):
                counts[place] = count
    return counts
