"""What is remembered of a field besides its values, such as the classes to label it with."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import delete, insert, literal_column, select

from workbench_storage.schema import field_settings
from workbench_storage.store import Store

FieldSettings = tuple[str, dict[str, Any]]


def last_settings(store: Store) -> dict[int, FieldSettings]:
    """For each corpus that has any, the field that was written last."""
    with store.reading() as connection:
        rows = connection.execute(select(field_settings).order_by(literal_column("rowid")))
        return {row.corpus_id: (row.field, row.settings) for row in rows}


def read_settings(store: Store, corpus_id: int) -> dict[str, dict[str, Any]]:
    """By field, the last to be written last."""
    query = select(field_settings.c.field, field_settings.c.settings).filter_by(corpus_id=corpus_id)
    with store.reading() as connection:
        rows = connection.execute(query.order_by(literal_column("rowid")))
        return {row.field: row.settings for row in rows}


def write_settings(store: Store, corpus_id: int, field: str, settings: Mapping[str, Any]) -> None:
    key = {"corpus_id": corpus_id, "field": field}
    with store.unsealed().writing(brief=True) as connection:
        connection.execute(delete(field_settings).filter_by(**key))
        connection.execute(insert(field_settings).values(**key, settings=settings))
