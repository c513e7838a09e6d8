"""Reading stored documents and their fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import exists, func, select

from workbench_data.errors import WorkbenchError
from workbench_storage.blocks import read_document_ids
from workbench_storage.bulk import among, fetch_columns
from workbench_storage.corpora import Corpus
from workbench_storage.schema import documents, edits, sources
from workbench_storage.store import Store, to_json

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
_NEVER_OVERRIDDEN = ("document", "label", "date", "split", "words")
_NOT_PLAIN = {bool, list, dict}
_VALUES_AT_A_TIME = 20_000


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


def read_facts(store: Store, corpus: Corpus, ids: Ids, names: Sequence[str]) -> list[list[Any]]:
    """For each of these fields, its value in some documents, which are asked for by rising id."""
    others = [name for name in names if name in corpus.fields and name not in _NEVER_OVERRIDDEN]
    standard = [name for name in names if name not in others]
    query = select(documents.c.id, *(_COLUMNS[name].label(f"of_{name}") for name in standard))
    with store.reading() as connection:
        found, *columns = fetch_columns(connection, query.where(among(documents.c.id, ids)))
    if len(found) < len(ids):
        raise removed_since()
    order = np.argsort(found).tolist()
    facts = {n: list(map(c.__getitem__, order)) for n, c in zip(standard, columns, strict=True)}
    rows = list(chain.from_iterable(_read_fields(store, corpus, ids))) if others else []
    facts |= {name: [plain_value(row.get(name)) for row in rows] for name in others}
    return [facts[name] for name in names]


def removed_since() -> WorkbenchError:
    return WorkbenchError("Some of these documents have been removed.", "Run the command again.")


def standard_fields_in_use(store: Store, corpus_id: int, ids: Ids | None = None) -> list[str]:
    """Which of `label`, `date`, `split` and `key` any of these documents has, or any at all."""
    names = ("label", "date", "split", "key")
    these = documents.c.corpus_id == corpus_id if ids is None else among(documents.c.id, ids)
    query = select(*(exists().where(these, _COLUMNS[name].is_not(None)) for name in names))
    with store.reading() as connection:
        return list(compress(names, connection.execute(query).one()))


def lone_documents(store: Store, corpus_id: int) -> dict[int, str]:
    """The path of each document that is the only one of its source."""
    own = documents.c.source_id == sources.c.id
    first, second = (select(documents.c.id).where(own).limit(1).offset(n) for n in (0, 1))
    query = select(first.scalar_subquery(), sources.c.path).where(sources.c.corpus_id == corpus_id)
    with store.reading() as connection:
        return dict(connection.execute(query.where(second.scalar_subquery().is_(None))).all())


def read_field(store: Store, corpus: Corpus, name: str) -> list[Any]:
    """One field's value for each document in order; None where it has none."""
    if name not in corpus.fields or name in _NEVER_OVERRIDDEN:
        return _read_column(store, corpus, _COLUMNS[name])
    values: list[Any] = []
    for batch in _read_fields(store, corpus, read_document_ids(store, corpus)):
        values += [fields.get(name) for fields in batch]
    return list(map(plain_value, values)) if _NOT_PLAIN & set(map(type, values)) else values


def read_days(store: Store, corpus: Corpus) -> list[str | None]:
    """Each document's date, without its time."""
    return _read_column(store, corpus, func.substr(documents.c.date, 1, len("2014-03-09")))


def _read_column(store: Store, corpus: Corpus, value: Any) -> list[Any]:
    query = select(documents.c.id, value.label("value")).where(documents.c.corpus_id == corpus.id)
    with store.reading() as connection:
        ids, values = fetch_columns(connection, query)
    return [values[place] for place in np.argsort(ids)[: corpus.documents].tolist()]


def read_other_fields(
    store: Store, corpus: Corpus, ids: Ids
) -> Iterator[list[tuple[int, str, Any]]]:
    """The document, name and value of each field besides the standard ones, a batch at a time."""
    each_id = iter(np.array(ids, np.int64).tolist())
    for batch in _read_fields(store, corpus, ids):
        yield [
            (document_id, name, plain_value(value) if type(value) in _NOT_PLAIN else value)
            for fields, document_id in zip(batch, each_id, strict=False)
            for name, value in fields.items()
            if value is not None and name not in _COLUMNS
        ]


def _read_fields(store: Store, corpus: Corpus, ids: Ids) -> Iterator[list[dict[str, Any]]]:
    """The `fields` of these documents, a batch at a time; empty for one that has been removed.

    SQLite's own JSON functions are slower, and round a number to 15 digits.
    """
    step = max(_VALUES_AT_A_TIME // max(len(corpus.fields), 1), 1)
    query = select(func.json_group_array(documents.c.id), func.group_concat(documents.c.fields))
    for start in range(0, len(ids), step):
        wanted = np.array(ids[start : start + step], np.int64)
        first, last = int(wanted.min()), int(wanted.max())
        is_range = last - first < len(wanted)
        these = documents.c.id.between(first, last) if is_range else among(documents.c.id, wanted)
        with store.reading() as connection:
            numbers, joined = connection.execute(query.where(these)).one()
        found, batch = orjson.loads(numbers), orjson.loads(f"[{joined or ''}]")
        if found != wanted.tolist():
            by_id = dict(zip(found, batch, strict=True))
            batch = [by_id.get(document_id, {}) for document_id in wanted.tolist()]
        yield batch


def plain_value(value: Any) -> Any:
    """A field's value as a text or a number: true is 1, and a list is its JSON."""
    if type(value) not in _NOT_PLAIN:
        return value
    return int(value) if isinstance(value, bool) else to_json(value)


def read_edits(store: Store, corpus_id: int) -> dict[int, int]:
    """For each document whose text has been changed, the corpus's revision after the change."""
    owner = select(documents.c.corpus_id).where(documents.c.id == edits.c.document_id)
    query = select(edits.c.document_id, edits.c.revision)
    with store.reading() as connection:
        return dict(connection.execute(query.where(owner.scalar_subquery() == corpus_id)).all())


