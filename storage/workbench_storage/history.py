"""The commands that were run in the TUI, and its few settings."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, insert, select

from workbench_storage.schema import history, settings
from workbench_storage.store import Store


class Entry(NamedTuple):
    id: int
    at: str
    command: str


def record_command(store: Store, command: str) -> None:
    at = datetime.now(UTC).isoformat(timespec="seconds")
    with store.writing(brief=True) as connection:
        connection.execute(insert(history).values(at=at, command=command))


def recent_commands(store: Store, limit: int | None = None) -> list[Entry]:
    """The newest first."""
    query = select(history).order_by(history.c.id.desc()).limit(limit)
    with store.reading() as connection:
        return [Entry(*row) for row in connection.execute(query)]


def clear_history(store: Store) -> None:
    with store.writing(brief=True) as connection:
        connection.execute(delete(history))
        connection.execute(delete(settings).where(settings.c.name == "place"))


def read_setting(store: Store, name: str) -> Any:
    with store.reading() as connection:
        return connection.scalar(select(settings.c.value).where(settings.c.name == name))


def write_setting(store: Store, name: str, value: Any) -> None:
    with store.writing(brief=True) as connection:
        connection.execute(
            insert(settings).prefix_with("OR REPLACE").values(name=name, value=value)
        )
