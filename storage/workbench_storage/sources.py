"""Sources: the files that a corpus's documents came from, and which of their rows it holds."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import merge
from typing import Any, NamedTuple

from sqlalchemy import (
    JSON,
    Connection,
    Select,
    bindparam,
    delete,
    exists,
    func,
    select,
    update,
)
from sqlalchemy.dialects.sqlite import insert

from workbench_data.documents import Document
from workbench_storage.blocks import cut_source
from workbench_storage.bulk import among
from workbench_storage.corpora import raise_revision, remove_sources
from workbench_storage.notes import annotate, correct_label
from workbench_storage.reading.values import as_field
from workbench_storage.schema import blocks, documents, duplicates, notes, sources
from workbench_storage.store import Store

_PAGE = 2_000


@dataclass
class SourceState:
    """What is remembered of a file, so that it is known again and never read in twice."""

    seen: dict[str, str] = field(default_factory=dict)
    """Each path at which it has been added, with the digest of its bytes then."""
    openings: list[str] = field(default_factory=list)
    """The digests of its first one, two and three texts."""
    sketch: list[int] = field(default_factory=list)
    """The hashes of a sample of its sentences."""
    rows: dict[str, int] = field(default_factory=dict)
    """How many rows the file had, by the digest of its bytes."""
    given: dict[str, Any] = field(default_factory=dict)
    """The reading options that the user gave."""
    options: dict[str, Any] = field(default_factory=dict)
    """Those, and the ones that were recognised."""
    join: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)
    path_label: str | None = None
    path_split: str | None = None
    read_through: dict[str, Any] | None = None
    """The digest, bookmark and filter of the last reading that reached the end."""
    finished: bool = True
    carried_notes: list[list[Any]] = field(default_factory=list)
    """The text digest, mark, note and correction of each note on the source that it replaces."""


@dataclass
class Source:
    path: str
    state: SourceState
    id: int = 0
    """0 until it is saved."""


class Cut(NamedTuple):
    """A source's rows from a position on."""

    source: Source
    start: int = 0


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def read_sources(store: Store, corpus_id: int) -> list[Source]:
    query = select(sources).where(sources.c.corpus_id == corpus_id).order_by(sources.c.id)
    with store.reading() as connection:
        return [Source(r.path, SourceState(**r.state), r.id) for r in connection.execute(query)]


def source_sizes(store: Store, corpus_id: int) -> dict[int, tuple[int, int]]:
    """The documents and tokens of each source that has any."""
    sums = select(blocks.c.source_id, func.sum(blocks.c.documents), func.sum(blocks.c.tokens))
    query = sums.where(blocks.c.corpus_id == corpus_id).group_by(blocks.c.source_id)
    with store.reading() as connection:
        return {source: (count, tokens) for source, count, tokens in connection.execute(query)}


def save_sources(
    store: Store, corpus_id: int, changed: Sequence[Source], replaced: Sequence[int] = ()
) -> None:
    """Save sources, giving the new ones ids, and remove those they replace, all or nothing."""
    if not changed:
        return
    with store.writing() as connection:
        if replaced:
            remove_sources(connection, corpus_id, replaced)
        _save(connection, corpus_id, changed)


def _save(connection: Connection, corpus_id: int, changed: Sequence[Source]) -> None:
    def row(source: Source) -> dict[str, Any]:
        return {"corpus_id": corpus_id, "path": source.path, "state": vars(source.state)}

    if known := [row(source) | {"known": source.id} for source in changed if source.id]:
        connection.execute(update(sources).where(sources.c.id == bindparam("known")), known)
    if new := [source for source in changed if not source.id]:
        statement = insert(sources).returning(sources.c.id, sort_by_parameter_order=True)
        for source, id_ in zip(
            new, connection.scalars(statement, list(map(row, new))), strict=True
        ):
            source.id = id_


def rename_source(store: Store, corpus_id: int, source_id: int, path: str) -> None:
    with store.writing() as connection:
        connection.execute(update(sources).where(sources.c.id == source_id).values(path=path))
        raise_revision(connection, corpus_id)  # `source` is a field that conditions can read


def delete_rows(store: Store, corpus_id: int, cuts: Sequence[Cut]) -> None:
    """Remove whole sources and the ends of others, all or nothing."""
    with store.writing() as connection:
        for source, start in cuts:
            if start:
                aside = duplicates.c.source_id == source.id, duplicates.c.position >= start
                connection.execute(delete(duplicates).where(*aside))
                cut_source(connection, source.id, start)
                _save(connection, corpus_id, [source])
        remove_sources(connection, corpus_id, [source.id for source, start in cuts if not start])


def forget_unstarted(store: Store, source_ids: Sequence[int]) -> None:
    """Of these sources, drop those that a failed load left with nothing to their name."""
    with store.writing() as connection:
        connection.execute(
            delete(sources).where(
                among(sources.c.id, list(source_ids)),
                ~exists().where(documents.c.source_id == sources.c.id),
                func.json_array_length(sources.c.state, "$.carried_notes") == 0,
            )
        )


def _pages(store: Store, query: Select[Any], position: Any, start: int) -> Iterator[Any]:
    """Rows in order of position, with no cursor left open between pages."""
    while True:
        with store.reading() as connection:
            page = query.where(position >= start).order_by(position).limit(_PAGE)
            rows = connection.execute(page).all()
        yield from rows
        if len(rows) < _PAGE:
            return
        start = rows[-1].position + 1


def held_documents(store: Store, source_id: int, start: int) -> Iterator[Document]:
    """A source's rows from a position on, as its file gave them, with those set aside."""
    column = documents.c
    own = (column.position, column.text, column.label, column.date, column.split, column["key"])
    stored = select(*own, column.fields, notes.c.corrected_field, notes.c.original_label)
    stored = stored.select_from(documents.outerjoin(notes)).where(column.source_id == source_id)
    aside = select(duplicates).where(duplicates.c.source_id == source_id)
    return merge(
        map(_uncorrected, _pages(store, stored, column.position, start)),
        (Document(**row.document) for row in _pages(store, aside, duplicates.c.position, start)),
        key=lambda document: document.position,
    )


def _uncorrected(row: Any) -> Document:
    position, text, label, date, split, key, fields, corrected, original = row
    if corrected == "label":
        label = original
    elif corrected:
        fields[corrected] = as_field(original)
    return Document(text, label, date, split, key, fields, position=position)


def held_keys(store: Store, corpus_id: int, keys: Sequence[str]) -> set[str]:
    key = documents.c["key"]
    query = select(key).where(documents.c.corpus_id == corpus_id, key.is_not(None))
    with store.reading() as connection:
        return set(connection.scalars(query.where(among(key, list(keys)))))


def set_aside(store: Store, source_id: int, repeats: Sequence[Document]) -> None:
    """Keep rows whose key is taken, in case the source that holds it is removed."""
    rows = [
        {"source_id": source_id, "position": d.position, "key": d.key, "document": d}
        for d in repeats
    ]
    with store.writing() as connection:
        connection.execute(insert(duplicates).on_conflict_do_nothing(), rows)


def freed_duplicates(store: Store, corpus_id: int) -> Iterator[tuple[int, Document]]:
    """For each key that the corpus no longer holds, the first row that was set aside with it."""
    aside = duplicates.c
    is_held = exists().where(documents.c.corpus_id == corpus_id, documents.c["key"] == aside["key"])
    order = aside.source_id, aside.position
    rank = func.row_number().over(partition_by=aside["key"], order_by=order)
    ranked = (
        select(aside.source_id, aside.position, rank.label("rank"))
        .join_from(duplicates, sources)
        .where(sources.c.corpus_id == corpus_id, ~is_held)
        .subquery()
    )
    firsts = select(ranked.c.source_id, func.json_group_array(ranked.c.position, type_=JSON))
    with store.reading() as connection:
        freed = connection.execute(firsts.where(ranked.c.rank == 1).group_by("source_id")).all()
    for source_id, positions in freed:
        positions.sort()
        for start in range(0, len(positions), _PAGE):
            these = among(aside.position, positions[start : start + _PAGE])
            query = select(aside.document).where(aside.source_id == source_id, these)
            with store.reading() as connection:
                page = connection.scalars(query.order_by(aside.position)).all()
            yield from ((source_id, Document(**document)) for document in page)


def drop_restored_duplicates(store: Store) -> None:
    is_restored = exists().where(
        documents.c.source_id == duplicates.c.source_id,
        documents.c.position == duplicates.c.position,
    )
    with store.writing() as connection:
        connection.execute(delete(duplicates).where(is_restored))


def count_rows(store: Store, cuts: Sequence[Cut]) -> tuple[int, int]:
    """How many documents these are, and how many of them have notes."""
    query = select(func.count(), func.count(notes.c.document_id))
    query = query.select_from(documents.outerjoin(notes))
    parts = [among(documents.c.source_id, [source.id for source, start in cuts if not start])]
    parts += [
        (documents.c.source_id == source.id) & (documents.c.position >= start)
        for source, start in cuts
        if start
    ]
    with store.reading() as connection:
        counted = [connection.execute(query.where(part)).one() for part in parts]
    return sum(row[0] for row in counted), sum(row[1] for row in counted)


def notes_to_carry(store: Store, source: Source) -> list[list[Any]]:
    """A source's notes by the digest of their text, with any that it has yet to take over."""
    correction = notes.c.corrected_field, notes.c.corrected_label
    query = (
        select(documents.c.text, notes.c.mark, notes.c.note, *correction)
        .join_from(notes, documents)
        .where(documents.c.source_id == source.id)
        .order_by(documents.c.position)
    )
    with store.reading() as connection:
        own = [[text_digest(text), *note] for text, *note in connection.execute(query)]
    return own + source.state.carried_notes


def restore_notes(store: Store, corpus_id: int, source: Source) -> int:
    """Put carried notes on the source's documents of the same text; say how many found none."""
    waiting: dict[str, list[list[Any]]] = {}
    for digest, *note in reversed(source.state.carried_notes):
        waiting.setdefault(digest, []).append(note)
    column = documents.c
    query = select(column.id, column.text, column.position).where(column.source_id == source.id)
    for row in _pages(store, query, column.position, 0):
        if same_text := waiting.get(text_digest(row.text)):
            mark, note, corrected_field, corrected_label = same_text.pop()
            annotate(store, row.id, mark=mark, note=note)
            if corrected_field:
                correct_label(store, row.id, corrected_field, corrected_label)
    source.state.carried_notes = []
    save_sources(store, corpus_id, [source])
    return sum(map(len, waiting.values()))
