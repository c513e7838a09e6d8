"""What an upgraded store may have had waiting: rows set aside, and notes on their way back."""

from hashlib import sha256

from sqlalchemy import delete, select

from workbench_data.documents import Document
from workbench_storage.assigning import correct_label
from workbench_storage.notes import annotate
from workbench_storage.schema import carried_notes, documents, duplicates, holdings, sources
from workbench_storage.store import Store


def rows_set_aside(store: Store, corpus_id: int) -> list[tuple[int, Document, int | None]]:
    """Each row that was left out for its id, between its source and any document that it now is."""
    aside = duplicates.c
    is_its_place = (holdings.c.source_id == aside.source_id) & (
        holdings.c.position == aside.position
    )
    query = (
        select(aside.source_id, aside.document, holdings.c.document_id)
        .join_from(duplicates, sources)
        .outerjoin(holdings, is_its_place & holdings.c.former.is_(False))
        .where(sources.c.corpus_id == corpus_id)
    )
    with store.reading() as connection:
        found = connection.execute(query.order_by(aside.source_id, aside.position))
        return [(source_id, Document(**row), id_) for source_id, row, id_ in found]


def forget_set_aside(store: Store, corpus_id: int) -> None:
    of_corpus = select(sources.c.id).where(sources.c.corpus_id == corpus_id)
    with store.writing() as connection:
        connection.execute(delete(duplicates).where(duplicates.c.source_id.in_(of_corpus)))


def restore_notes(store: Store, corpus_id: int) -> None:
    """Put the notes that an interrupted replacement carried on the documents with their texts."""
    query = select(carried_notes).join(sources).where(sources.c.corpus_id == corpus_id)
    with store.reading() as connection:
        waiting = connection.execute(query.where(sources.c.state["finished"].as_boolean())).all()
    for source_id, notes in waiting:
        held = select(documents.c.id, documents.c.text).join(holdings)
        by_text: dict[str, list[int]] = {}
        with store.reading() as connection:
            for id_, text in connection.execute(held.where(holdings.c.source_id == source_id)):
                by_text.setdefault(sha256(text.encode()).hexdigest()[:32], []).append(id_)
        for digest, mark, note, field, label in notes:
            if same_text := by_text.get(digest):
                document_id = same_text.pop(0)
                annotate(store, document_id, mark=mark, note=note)
                if field:
                    correct_label(store, document_id, field, label, f"relabel {document_id}")
        with store.writing() as connection:
            connection.execute(delete(carried_notes).where(carried_notes.c.source_id == source_id))
