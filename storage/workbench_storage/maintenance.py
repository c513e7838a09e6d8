"""Copying a store, and looking for damage in it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import exists, func, select

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.schema import blocks, documents
from workbench_storage.store import Store

_PAGES_IN_A_STEP = 2_000


def copy_store(store: Store, path: Path, progress: Progress) -> None:
    """Copy the store as it stands at one moment, for no more readers than it has itself."""
    path.touch(mode=store.path.stat().st_mode & 0o666 | 0o600)

    def report(status: int, left: int, total: int) -> None:
        progress("Copying the store", total - left, total)

    with store.reading() as connection:
        connection.exec_driver_sql("SELECT count(*) FROM corpora").all()  # takes the read lock
        original = connection.connection.driver_connection
        assert isinstance(original, sqlite3.Connection)
        try:
            with closing(sqlite3.connect(path)) as copy:
                original.backup(copy, pages=_PAGES_IN_A_STEP, progress=report)
        except sqlite3.OperationalError as fault:
            raise WorkbenchError(
                f"The copy could not be written: {fault}.", "Choose a folder with more room."
            ) from None


def file_faults(store: Store) -> list[str]:
    """What SQLite finds wrong with the file's pages and references."""
    with store.reading() as connection:
        pages = connection.exec_driver_sql("PRAGMA quick_check(10)").scalars().all()
        orphans = {row[0] for row in connection.exec_driver_sql("PRAGMA foreign_key_check")}
    return [fault for fault in pages if fault != "ok"] + [
        f"rows of {table} belong to nothing" for table in sorted(orphans)
    ]


def document_faults(store: Store, corpus_id: int) -> list[str]:
    """Whether each document is stored once, and has its tokens."""
    here = documents.c.corpus_id == corpus_id
    key = documents.c["key"]
    in_block = documents.c.id.between(
        blocks.c.first_document, blocks.c.first_document + blocks.c.documents - 1
    )
    found = select(func.count()).where(in_block).scalar_subquery()
    of_corpus = blocks.c.corpus_id == corpus_id
    claimed = select(func.coalesce(func.sum(blocks.c.documents), 0)).where(of_corpus)
    repeated = select(func.count()).where(here).having(func.count() > 1)
    tests = {
        "documents and their tokens disagree": exists().where(
            of_corpus, found != blocks.c.documents
        )
        | (select(func.count()).where(here).scalar_subquery() != claimed.scalar_subquery()),
        "a row is stored twice": repeated.group_by(
            documents.c.source_id, documents.c.position
        ).exists(),
        "an id is stored twice": repeated.where(key.is_not(None)).group_by(key).exists(),
    }
    with store.reading() as connection:
        return [fault for fault, test in tests.items() if connection.scalar(select(test))]
