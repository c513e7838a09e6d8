"""Alembic revisions, which run when a store is opened."""

APPLICATION_ID = int.from_bytes(b"TXWB")
"""Marks a SQLite file as a store."""

REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007", "0008", "0009", "0010")
"""Oldest first. Listed so that opening an up-to-date store need not import Alembic."""
