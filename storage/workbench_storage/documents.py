"""Reading stored documents and their fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select, true

from workbench_storage.bulk import among, fetch_columns
from workbench_storage.corpora import Corpus
from workbench_storage.schema import documents, edits, sources
from workbench_storage.store import Store

Ids = NDArray[np.integer[Any]] | Sequence[int]

_COLUMNS = {
    "document": documents.c.id,
    "label": documents.c.label,
    "date": documents.c.date,
    "split": documents.c.split,
    "words": documents.c.words,
    "key": documents.c["key"],
    "source": select(sources.c.path).where(sources.c.id == documents.c.source_id).scalar_subquery(),
}
STANDARD_FIELDS = tuple(_COLUMNS)


@dataclass(frozen=True)
class StoredDocument:
    id: int
    corpus_id: int
    text: str
    label: str | None
    date: str | None
    split: str | None
    key: str | None
    fields: dict[str, Any]

    @property
    def title(self) -> str:
        """What to call it on screen."""
        return str(self.fields.get("title") or f"document {self.id}")


def read_documents(store: Store, ids: Ids) -> dict[int, StoredDocument]:
    """Documents by id. One that has been removed is left out."""
    query = select(*(documents.c[name] for name in StoredDocument.__dataclass_fields__))
    with store.reading() as connection:
        rows = connection.execute(query.where(among(documents.c.id, np.array(ids, np.int64))))
        return {row.id: StoredDocument(*row) for row in rows}


def read_texts(store: Store, ids: Ids) -> list[str]:
    """The text of each document, in the order asked; empty for one that has been removed."""
    wanted = np.array(ids, np.int64)
    query = select(documents.c.id, documents.c.text).where(among(documents.c.id, wanted))
    with store.reading() as connection:
        texts = dict(connection.execute(query).all())
    return [texts.get(document_id, "") for document_id in wanted.tolist()]


def read_field(store: Store, corpus: Corpus, name: str) -> list[Any]:
    """One field's value for each document in order; None where it has none."""
    value: Any = _COLUMNS.get(name)
    if name in corpus.fields and name not in ("document", "label", "date", "split", "words"):
        pairs = func.json_each(documents.c.fields).table_valued("key", "value")
        value = select(pairs.c.value).where(pairs.c["key"] == name).scalar_subquery()
    query = select(documents.c.id, value.label("value")).where(documents.c.corpus_id == corpus.id)
    with store.reading() as connection:
        ids, values = fetch_columns(connection, query)
    return [values[place] for place in np.argsort(ids)[: corpus.documents].tolist()]


def read_other_fields(store: Store, ids: Ids) -> Iterator[tuple[int, str, Any]]:
    """The document, name and value of each field that these have, besides the standard ones."""
    pairs = func.json_each(documents.c.fields).table_valued("key", "value")
    query = (
        select(documents.c.id, pairs.c["key"], pairs.c.value)
        .join_from(documents, pairs, true())
        .where(among(documents.c.id, np.array(ids, np.int64)), pairs.c.value.is_not(None))
        .where(pairs.c["key"].not_in(STANDARD_FIELDS))
    )
    with store.reading() as connection:
        return zip(*fetch_columns(connection, query), strict=True)


def read_edits(store: Store, corpus_id: int) -> dict[int, int]:
    """For each document whose text has been changed, the corpus's revision after the change."""
    owner = select(documents.c.corpus_id).where(documents.c.id == edits.c.document_id)
    query = select(edits.c.document_id, edits.c.revision)
    with store.reading() as connection:
        return dict(connection.execute(query.where(owner.scalar_subquery() == corpus_id)).all())


def label_counts(store: Store, corpus_id: int) -> dict[str, int]:
    label = documents.c.label
    query = select(label, func.count()).where(documents.c.corpus_id == corpus_id)
    with store.reading() as connection:
        rows = connection.execute(query.where(label.is_not(None)).group_by(label))
        return dict(rows.all())
