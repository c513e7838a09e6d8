"""Marks, notes and corrected labels. They belong to a document, so they outlive any run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, func, select, union
from sqlalchemy.dialects.sqlite import insert

from workbench_data.origins import Giver
from workbench_storage.bulk import among
from workbench_storage.overlays import Overlay, each_overlay, giver_of
from workbench_storage.schema import assignments, codes, documents, lines, notes
from workbench_storage.store import Store

_Which = Callable[[ColumnElement[int]], ColumnElement[bool]]
"""The condition on a column of document numbers."""
_IS_CORRECTED = assignments.c.corrected.is_not(None)


@dataclass(frozen=True)
class Note:
    mark: str | None = None
    note: str | None = None
    corrected_field: str | None = None
    original_label: str | None = None
    """None, too, in place of a model's guess, which never was its label."""
    corrected_label: str | None = None


def read_notes(store: Store, corpus_id: int, field: str = "label") -> dict[int, Note]:
    """By document, in order, each with any correction to this field."""
    found = _read(store, _of_corpus(corpus_id))
    return {id_: each.note(field) for id_, each in found.items()}


def read_note(store: Store, document_id: int, field: str = "label") -> Note:
    return _work_on(store, document_id).note(field)


def read_all_notes(store: Store, corpus_id: int) -> dict[int, list[Note]]:
    """By document, in order: one for each of its corrections, or else just one."""
    return {id_: each.notes() for id_, each in _read(store, _of_corpus(corpus_id)).items()}


def notes_on(store: Store, document_id: int) -> list[Note]:
    """The same for one document."""
    return _work_on(store, document_id).notes()


class _Work(NamedTuple):
    """All that a person has done to a document."""

    mark: str | None = None
    text: str | None = None
    overlay: Overlay | None = None

    def note(self, field: str) -> Note:
        if self.overlay is None or (corrected := self.overlay.correction_of(field)) is None:
            return Note(self.mark, self.text)
        beneath = self.overlay.uncorrected
        original = None if giver_of(beneath, field) in (None, Giver.MODEL) else str(beneath[field])
        return Note(self.mark, self.text, field, original, self.overlay.corrected[corrected])

    def notes(self) -> list[Note]:
        return list(map(self.note, sorted(self.overlay.corrected) if self.overlay else ["label"]))


def _work_on(store: Store, document_id: int) -> _Work:
    return _read(store, lambda document: document == document_id).get(document_id, _Work())


def _of_corpus(corpus_id: int) -> _Which:
    """Given a join, SQLite would go through the corpus, of which few documents have notes."""
    owner = select(documents.c.corpus_id)
    return lambda document: owner.where(documents.c.id == document).scalar_subquery() == corpus_id


def _read(store: Store, these: _Which) -> dict[int, _Work]:
    assigned = assignments.c.document_id
    corrected = select(assigned).where(these(assigned), _IS_CORRECTED)
    with store.reading() as connection:
        written = connection.execute(select(notes).where(these(notes.c.document_id)))
        remarks = {id_: (mark, text) for id_, mark, text in written}
        overlays = dict(each_overlay(connection, connection.scalars(corrected).all()))
    return {
        id_: _Work(*remarks.get(id_, (None, None)), overlays.get(id_))
        for id_ in sorted(remarks.keys() | overlays.keys())
    }


def annotate(store: Store, document_id: int, **changes: str | None) -> None:
    """Set or, with None, clear a document's `mark` or `note`."""
    row = insert(notes).values(document_id=document_id, **changes)
    with store.writing(brief=True) as connection:
        connection.execute(row.on_conflict_do_update([notes.c.document_id], set_=changes))
        connection.execute(delete(notes).filter_by(document_id=document_id, mark=None, note=None))


def count_notes(store: Store, ids: Sequence[int]) -> int:
    """How many of these documents have a mark, a note, a correction or a coded line."""
    noted = union(
        select(notes.c.document_id),
        select(assignments.c.document_id).where(_IS_CORRECTED),
        select(lines.c.document_id).join(codes),
    ).subquery()
    with store.reading() as connection:
        query = select(func.count()).where(among(noted.c.document_id, ids))
        return connection.execute(query).scalar_one()
