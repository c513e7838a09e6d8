"""Marks, notes and corrected labels. They belong to a document, so they outlive any run."""

from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects.sqlite import insert

from workbench_storage.corpora import raise_revision
from workbench_storage.schema import documents, notes
from workbench_storage.store import Store


@dataclass(frozen=True)
class Note:
    mark: str | None = None
    note: str | None = None
    corrected_field: str | None = None
    original_label: str | None = None
    corrected_label: str | None = None


_COLUMNS = [notes.c[field.name] for field in fields(Note)]


def read_notes(store: Store, corpus_id: int) -> dict[int, Note]:
    """By document, in order."""
    owner = select(documents.c.corpus_id).where(documents.c.id == notes.c.document_id)
    query = select(notes.c.document_id, *_COLUMNS).where(owner.scalar_subquery() == corpus_id)
    with store.reading() as connection:
        rows = connection.execute(query.order_by(notes.c.document_id))
        return {document_id: Note(*values) for document_id, *values in rows}


def annotate(store: Store, document_id: int, **changes: str | None) -> None:
    """Set or, with None, clear a document's `mark` or `note`."""
    with store.writing(brief=True) as connection:
        _change(connection, document_id, changes)


def correct_label(store: Store, document_id: int, field: str, label: str | None) -> None:
    """Set `label` or another field, keeping what it first held. None puts that back."""
    this = documents.c.id == document_id
    with store.writing(brief=True) as connection:
        held = select(documents.c.corpus_id, documents.c.label, documents.c.fields).where(this)
        corpus_id, own_label, own_fields = connection.execute(held).one()
        values = {**own_fields, "label": own_label}
        earlier = select(notes.c.corrected_field, notes.c.original_label)
        row = connection.execute(earlier.where(notes.c.document_id == document_id)).first()
        if row and row.corrected_field:
            values[row.corrected_field] = _like(values.get(row.corrected_field), row.original_label)
        original = None if values.get(field) is None else str(values[field])
        correction = {
            "corrected_field": field,
            "original_label": original,
            "corrected_label": label,
        }
        if label in (None, original):
            _change(connection, document_id, dict.fromkeys(correction))
        else:
            _change(connection, document_id, correction)
            values[field] = _like(values.get(field), label)
        new_label = values.pop("label")
        kept = {name: value for name, value in values.items() if value is not None}
        connection.execute(update(documents).where(this).values(label=new_label, fields=kept))
        raise_revision(connection, corpus_id)


def _like(example: Any, label: str | None) -> Any:
    """A field that holds whole numbers, such as stars, goes on holding them."""
    is_whole = label is not None and label.removeprefix("-").isdecimal()
    return int(label) if label and is_whole and isinstance(example, int) else label


def _change(connection: Connection, document_id: int, changes: dict[str, str | None]) -> None:
    row = insert(notes).values(document_id=document_id, **changes)
    connection.execute(row.on_conflict_do_update([notes.c.document_id], set_=changes))
    is_blank = (column.is_(None) for column in _COLUMNS)
    connection.execute(delete(notes).where(notes.c.document_id == document_id, *is_blank))
