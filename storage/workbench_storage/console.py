"""Running a user's own SQL, on a connection that SQLite allows only to read."""

import sqlite3
import sys
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.cancelling import STEPS_BETWEEN_CHECKS, run_reporting
from workbench_storage.store import Store

MOST_ROWS = 1_000_000
MOST_BYTES = 400_000_000
MOST_COLUMNS = 64
LONGEST_VALUE = 16_000_000

_READING_ACTIONS = frozenset(
    (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
)
_READING_PRAGMAS = frozenset(
    ("table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list")
)
_BUSY_SECONDS = 5

_TABLES = """\
SELECT t.name, t.type, group_concat(c.name, ', ')
FROM sqlite_master t, pragma_table_info(t.name) c
WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite%' AND t.name != 'alembic_version'
GROUP BY t.name ORDER BY t.type DESC, t.name"""


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[tuple[Any, ...]]


def list_tables(store: Store, progress: Progress) -> list[tuple[Any, ...]]:
    """The name, kind and columns of each view and table."""
    return run_query(store, _TABLES, progress).rows


def glimpse_query(table: str) -> str:
    return 'SELECT * FROM "{}" LIMIT 100'.format(table.replace('"', '""'))


def run_query(store: Store, query: str, progress: Progress) -> Answer:
    """Every row of one statement. They are fetched at once, as an open cursor stalls writers."""
    stop = Event()
    report = partial(progress, "Running the query", 0, None)
    return run_reporting(partial(_answer, store, query, stop), report, stop.set)


def _answer(store: Store, query: str, stop: Event) -> Answer:
    try:
        with closing(store.connect(_BUSY_SECONDS, read_only=True)) as db:
            db.execute("PRAGMA query_only = ON")
            db.execute("PRAGMA temp_store = FILE")
            db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
            db.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, MOST_COLUMNS)
            db.set_progress_handler(stop.is_set, STEPS_BETWEEN_CHECKS)
            db.set_authorizer(_authorize)
            return _fetch(db.execute(query))
    except (sqlite3.Error, UnicodeEncodeError) as fault:
        raise _explained(fault) from None


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    is_allowed = (
        action in _READING_ACTIONS
        or (action == sqlite3.SQLITE_PRAGMA and (subject or "").lower() in _READING_PRAGMAS)
        # SQLite asks this on first meeting a function such as json_each, and writes nothing.
        or (action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def _fetch(cursor: sqlite3.Cursor) -> Answer:
    rows, size = [], 0
    for row in cursor:
        rows.append(row)
        size += sum(map(sys.getsizeof, row))
        if len(rows) > MOST_ROWS or size > MOST_BYTES:
            raise WorkbenchError(
                f"The answer passes the limit of {MOST_ROWS:,} rows or {MOST_BYTES // 10**6} MB.",
                "Add a LIMIT or a WHERE, or select fewer columns.",
            )
    return Answer([column[0] for column in cursor.description or ()], rows)


def _explained(fault: Exception) -> WorkbenchError:
    match getattr(fault, "sqlite_errorname", ""):
        case "SQLITE_AUTH" | "SQLITE_READONLY":
            return WorkbenchError(
                "SQL here can only read the store.",
                "Use SELECT. Commands such as `add` and `remove` make changes.",
            )
        case "SQLITE_TOOBIG":
            return WorkbenchError(
                f"A value passes the limit of {LONGEST_VALUE // 10**6} MB.",
                "Select smaller values. `export` writes texts of any length.",
            )
        case "SQLITE_BUSY":
            return WorkbenchError("The store is being written.", "Try again in a moment.")
        case _:
            return WorkbenchError(
                f"SQLite says: {str(fault).rstrip('.')}.",
                "`sql` with no query lists the tables and their columns.",
            )
