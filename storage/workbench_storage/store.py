"""Opening a store, and the transactions and lock through which it is used."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import orjson
from sqlalchemy import Connection, Engine, QueuePool, create_engine, event
from sqlalchemy.engine import ExceptionContext

from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_data.progress import Progress, silent
from workbench_migrations import APPLICATION_ID, REVISIONS
from workbench_storage import upgrading

if TYPE_CHECKING:
    from filelock import BaseFileLock

_BUSY_SECONDS = 120
_OLDEST_SQLITE = (3, 35)
_MOST_BYTES_IN_MEMORY = 2_000_000_000

# The journal stays in its default mode because WAL is unsafe on NFS, where many homes are.
# Without cache_spill a writer shuts readers out only while it commits.
_PRAGMAS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "cache_spill = OFF",
    "cache_size = -32000",
    "page_size = 16384",
)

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
        _check_sqlite()
        self.path = expanded_path(path).resolve()
        with suppress(OSError):  # If it cannot be made, SQLite says why.
            self.path.touch(upgrading.PRIVATE, exist_ok=False)
        self._may_write = True
        self._in_memory: sqlite3.Connection | None = None
        self._memory_address: str | None = None
        self._engine = self._new_engine()
        with self.reading() as connection:
            revision = self._revision(connection)
        if revision is None:
            upgrading.upgrade(self._engine, self.path)
            self._engine.dispose()
        elif not self.is_writable:
            if revision != REVISIONS[-1]:
                self._upgrade_in_memory()
        elif revision != REVISIONS[-1] or upgrading.safety_copy(self.path).exists():
            self._upgrade_in_place()

    @property
    def is_writable(self) -> bool:
        """Whether the file, and a journal beside it, may be written."""
        has_write_bit = bool(self.path.stat().st_mode & 0o222)
        return has_write_bit and all(os.access(p, os.W_OK) for p in (self.path, self.path.parent))

    def connect(
        self, busy_seconds: float = _BUSY_SECONDS, *, read_only: bool = False
    ) -> sqlite3.Connection:
        """A plain connection, which is the caller's to close."""
        address = self._memory_address or f"{self.path.as_uri()}?mode={'ro' if read_only else 'rw'}"
        return sqlite3.connect(
            address, busy_seconds, isolation_level=None, check_same_thread=False, uri=True
        )

    def for_reading(self) -> "Store":
        """The same store, but refusing every change."""
        twin = copy(self)
        twin._may_write = False
        return twin

    def check_writable(self) -> None:
        if not self._may_write:
            raise WorkbenchError("That would change the store, so it was not run again.")
        if self._in_memory:
            raise self._fault("READONLY")

    def close(self) -> None:
        self._engine.dispose()
        if self._in_memory:
            self._in_memory.close()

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

    def _new_engine(self) -> Engine:
        engine = create_engine(
            "sqlite://",
            creator=self.connect,
            poolclass=QueuePool,
            max_overflow=-1,
            json_serializer=to_json,
            json_deserializer=orjson.loads,
        )
        event.listen(engine, "connect", _configure)
        event.listen(engine, "handle_error", self._explain)
        return engine

    def _upgrade_in_place(self) -> None:
        with self.sole_writer():
            try:
                upgrading.upgrade(self._engine, self.path)
            finally:
                # The upgrade's connection has foreign keys off, so it must not be used again.
                self._engine.dispose()
                with self.reading() as connection:
                    upgrading.discard_copy(connection, self.path)

    def _upgrade_in_memory(self) -> None:
        """Browse an upgraded copy, which lasts as long as one connection to it does."""
        if self.path.stat().st_size > _MOST_BYTES_IN_MEMORY:
            raise WorkbenchError(
                f"{self.path} is read-only, in an earlier release's format, and too large to be "
                "upgraded in memory.",
                "Open a copy that you may write to, or ask its owner to open it once.",
            )
        self._engine.dispose()
        self._memory_address = f"file:{uuid4().hex}?mode=memory&cache=shared"
        self._in_memory = self.connect()
        upgrading.copy_into(self.path, self._in_memory)
        upgrading.upgrade(self._engine, None)
        self._engine.dispose()

    def _revision(self, connection: Connection) -> str | None:
        if connection.exec_driver_sql("PRAGMA application_id").scalar() != APPLICATION_ID:
            if self.path.stat().st_size:
                raise self._fault("NOTADB")
            return None
        revision = upgrading.stored_revision(connection)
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


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise WorkbenchError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and a store needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later.",
            "Install a Python that brings its own SQLite, such as uv's or conda's.",
        )


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
