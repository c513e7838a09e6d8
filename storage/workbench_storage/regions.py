"""The spans that files mark in their documents: chapters, speeches, stage directions and notes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, select, true

from workbench_data.documents import Document, Region, storable
from workbench_storage.bulk import among, fetch_columns, insert_rows
from workbench_storage.corpora import update_corpus
from workbench_storage.revisions import record_change
from workbench_storage.schema import corpora, documents, regions
from workbench_storage.store import Store, to_json

TokenSpan = tuple[int, int]
"""A region's first token within its document, and the one after its last."""


class RegionsOfKind(NamedTuple):
    """A column for each thing that is known of them."""

    documents: list[int]
    first_tokens: list[int]
    end_tokens: list[int]
    fields: list[str]
    """As JSON, since many are alike and need to be parsed only once."""


def write_regions(
    connection: Connection,
    corpus_id: int,
    ids: Sequence[int],
    marked: Sequence[Document],
    tokens: Sequence[TokenSpan],
) -> None:
    """`tokens` has an entry for each region of each document."""
    numbered = [
        (id_, number, region)
        for id_, document in zip(ids, marked, strict=True)
        if document.regions
        for number, region in enumerate(document.regions)
    ]
    rows = [
        (id_, number, kind, start, stop, to_json(fields), aside and storable(aside), *span)
        for (id_, number, (kind, start, stop, fields, aside)), span in zip(
            numbered, tokens, strict=True
        )
    ]
    if rows:
        insert_rows(connection, regions, rows)
        _list_kinds(connection, corpus_id, [region for *_, region in numbered])


def _list_kinds(connection: Connection, corpus_id: int, new: Sequence[Region]) -> None:
    kinds = connection.execute(select(corpora.c.regions).where(corpora.c.id == corpus_id)).scalar()
    names = defaultdict(dict, {kind: dict.fromkeys(each) for kind, each in (kinds or {}).items()})
    for region in new:
        if region.aside is None:
            names[region.kind].update(region.fields)
    update_corpus(connection, corpus_id, regions={kind: list(each) for kind, each in names.items()})


def replace_regions(
    connection: Connection,
    corpus_id: int,
    ids: Sequence[int],
    marked: Sequence[Document],
    tokens: Sequence[TokenSpan],
) -> None:
    connection.execute(delete(regions).where(among(regions.c.document_id, ids)))
    write_regions(connection, corpus_id, ids, marked, tokens)


def mark_again(
    store: Store,
    corpus_id: int,
    ids: Sequence[int],
    marked: Sequence[Document],
    tokens: Sequence[TokenSpan],
) -> None:
    """Give documents other regions in the text that they have."""
    with store.writing() as connection:
        replace_regions(connection, corpus_id, ids, marked, tokens)
        forget_unused_kinds(connection, corpus_id)
        # Whatever was made from a condition on regions has read them with the tokens.
        record_change(connection, corpus_id, tokens=True)


def forget_unused_kinds(connection: Connection, corpus_id: int) -> None:
    kinds = connection.scalar(select(corpora.c.regions).where(corpora.c.id == corpus_id))
    if not kinds:
        return
    names = func.json_each(regions.c.fields).table_valued("key")
    query = select(regions.c.kind, names.c.key).select_from(regions).outerjoin(names, true())
    query = query.where(_of(corpus_id), regions.c.aside.is_(None)).distinct()
    used = {(kind, key) for kind, key in connection.execute(query)}
    left = {
        kind: [key for key in keys if (kind, key) in used]
        for kind, keys in kinds.items()
        if any(kind == own for own, _ in used)
    }
    update_corpus(connection, corpus_id, regions=left)


def read_regions(store: Store, ids: Sequence[int]) -> dict[int, list[Region]]:
    """The regions of each of these documents that has any, in the order of its file."""
    with store.reading() as connection:
        return regions_in(connection, ids)


def regions_in(connection: Connection, ids: Sequence[int]) -> dict[int, list[Region]]:
    query = select(regions.c.document_id, *(regions.c[name] for name in Region._fields))
    query = query.where(among(regions.c.document_id, ids)).order_by(*regions.primary_key)
    found = defaultdict(list)
    for id_, *region in connection.execute(query):
        found[id_].append(Region(*region))
    return dict(found)


def count_asides(store: Store, corpus_id: int) -> dict[str, int]:
    """How many a corpus has of each kind, the commonest first."""
    query = select(regions.c.kind, func.count()).where(_is_aside_of(corpus_id))
    with store.reading() as connection:
        found = connection.execute(query.group_by(regions.c.kind).order_by(func.count().desc()))
        return dict(found.all())


def asides_holding(store: Store, corpus_id: int, text: str) -> list[str]:
    """Those that have these characters, whatever the case of their ASCII letters."""
    has_text = regions.c.aside.contains(text, autoescape=True)
    query = select(regions.c.aside).where(has_text, _is_aside_of(corpus_id))
    with store.reading() as connection:
        return list(connection.scalars(query))


def _is_aside_of(corpus_id: int) -> ColumnElement[bool]:
    """`_of` would go through every document, though most corpora have no asides at all."""
    owner = select(documents.c.corpus_id).where(documents.c.id == regions.c.document_id)
    return regions.c.aside.is_not(None) & (owner.scalar_subquery() == corpus_id)


def _of(corpus_id: int) -> ColumnElement[bool]:
    return regions.c.document_id.in_(
        select(documents.c.id).where(documents.c.corpus_id == corpus_id)
    )


def read_kind(store: Store, corpus_id: int, kind: str) -> RegionsOfKind:
    """A corpus's regions of one kind that hold any token, in no set order."""
    first, end = regions.c.first_token, regions.c.end_token
    query = select(*[regions.c.document_id, first, end, regions.c.fields])
    query = query.where(_of(corpus_id), regions.c.kind == kind, first < end)
    with store.reading() as connection:
        return RegionsOfKind(*fetch_columns(connection, query))
