"""Opening a store, and the transactions and lock through which it is used."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.engine import ExceptionContext

from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_data.progress import Progress, silent
from workbench_migrations import APPLICATION_ID, REVISIONS, upgrade

if TYPE_CHECKING:
    from filelock import BaseFileLock

_BUSY_SECONDS = 120

# The journal stays in its default mode because WAL is unsafe on NFS, where many homes are.
# Without cache_spill a writer shuts readers out only while it commits.
_PRAGMAS = ("foreign_keys = ON", "cache_spill = OFF", "cache_size = -32000", "page_size = 16384")

_ANOTHER_STORE = "Choose another file with --store."
_FAULTS = {
    "NOTADB": ("is not a workbench store, and was left untouched.", _ANOTHER_STORE),
    "CANTOPEN": ("cannot be opened.", f"Check its folder and permissions. {_ANOTHER_STORE}"),
    "READONLY": ("is read-only.", "To change it, copy it with `workbench backup` first."),
    "FULL": ("cannot grow: the disk is full.", "Free some space and run the command again."),
    "IOERR": ("could not be read or written.", "Check the disk and your quota, then try again."),
    "BUSY": ("is held by another program.", "Let that one finish, then try again."),
    "CORRUPT": ("is damaged.", "Go back to a backup."),
}


def to_json(value: Any) -> str:
    """JSON text, also for numpy's numbers and arrays."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    return orjson.dumps(value, default=str, option=options).decode()


class Store:
    """One SQLite file. It is made if it is missing, and may be used from several threads."""

    def __init__(self, path: Path) -> None:
        self.path = expanded_path(path).resolve()
        self._may_write = True
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
            json_serializer=to_json,
            json_deserializer=orjson.loads,
            max_overflow=-1,
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "handle_error", self._explain)
        with self.reading() as connection:
            revision = self._revision(connection)
        if revision != REVISIONS[-1]:
            with self.writing() as connection:
                upgrade(connection)

    def for_reading(self) -> "Store":
        """The same store, but refusing every change."""
        twin = copy(self)
        twin._may_write = False
        return twin

    def check_writable(self) -> None:
        if not self._may_write:
            raise WorkbenchError("That would change the store, so it was not run again.")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view. A writer waits for it, so fetch what is needed and leave."""
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction: all of it is stored, or none."""
        self.check_writable()
        with self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def sole_writer(self, progress: Progress = silent) -> Iterator[None]:
        """Held, and re-entered, through changes to corpora that take many transactions.

        The system frees it when its process ends, however that happens.
        """
        from filelock import Timeout

        self.check_writable()
        while True:
            try:
                held = self._lock.acquire(timeout=0.2)
                break
            except Timeout:
                progress("Waiting for another load into this store to finish", 0, None)
            except OSError as fault:
                raise self._fault("FULL" if fault.errno == errno.ENOSPC else "READONLY") from None
        with held:
            yield

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(f"{self.path}.lock")

    def _revision(self, connection: Connection) -> str | None:
        query = connection.exec_driver_sql
        if query("PRAGMA application_id").scalar() != APPLICATION_ID:
            if self.path.stat().st_size:
                raise self._fault("NOTADB")
            return None
        revision: str = query("SELECT version_num FROM alembic_version").scalar_one()
        if revision not in REVISIONS:
            raise WorkbenchError(
                f"{self.path} was written by a newer release, and was left untouched.",
                "Upgrade text-workbench to open it.",
            )
        return revision

    def _explain(self, context: ExceptionContext) -> None:
        name = getattr(context.original_exception, "sqlite_errorname", "_").split("_")[1]
        if name in _FAULTS:
            raise self._fault(name)

    def _fault(self, name: str) -> WorkbenchError:
        cause, hint = _FAULTS[name]
        return WorkbenchError(f"{self.path} {cause}", hint)


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
