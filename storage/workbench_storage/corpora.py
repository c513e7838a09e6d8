"""Corpora: making, finding, renaming and removing them. It is imported without numpy."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import JSON, Connection, Select, bindparam, delete, func, insert, select, update

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.bulk import next_id
from workbench_storage.revisions import Revisions
from workbench_storage.schema import (
    INNER_LAYERS,
    blocks,
    corpora,
    documents,
    given_tokens,
    layers,
    sources,
)
from workbench_storage.store import Store

_READ_AT_ONCE = 200_000
"""The documents whose field is read in about a tenth of a second."""


@dataclass(frozen=True)
class Corpus:
    """A corpus as it stood at one revision."""

    id: int
    name: str
    tokenizer: str
    tokenizer_version: int
    language: str
    revision: int
    """It rises with every change."""
    revisions: Revisions
    fields: list[str]
    """The names in its documents' `fields`."""
    regions: dict[str, list[str]]
    """Its kinds of region, asides apart, with the names of their fields."""
    layers: list[str]
    """The names of the layers beside its tokens."""
    documents: int
    given_documents: int
    """How many of those came with tokens of their own."""
    tokens: int
    last_block: int

    @property
    def is_slow_to_read(self) -> bool:
        """Whether a screen should show what it can before it reads a field."""
        return self.documents > _READ_AT_ONCE


def all_corpora(store: Store) -> list[Corpus]:
    return _corpora(store, _listing())


def find_corpus(store: Store, name: str) -> Corpus | None:
    return next(iter(_corpora(store, _lookup(), name=name)), None)


def _corpora(store: Store, query: Select[Any], **values: str) -> list[Corpus]:
    with store.reading() as connection:
        rows = connection.execute(query, values).mappings()
        return [Corpus(**{**row, "revisions": Revisions(**row["revisions"])}) for row in rows]


@cache
def _listing() -> Select[Any]:
    """Kept, since every command asks, and building this takes longer than running it."""
    sizes = {
        "documents": func.sum(blocks.c.documents),
        "tokens": func.sum(blocks.c.tokens),
        "last_block": func.max(blocks.c.id),
    }
    layer_names = select(func.json_group_array(layers.c.name, type_=JSON)).where(
        layers.c.corpus_id == corpora.c.id, layers.c.name.not_in(INNER_LAYERS)
    )
    given = select(func.count()).where(given_tokens.c.corpus_id == corpora.c.id)
    return (
        select(corpora, layer_names.scalar_subquery().label("layers"))
        .add_columns(*(func.coalesce(size, 0).label(name) for name, size in sizes.items()))
        .add_columns(given.scalar_subquery().label("given_documents"))
        .outerjoin(blocks)
        .group_by(corpora.c.id)
        .order_by(corpora.c.name)
    )


@cache
def _lookup() -> Select[Any]:
    return _listing().where(corpora.c.name == bindparam("name"))


def corpora_with_classes(store: Store) -> set[int]:
    """The ids of those whose documents differ in label. It takes two steps into an index each."""
    label, is_own = documents.c.label, documents.c.corpus_id == corpora.c.id
    least, greatest = (
        select(end(label)).where(is_own).scalar_subquery() for end in (func.min, func.max)
    )
    with store.reading() as connection:
        return set(connection.scalars(select(corpora.c.id).where(least != greatest)))


def create_corpus(
    store: Store, name: str, tokenizer: str, tokenizer_version: int, language: str
) -> Corpus:
    with store.writing() as connection:
        row = {"name": name, "tokenizer": tokenizer, "tokenizer_version": tokenizer_version}
        connection.execute(insert(corpora).values(**row, language=language, revision=0, fields=[]))
    return _corpora(store, _lookup(), name=name)[0]


def rename_corpus(store: Store, corpus_id: int, name: str) -> None:
    if find_corpus(store, name):
        raise WorkbenchError(f"There is already a corpus named {name!r}.", "Choose another name.")
    with store.writing() as connection:
        update_corpus(connection, corpus_id, name=name)


def set_rules(connection: Connection, corpus: Corpus) -> None:
    """Record the tokenizer, version and language that `corpus` has."""
    rules = ("tokenizer", "tokenizer_version", "language")
    update_corpus(connection, corpus.id, **{name: getattr(corpus, name) for name in rules})


def remove_corpus(store: Store, corpus_id: int, progress: Progress = silent) -> None:
    from workbench_storage.cancelling import cancellably
    from workbench_storage.erasure import note_deletion
    from workbench_storage.segments import delete_counts

    with store.writing(large=True) as connection:

        def remove() -> None:
            delete_counts(connection, corpus_id)
            connection.execute(delete(corpora).where(corpora.c.id == corpus_id))

        cancellably(connection, remove, "Removing the corpus", progress)
        note_deletion(connection, corpus_id)


def update_corpus(connection: Connection, corpus_id: int, **columns: Any) -> None:
    connection.execute(update(corpora).where(corpora.c.id == corpus_id).values(**columns))


def next_ids(store: Store) -> tuple[int, int]:
    """The ids of the next source and the next document, for whoever holds `sole_writer()`."""
    with store.reading() as connection:
        return next_id(connection, sources), next_id(connection, documents)
