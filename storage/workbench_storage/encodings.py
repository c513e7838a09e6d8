"""What pretrained models made of documents, kept so that no document is read twice."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Insert, Select, bindparam, delete, func, insert, literal, select

from workbench_storage.bulk import among, fetch_columns
from workbench_storage.documents import Ids
from workbench_storage.schema import document_vectors, documents, encodings
from workbench_storage.store import Store

_ROWS_AT_A_TIME = 20_000
ENDS, VECTORS = np.dtype("<i4"), np.dtype("<f2")


class Encoding(NamedTuple):
    """One model's reading of one corpus."""

    corpus_id: int
    model: str
    revision: str
    classifies: bool


class Encoded(NamedTuple):
    """One document's passages: where each stops, and their vectors one after another."""

    document_id: int
    ends: bytes
    vectors: bytes


def all_encodings(store: Store) -> dict[Encoding, int]:
    """With the number of documents that each has, the oldest first."""
    held = select(func.count()).where(document_vectors.c.encoding_id == encodings.c.id)
    query = select(*encodings.c[Encoding._fields], held.scalar_subquery()).order_by(encodings.c.id)
    with store.reading() as connection:
        return {Encoding(*row[:-1]): row[-1] for row in connection.execute(query)}


def stored_revision(store: Store, corpus_id: int, model: str) -> str | None:
    """Of the encoder of this name that read the corpus first."""
    column = encodings.c
    query = select(column.revision).where(column.corpus_id == corpus_id, column.model == model)
    with store.reading() as connection:
        revision: str | None = connection.scalar(
            query.where(~column.classifies).order_by(column.id)
        )
    return revision


def encoded_documents(store: Store, encoding: Encoding) -> NDArray[np.int64]:
    with store.reading() as connection:
        own = document_vectors.c.encoding_id == _id_of(connection, encoding)
        [ids] = fetch_columns(connection, select(document_vectors.c.document_id).where(own))
    return np.array(ids, np.int64)


def read_encoded(store: Store, encoding: Encoding, ids: Ids) -> list[Encoded]:
    """Those of these documents that it has."""
    found: list[Encoded] = []
    for start in range(0, len(ids), _ROWS_AT_A_TIME):
        these = among(document_vectors.c.document_id, ids[start : start + _ROWS_AT_A_TIME])
        with store.reading() as connection:
            own = document_vectors.c.encoding_id == _id_of(connection, encoding)
            query = select(*document_vectors.c[Encoded._fields]).where(own, these)
            found += map(Encoded._make, connection.execute(query))
    return found


def write_encoded(
    store: Store, encoding: Encoding, encoded: Iterable[Encoded], texts: Iterable[str]
) -> None:
    """A document that has been removed or edited since its text was read is passed over."""
    rows = [{**each._asdict(), "read": text} for each, text in zip(encoded, texts, strict=True)]
    with store.writing() as connection:
        unchanged = select(
            literal(_id_made(connection, encoding)),
            documents.c.id,
            *map(bindparam, Encoded._fields[1:]),
        ).where(documents.c.id == bindparam("document_id"), documents.c.text == bindparam("read"))
        connection.execute(_adding(unchanged), rows)


def copy_encoded(store: Store, original_id: int, copy_id: int) -> None:
    """Give the documents of a copy the vectors of the original's that have the same text."""
    originals = [each for each in all_encodings(store) if each.corpus_id == original_id]
    if not originals:
        return
    id_with = {text: id_ for id_, text in _hashed_texts(store, original_id)}
    pairs = [{"new": id_, "old": id_with.get(text)} for id_, text in _hashed_texts(store, copy_id)]
    kept = document_vectors.c
    for encoding in originals if pairs else ():
        with store.writing() as connection:
            own = _id_made(connection, encoding._replace(corpus_id=copy_id))
            alike: Select[Any, Any, Any, Any] = select(
                literal(own), bindparam("new"), kept.ends, kept.vectors
            ).where(
                kept.encoding_id == _id_of(connection, encoding),
                kept.document_id == bindparam("old"),
            )
            connection.execute(_adding(alike), pairs)


def _hashed_texts(store: Store, corpus_id: int) -> list[tuple[int, int]]:
    query = select(documents.c.id, documents.c.text).where(documents.c.corpus_id == corpus_id)
    with store.reading() as connection:
        return [(id_, hash(text)) for id_, text in connection.execute(query)]


def forget_encoded(connection: Connection, ids: Sequence[int]) -> None:
    """For documents whose text has changed."""
    connection.execute(delete(document_vectors).where(among(document_vectors.c.document_id, ids)))


def forget_encoding(store: Store, encoding: Encoding) -> None:
    with store.writing() as connection:
        connection.execute(delete(encodings).filter_by(**encoding._asdict()))


def _adding(rows: "Select[Any, Any, Any, Any]") -> Insert:
    adding = insert(document_vectors).from_select(["encoding_id", *Encoded._fields], rows)
    return adding.prefix_with("OR IGNORE")


def _id_made(connection: Connection, encoding: Encoding) -> int | None:
    connection.execute(insert(encodings).prefix_with("OR IGNORE"), encoding._asdict())
    return _id_of(connection, encoding)


def _id_of(connection: Connection, encoding: Encoding) -> int | None:
    found: int | None = connection.scalar(select(encodings.c.id).filter_by(**encoding._asdict()))
    return found
