"""Bringing a store that an earlier release wrote up to date."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, Engine

from workbench_data.errors import WorkbenchError
from workbench_migrations import REVISIONS
from workbench_storage.addresses import address_of

PRIVATE = 0o600


def safety_copy(store: Path) -> Path:
    """Where a store is kept as it was, until its upgrade has been verified."""
    return store.with_name(f"{store.name}.before-upgrade")


def stored_revision(connection: Connection) -> str | None:
    """None for a file that is still empty."""
    run = connection.exec_driver_sql
    if not run("SELECT count(*) FROM sqlite_master").scalar():
        return None
    revision: str = run("SELECT version_num FROM alembic_version").scalar_one()
    return revision


def upgrade(engine: Engine, file: Path | None) -> None:
    """Upgrade in one transaction. The store's `file`, if it has one, is copied first."""
    from workbench_migrations import runner

    with engine.connect() as connection:
        for pragma in runner.PRAGMAS:
            connection.exec_driver_sql(f"PRAGMA {pragma}")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        # Another process may have done the work while this one waited.
        if (revision := stored_revision(connection)) != REVISIONS[-1]:
            if revision and file:
                _keep_copy(file)
            runner.upgrade(connection, revision)
        connection.commit()


def discard_copy(connection: Connection, file: Path) -> None:
    """Remove the safety copy, unless the store has turned out to be damaged."""
    if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        raise WorkbenchError(
            f"{file} is damaged.", f"{safety_copy(file)} holds it as it was before its upgrade."
        )
    safety_copy(file).unlink(missing_ok=True)


def copy_into(file: Path, target: sqlite3.Connection) -> None:
    with closing(sqlite3.connect(address_of(file, "ro"), uri=True)) as original:
        original.backup(target)


def _keep_copy(file: Path) -> None:
    copy = safety_copy(file)
    try:
        copy.unlink(missing_ok=True)
        copy.touch(PRIVATE)
        with closing(sqlite3.connect(copy)) as target:
            target.execute("PRAGMA journal_mode = OFF")
            copy_into(file, target)
    except (OSError, sqlite3.Error) as fault:
        copy.unlink(missing_ok=True)
        raise WorkbenchError(
            f"{file} needs upgrading, but could not be copied first: {fault}.",
            "Make room for a copy beside it. It was left untouched.",
        ) from None
