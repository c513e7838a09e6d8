"""Copying a store, and looking for damage in it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, exists, func, select

from workbench_data.errors import WorkbenchError
from workbench_data.numerals import EXACT_DIGITS
from workbench_data.progress import Progress
from workbench_storage.cancelling import cancellably, run_reporting
from workbench_storage.schema import documents, holdings, sources
from workbench_storage.store import Store
from workbench_storage.upgrading import PRIVATE

_BUSY_SECONDS = 10


def copy_store(store: Store, path: Path, progress: Progress) -> None:
    """Copy the store as it stands at one moment, without a byte of what it once held."""
    path.touch(PRIVATE)
    try:
        vacuum(store, path, partial(progress, "Copying the store", 0, None))
    except sqlite3.OperationalError as fault:
        raise WorkbenchError(
            f"The copy could not be written: {fault}.", "Choose a folder with more room."
        ) from None


def vacuum(store: Store, into: Path | None, report: Callable[[], None]) -> None:
    """Write the store afresh, in place or into another file."""
    statement, values = ("VACUUM INTO ?", [str(into)]) if into else ("VACUUM", [])
    with closing(store.connect(_BUSY_SECONDS)) as connection:
        run_reporting(partial(connection.execute, statement, values), report, connection.interrupt)


def file_faults(store: Store, progress: Progress) -> list[str]:
    """What SQLite finds wrong with the file's pages and references."""
    with store.reading() as connection:
        return cancellably(connection, partial(_damage, connection), "Checking the file", progress)


def _damage(connection: Connection) -> list[str]:
    pages = connection.exec_driver_sql("PRAGMA quick_check(10)").scalars().all()
    orphans = {row[0] for row in connection.exec_driver_sql("PRAGMA foreign_key_check")}
    return [fault for fault in pages if fault != "ok"] + [
        f"rows of {table} belong to nothing" for table in sorted(orphans)
    ]


def holding_faults(store: Store, corpus_id: int, progress: Progress) -> list[str]:
    """Whether each document is held by its source, and by no source twice."""
    here = documents.c.corpus_id == corpus_id
    is_held = exists().where(
        holdings.c.document_id == documents.c.id, holdings.c.source_id == documents.c.source_id
    )
    held = select(func.count()).select_from(holdings).join(sources).having(func.count() > 1)
    # Several rows may share a long number that a spreadsheet has rounded.
    key = documents.c["key"]
    is_whole_id = (func.length(key) <= EXACT_DIGITS) | key.op("GLOB", is_comparison=True)(
        "*[^0-9]*"
    )
    repeated = select(key).where(here, is_whole_id).group_by(key).having(func.count() > 1)
    tests = {
        "a document is not among its source's rows": exists().where(here, ~is_held),
        "a source holds a document twice": held.where(sources.c.corpus_id == corpus_id)
        .group_by(holdings.c.document_id, holdings.c.source_id)
        .exists(),
        "an id and text are stored twice": select(func.count())
        .where(here, key.in_(repeated))
        .group_by(key, documents.c.text)
        .having(func.count() > 1)
        .exists(),
    }
    with store.reading() as connection:

        def failed() -> list[str]:
            return [fault for fault, test in tests.items() if connection.scalar(select(test))]

        return cancellably(connection, failed, "Checking the documents", progress)
