"""Marks, notes and corrected labels. They belong to a document, so they outlive any run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, select, union
from sqlalchemy.dialects.sqlite import insert

from workbench_data.origins import Giver
from workbench_storage.bulk import among
from workbench_storage.overlays import giver_of
from workbench_storage.schema import assignments, documents, notes
from workbench_storage.store import Store

_IS_CORRECTED = assignments.c.corrected.is_not(None)


@dataclass(frozen=True)
class Note:
    mark: str | None = None
    note: str | None = None
    corrected_field: str | None = None
    original_label: str | None = None
    """None, too, in place of a model's guess, which never was its label."""
    corrected_label: str | None = None


def read_notes(store: Store, corpus_id: int, field: str | None = None) -> dict[int, Note]:
    """By document, in order, each with its correction to a field, or else its newest."""
    return {id_: _of_field(each, field) for id_, each in read_all_notes(store, corpus_id).items()}


def read_note(store: Store, document_id: int, field: str | None = None) -> Note:
    with store.reading() as connection:
        found = _notes(connection, documents.c.id == document_id)
    return _of_field(found.get(document_id, [Note()]), field)


def read_all_notes(store: Store, corpus_id: int) -> dict[int, list[Note]]:
    """By document, in order: one for each of its corrections, or else just one."""
    with store.reading() as connection:
        # The sum keeps SQLite from going through the corpus, of which few documents have any.
        return _notes(connection, documents.c.corpus_id + 0 == corpus_id)


def _of_field(found: Sequence[Note], field: str | None) -> Note:
    wanted = [each for each in found if field in (None, each.corrected_field)]
    return wanted[-1] if wanted else Note(found[0].mark, found[0].note)


def _notes(connection: Connection, these: ColumnElement[bool]) -> dict[int, list[Note]]:
    written = connection.execute(select(notes).join(documents).where(these))
    remarks = {id_: (mark, note) for id_, mark, note in written}
    found = {id_: [Note(*remark)] for id_, remark in remarks.items()}
    query = select(assignments).join(documents).where(these, _IS_CORRECTED)
    for id_, originals, assigned, corrected in connection.execute(query):
        mark, note = remarks.get(id_, (None, None))
        found[id_] = [
            Note(mark, note, field, _original(originals | assigned, field), label)
            for field, label in corrected.items()
        ]
    return dict(sorted(found.items()))


def _original(beneath: dict[str, Any], field: str) -> str | None:
    return None if giver_of(beneath, field) in (None, Giver.MODEL) else str(beneath[field])


def annotate(store: Store, document_id: int, **changes: str | None) -> None:
    """Set or, with None, clear a document's `mark` or `note`."""
    row = insert(notes).values(document_id=document_id, **changes)
    with store.writing(brief=True) as connection:
        connection.execute(row.on_conflict_do_update([notes.c.document_id], set_=changes))
        connection.execute(delete(notes).filter_by(document_id=document_id, mark=None, note=None))


def count_notes(store: Store, ids: Sequence[int]) -> int:
    """How many of these documents have a mark, a note or a correction."""
    noted = union(
        select(notes.c.document_id), select(assignments.c.document_id).where(_IS_CORRECTED)
    ).subquery()
    with store.reading() as connection:
        query = select(func.count()).where(among(noted.c.document_id, ids))
        return connection.execute(query).scalar_one()
