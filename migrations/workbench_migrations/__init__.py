"""Alembic revisions, which run when a store is opened."""

APPLICATION_ID = int.from_bytes(b"TXWB")
"""Marks a SQLite file as a store."""

REVISIONS = tuple(f"{number:04}" for number in range(1, 20))
"""Oldest first. Listed so that opening an up-to-date store need not import Alembic."""
