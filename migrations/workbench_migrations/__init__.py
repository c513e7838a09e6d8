"""Alembic revisions, which run when a store is opened."""

from pathlib import Path

from sqlalchemy import Connection

APPLICATION_ID = int.from_bytes(b"TXWB")
"""Marks a SQLite file as a store."""

REVISIONS = ("0001",)
"""Oldest first. Listed so that opening an up-to-date store need not import Alembic."""


def upgrade(connection: Connection) -> None:
    """Bring a store to the newest revision, inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
