"""Opening a store, and the transactions and lock through which it is used."""

import errno
import os
import sqlite3
import time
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
from workbench_storage.addresses import address_of

if TYPE_CHECKING:
    from filelock import BaseFileLock

WAITING = "Waiting for another program to let go of the store"

_BUSY_SECONDS = 120
_MILLISECONDS_IN_A_TRY = 20
_SECONDS_BETWEEN_TRIES = 0.03
_OLDEST_SQLITE = (3, 35)
_MOST_BYTES_IN_MEMORY = 2_000_000_000

# The journal stays in its default mode because WAL is unsafe on NFS, where many homes are.
# Without cache_spill a writer shuts readers out only while it commits.
_PRAGMAS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "cache_spill = OFF",
    "page_size = 16384",
)
# This one reads the file, so it is set only once a transaction has its lock.
_CACHE_PRAGMA = "cache_size = -32000"

_ANOTHER_STORE = "Choose another file as the store."
_FAULTS = {
    "NOTADB": ("is not a workbench store, and was left untouched.", _ANOTHER_STORE),
    "CANTOPEN": ("cannot be opened.", f"Check its folder and permissions. {_ANOTHER_STORE}"),
    "READONLY": ("is read-only.", "To change it, copy it with `workbench backup` first."),
    "FULL": ("cannot grow: the disk is full.", "Free some space and run the command again."),
    "IOERR": ("could not be read or written.", "Check the disk and your quota, then try again."),
    "BUSY": ("is held by another program.", "Let that one finish, then try again."),
    "CORRUPT": ("is damaged.", "Go back to a backup."),
}


def to_json(value: Any, *, indented: bool = False) -> str:
    """JSON text, also for numpy's numbers and arrays."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    options |= orjson.OPT_INDENT_2 if indented else 0
    return orjson.dumps(value, default=str, option=options).decode()


class ChangeRefused(WorkbenchError):
    """Work that was only meant to look would have changed something."""


class SealBroken(RuntimeError):
    """Code that has not said that it writes tried to. The fault is the code's, not the user's."""


class Store:
    """One SQLite file. It is made if it is missing, and may be used from several threads."""

    def __init__(self, path: Path, waiting: Progress = silent) -> None:
        """While another program holds the store, `waiting` is told so, and may raise to give up.

        With nobody to tell, a wait ends in an error after two minutes.
        """
        _check_sqlite()
        self._waiting = waiting
        self.path = expanded_path(path).resolve()
        with suppress(OSError):  # If it cannot be made, SQLite says why.
            self.path.touch(upgrading.PRIVATE, exist_ok=False)
        self._may_write = True
        self._seal: str | None = None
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

    @property
    def takes_changes(self) -> bool:
        """For work that stores something if it may, and else does without."""
        return self._may_write and not self._in_memory and self.is_writable

    def connect(
        self, busy_seconds: float = _BUSY_SECONDS, *, read_only: bool = False
    ) -> sqlite3.Connection:
        """A plain connection, which is the caller's to close."""
        address = self._memory_address or address_of(self.path, "ro" if read_only else "rw")
        return sqlite3.connect(
            address, timeout=busy_seconds, isolation_level=None, check_same_thread=False, uri=True
        )

    def for_reading(self) -> "Store":
        """The same store, but refusing every change."""
        twin = copy(self)
        twin._may_write = False
        return twin

    @property
    def is_for_reading(self) -> bool:
        return not self._may_write

    def for_keeping(self) -> "Store":
        """For work that only spares itself next time, such as a document's vector."""
        twin = copy(self)
        twin._may_write, twin._seal = True, None
        return twin

    def sealed(self, complaint: str) -> "Store":
        """The same store, for code that is not meant to write: if it does, SealBroken is raised."""
        twin = copy(self)
        twin._seal = complaint
        return twin

    def unsealed(self) -> "Store":
        """For what any command may keep on first use, such as a bundled corpus or a split."""
        if self._seal is None:
            return self
        twin = copy(self)
        twin._seal = None
        return twin

    def reporting_to(self, waiting: Progress) -> "Store":
        """The same store, with another callback for its waits."""
        twin = copy(self)
        twin._waiting = waiting
        return twin

    def check_writable(self) -> None:
        if not self._may_write:
            raise ChangeRefused("That would change the store, so it was not run again.")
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
            self._lock_with(connection, "BEGIN", "PRAGMA schema_version")
            yield connection

    @contextmanager
    def writing(self, *, brief: bool = False, large: bool = False) -> Iterator[Connection]:
        """One transaction: all of it is stored, or none.

        A commit that waits for one slow reader shuts out all the others. A `brief` transaction
        does its waiting before it begins instead, and so holds nobody up. A `large` one goes to
        the file as it grows and not to memory, and so shuts readers out from then until it ends.
        """
        self.check_writable()
        if self._seal:
            raise SealBroken(self._seal)
        with self._engine.begin() as connection:
            if large:
                connection.detach()  # It is closed afterwards, and its setting goes with it.
                connection.exec_driver_sql("PRAGMA cache_spill = ON")
            self._lock_with(connection, "BEGIN EXCLUSIVE" if brief else "BEGIN IMMEDIATE")
            yield connection
            self._lock_with(connection, "COMMIT")

    def _lock_with(self, connection: Connection, *statements: str) -> None:
        """Run statements that need a lock, in short tries: nothing can interrupt SQLite's wait."""
        driver = connection.connection.dbapi_connection
        assert isinstance(driver, sqlite3.Connection)
        deadline = time.monotonic() + _BUSY_SECONDS
        driver.execute(f"PRAGMA busy_timeout = {_MILLISECONDS_IN_A_TRY}")
        try:
            for statement in statements:
                while not self._try(driver, statement):
                    if self._waiting is silent and time.monotonic() > deadline:
                        raise self._fault("BUSY")
                    self._waiting(WAITING, 0, None)
                    time.sleep(_SECONDS_BETWEEN_TRIES)
            if not connection.info.get("has_cache"):
                connection.info["has_cache"] = self._try(driver, f"PRAGMA {_CACHE_PRAGMA}")
        finally:
            driver.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def _try(self, driver: sqlite3.Connection, statement: str) -> bool:
        """Whether it ran; if not, another program holds the store."""
        try:
            driver.execute(statement).fetchall()
        except sqlite3.Error as error:
            if (name := _error_name(error)) == "BUSY":
                return False
            raise self._fault(name) if name in _FAULTS else error from None
        return True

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
        if (name := _error_name(context.original_exception)) in _FAULTS:
            raise self._fault(name)

    def _fault(self, name: str) -> WorkbenchError:
        cause, hint = _FAULTS[name]
        return WorkbenchError(f"{self.path} {cause}", hint)


def _error_name(error: BaseException) -> str:
    """BUSY for SQLITE_BUSY_TIMEOUT, and so on."""
    return getattr(error, "sqlite_errorname", "_").split("_")[1]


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
