"""Changing what sources hold. What follows for their documents happens in the same transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Connection, Text, bindparam, delete, exists, func, select, true, update
from sqlalchemy.dialects.sqlite import insert

from workbench_data.progress import Progress, silent
from workbench_storage import segments
from workbench_storage.blocks import Batch, rewrite_blocks
from workbench_storage.bulk import among, fetch_columns, insert_rows
from workbench_storage.cancelling import cancellably
from workbench_storage.changes import forget_emptied
from workbench_storage.codes import follow_edits
from workbench_storage.corpora import update_corpus
from workbench_storage.encodings import forget_encoded
from workbench_storage.erasure import note_deletion
from workbench_storage.holdings import Holding, given_cells, holdings_of, in_parts, written
from workbench_storage.overlays import overlay_again
from workbench_storage.regions import forget_unused_kinds, replace_regions
from workbench_storage.revisions import record_change
from workbench_storage.schema import corpora, documents, edits, holdings, sources, vocabulary
from workbench_storage.sources import Source, finish_sources, save_sources
from workbench_storage.store import Store


@dataclass
class Amendment:
    saved: list[Source] = field(default_factory=list)
    finished: list[int] = field(default_factory=list)
    """Sources whose rows are now all stored."""
    dropped: list[int] = field(default_factory=list)
    """Sources that go, with all that they hold."""
    released: list[Holding] = field(default_factory=list)
    held: list[Holding] = field(default_factory=list)
    adopted: list[Holding] = field(default_factory=list)
    """Holdings whose cells their documents are to take."""
    edited: list[tuple[Sequence[int], Batch]] = field(default_factory=list)
    """Documents, and their new texts."""


def amend(store: Store, corpus_id: int, change: Amendment, progress: Progress = silent) -> None:
    """Make all of a change, or none. Documents that no source then holds are deleted."""
    with store.writing(large=bool(change.dropped)) as connection:
        work = partial(_amend, connection, corpus_id, change)
        cancellably(connection, work, "Changing the documents", progress)


def _amend(connection: Connection, corpus_id: int, change: Amendment) -> None:
    save_sources(connection, corpus_id, change.saved)
    finish_sources(connection, change.finished)
    let_go = _release(connection, change)
    for some in in_parts(change.held):
        _hold(connection, some)
    changed: set[str] = set()
    for some in in_parts(change.adopted):
        changed |= _adopt(connection, some)
    deleted: list[int] = []
    for some in in_parts(let_go):
        unheld, heirs = _succession(connection, some)
        connection.execute(delete(documents).where(among(documents.c.id, unheld)))
        changed |= _adopt(connection, heirs)
        deleted += unheld
    connection.execute(delete(sources).where(among(sources.c.id, change.dropped)))
    has_other_texts = bool(deleted or change.edited)
    if not changed and not has_other_texts:
        return
    revision = record_change(connection, corpus_id, tokens=has_other_texts, fields=changed)
    update_corpus(connection, corpus_id, fields=_fields_in_use(connection, corpus_id))
    note_deletion(connection, corpus_id)
    forget_emptied(connection, corpus_id)
    for ids, batch in change.edited:
        _edit(connection, corpus_id, ids, batch, revision)
    if has_other_texts:
        forget_unused_kinds(connection, corpus_id)
        first_block = rewrite_blocks(connection, corpus_id, deleted, change.edited)
        segments.discard(connection, corpus_id, first_block)


def _release(connection: Connection, change: Amendment) -> list[int]:
    """Delete holdings, and give the documents that had them."""
    of_dropped = among(holdings.c.source_id, change.dropped)
    [ids] = fetch_columns(connection, select(holdings.c.document_id).where(of_dropped))
    connection.execute(delete(holdings).where(of_dropped))
    if change.released:
        place = [column.name for column in holdings.primary_key]
        at_its_place = delete(holdings).where(*(holdings.c[n] == bindparam(n) for n in place))
        connection.execute(
            at_its_place, [dict(zip(place, h, strict=False)) for h in change.released]
        )
    return sorted({*ids, *(holding.document_id for holding in change.released)})


def _hold(connection: Connection, held: Sequence[Holding]) -> None:
    given = given_cells(connection, [holding.document_id for holding in held])
    rows = [(*h[:4], None if h.cells == given[h.document_id] else written(h.cells)) for h in held]
    insert_rows(connection, holdings, rows)


def _succession(connection: Connection, ids: Sequence[int]) -> tuple[list[int], list[Holding]]:
    """Of the documents that their own source has let go: those unheld, and the others' heirs."""
    is_kept = exists().where(
        holdings.c.document_id == documents.c.id, holdings.c.source_id == documents.c.source_id
    )
    query = select(documents.c.id).where(among(documents.c.id, ids), ~is_kept)
    [orphans] = fetch_columns(connection, query)
    holders = holdings_of(connection, given_cells(connection, orphans))
    heirs = {holding.document_id: holding for holding in reversed(holders)}
    return [id_ for id_ in orphans if id_ not in heirs], list(heirs.values())


def _adopt(connection: Connection, adopted: Sequence[Holding]) -> set[str]:
    """Make these the sources of their documents, with their cells. Give the fields that change."""
    if not adopted:
        return set()
    last = {holding.document_id: holding for holding in adopted}
    given = given_cells(connection, list(last))
    changed = {name for d, h in last.items() for name in h.cells.differences(given[d])}
    owners = select(documents.c.id, documents.c.source_id).where(among(documents.c.id, list(last)))
    if any(last[d].source_id != source_id for d, source_id in connection.execute(owners).all()):
        changed.add("source")
    # The holdings that agreed with a document now differ from it, and others come to agree.
    its_holding, as_text = (
        holdings.c.document_id == bindparam("document"),
        bindparam("own", type_=Text),
    )
    parting = update(holdings).where(its_holding, holdings.c.cells.is_(None)).values(cells=as_text)
    connection.execute(parting, [{"document": d, "own": written(given[d])} for d in last])
    joining = update(holdings).where(its_holding, holdings.c.cells == as_text).values(cells=None)
    connection.execute(joining, [{"document": d, "own": written(h.cells)} for d, h in last.items()])
    rows = [{"document": d, "source_id": h.source_id, **h.cells._asdict()} for d, h in last.items()]
    connection.execute(update(documents).where(documents.c.id == bindparam("document")), rows)
    overlay_again(connection, list(last))
    return changed


def _edit(
    connection: Connection, corpus_id: int, ids: Sequence[int], batch: Batch, revision: int
) -> None:
    insert_rows(connection, vocabulary, [(corpus_id, *row) for row in batch.new_types])
    follow_edits(connection, dict(zip(ids, batch.documents, strict=True)))
    each = zip(ids, batch.documents, batch.word_counts, strict=True)
    rows = [{"document": id_, "text": row.text, "words": int(words)} for id_, row, words in each]
    connection.execute(update(documents).where(documents.c.id == bindparam("document")), rows)
    replace_regions(connection, corpus_id, ids, batch.documents, batch.region_tokens)
    forget_encoded(connection, ids)
    dated = [{"document_id": id_, "revision": revision} for id_ in ids]
    connection.execute(insert(edits).prefix_with("OR REPLACE"), dated)


def _fields_in_use(connection: Connection, corpus_id: int) -> list[str]:
    names = func.json_each(documents.c.fields).table_valued("key")
    query = select(names.c.key).select_from(documents).join(names, true()).distinct()
    used = connection.scalars(query.where(documents.c.corpus_id == corpus_id)).all()
    known = connection.scalar(select(corpora.c.fields).where(corpora.c.id == corpus_id)) or []
    in_use = set(used)
    return [name for name in dict.fromkeys([*known, *used]) if name in in_use]
