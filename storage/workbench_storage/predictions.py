"""What each run predicted for each held-out document."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select

from workbench_storage.bulk import fetch_columns, insert_rows
from workbench_storage.schema import predictions
from workbench_storage.store import Store


class Prediction(NamedTuple):
    document_id: int
    label: str
    predicted: str
    confidence: float | None
    part: str
    fold: int | None


Page = Sequence[Iterable[Any]]
"""Some predictions in order of document, as a column for each field of Prediction."""


def write_predictions(pages: Iterable[Page], connection: Connection, model_id: int) -> None:
    """They take the place of any that the model has."""
    connection.execute(delete(predictions).where(predictions.c.model_id == model_id))
    for page in pages:
        insert_rows(connection, predictions, list(zip(repeat(model_id), *page)))


def read_predictions(store: Store, model_id: int, part: str) -> dict[str, list[Any]]:
    """The predictions for one part, as a list for each field of Prediction, by document."""
    query = (
        select(*(predictions.c[name] for name in Prediction._fields))
        .where(predictions.c.model_id == model_id, predictions.c.part == part)
        .order_by(predictions.c.document_id)
    )
    with store.reading() as connection:
        return dict(zip(Prediction._fields, fetch_columns(connection, query), strict=True))
