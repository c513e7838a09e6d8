"""Running the revisions so that none can lose a row, a reference or an id unnoticed.

SQLite alters a table by making it anew and dropping the old one. With foreign keys on, the drop
would delete every row that refers to the table, and left alone it forgets which ids were used.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Table, event

from workbench_data.errors import WorkbenchError

SCRIPTS = Path(__file__).parent
_DRAFT_PREFIX = "_alembic_tmp_"

PRAGMAS = ("foreign_keys = OFF", "legacy_alter_table = ON", "cache_spill = ON")
"""To be set before the transaction begins. The second lets views wait for a rebuilt table."""


@dataclass(frozen=True)
class Census:
    rows: dict[str, int]
    orphans: Counter[str]
    """By table, the rows that refer to a row that is not there."""
    last_ids: dict[str, int]
    """The highest id ever given, for each table that never gives one twice."""

    @classmethod
    def of(cls, connection: Connection) -> Self:
        run = connection.exec_driver_sql
        quoted = connection.dialect.identifier_preparer.quote
        tables = run("SELECT name, sql FROM sqlite_master WHERE type = 'table'").all()
        rows = {
            name: run(f"SELECT count(*) FROM {quoted(name)}").scalar_one()
            for name, _ in tables
            if not name.startswith("sqlite_")
        }
        last_id = "SELECT seq FROM sqlite_sequence WHERE name = ?"
        last_ids = {
            name: run(last_id, (name,)).scalar() or 0
            for name, definition in tables
            if "AUTOINCREMENT" in definition
        }
        return cls(rows, Counter(run("PRAGMA foreign_key_check").scalars()), last_ids)


def upgrade(connection: Connection, revision: str | None) -> None:
    """Bring a store from a revision to the newest, inside the caller's transaction.

    A revision that moves rows out of a table names that table in its `drains`.
    """
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    before = Census.of(connection)
    with _keeping_ids(connection, before.last_ids):
        command.upgrade(config, "head")
    after = Census.of(connection)

    steps = ScriptDirectory.from_config(config).iterate_revisions("head", revision)
    drained = {table for step in steps for table in getattr(step.module, "drains", ())}
    for table, rows in before.rows.items():
        if table not in drained and after.rows.get(table, 0) < rows:
            raise _unsound(f"lose rows of the table {table}")
    for table in after.orphans - before.orphans:
        raise _unsound(f"leave rows of the table {table} belonging to nothing")
    # This fails if a view names a column that has gone.
    connection.exec_driver_sql(
        "SELECT count(*) FROM sqlite_master, pragma_table_info(sqlite_master.name)"
        " WHERE sqlite_master.type = 'view'"
    ).all()


@contextmanager
def _keeping_ids(connection: Connection, last_ids: dict[str, int]) -> Iterator[None]:
    def keep_autoincrement(table: Table, *_: object, **__: object) -> None:
        if table.name.removeprefix(_DRAFT_PREFIX) in last_ids:
            table.dialect_options["sqlite"]["autoincrement"] = True

    event.listen(Table, "before_create", keep_autoincrement)
    try:
        yield
    finally:
        event.remove(Table, "before_create", keep_autoincrement)
    run = connection.exec_driver_sql
    for table, last_id in last_ids.items():
        now = run("DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq", (table,)).scalar()
        run("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max(last_id, now or 0)))


def _unsound(harm: str) -> WorkbenchError:
    return WorkbenchError(
        f"Upgrading this store would {harm}, so it was left as it was.",
        "Go on with the release that wrote it, and report this fault.",
    )
