"""Moving many values in and out of SQLite with few trips through Python."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, Select, Table, func, select

from workbench_storage.store import to_json

_ROWS_IN_A_STATEMENT = 2_000


def insert_rows(connection: Connection, table: Table, rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows that give every column in order, with JSON already written out."""
    one_row = f"({', '.join('?' * len(table.columns))})"
    for start in range(0, len(rows), _ROWS_IN_A_STATEMENT):
        some = rows[start : start + _ROWS_IN_A_STATEMENT]
        connection.exec_driver_sql(
            f"INSERT OR ROLLBACK INTO {table.name} VALUES {', '.join([one_row] * len(some))}",
            tuple(chain.from_iterable(some)),
        )


def next_id(connection: Connection, table: Table) -> int:
    """The id that a table which never gives one twice will give next."""
    query = "SELECT seq FROM sqlite_sequence WHERE name = ?"
    return (connection.exec_driver_sql(query, (table.name,)).scalar() or 0) + 1


def among(column: ColumnElement[Any], values: Any) -> ColumnElement[bool]:
    """`column IN values`, for a list or array of any length."""
    listed = func.json_each(to_json(values)).table_valued("value")
    return column.in_(select(listed.c.value))


def fetch_columns(connection: Connection, query: Select[Any]) -> list[list[Any]]:
    """A query's answer as one list for each column, several times faster than by rows."""
    arrays = select(*map(func.json_group_array, query.subquery().c))
    return [orjson.loads(array) for array in connection.execute(arrays).one()]
