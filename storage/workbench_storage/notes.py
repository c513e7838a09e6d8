"""Marks, notes and corrected labels. They belong to a document, so they outlive any run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.dialects.sqlite import insert

from workbench_data.labels import labels_in
from workbench_storage.bulk import among
from workbench_storage.formats.values import as_field, as_label, plain_label
from workbench_storage.revisions import record_change
from workbench_storage.schema import documents, notes, sources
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


def count_notes(store: Store, ids: Sequence[int]) -> int:
    """How many of these documents have a mark, a note or a correction."""
    with store.reading() as connection:
        query = select(func.count()).where(among(notes.c.document_id, ids))
        return connection.execute(query).scalar_one()


def correct_label(store: Store, document_id: int, field: str, label: str | None) -> None:
    """Set `label` or another field, keeping what it first held. None puts that back."""
    with store.writing(brief=True) as connection:
        owner = select(documents.c.corpus_id).where(documents.c.id == document_id)
        changed = _correct(connection, document_id, field, label)
        record_change(connection, connection.execute(owner).scalar_one(), fields=changed)


def correct_again(connection: Connection, ids: Sequence[int]) -> set[str]:
    """Put the corrections back on documents that have other cells now. Give the fields set."""
    these = among(notes.c.document_id, ids) & notes.c.corrected_field.is_not(None)
    connection.execute(update(notes).where(these).values(uncorrected=None))
    query = select(notes.c.document_id, notes.c.corrected_field, notes.c.corrected_label)
    corrections = connection.execute(query.where(these)).all()
    return {name for correction in corrections for name in _correct(connection, *correction)}


def _correct(connection: Connection, document_id: int, field: str, label: str | None) -> set[str]:
    """Correct a document, and give the names of the fields that were set or put back."""
    own, this = documents.c, documents.c.id == document_id
    query = select(own.label, own.fields, notes.c.uncorrected, sources.c.state)
    row = connection.execute(query.join_from(documents, sources).outerjoin(notes).where(this)).one()
    values = {**row.fields, "label": row.label} | (row.uncorrected or {})
    original = None if values.get(field) is None else str(values[field])
    changes = {}
    if label is not None and label != original:
        changes = _corrected(values, field, label, row.state.get("label_fields", ()))
    correction = {
        "corrected_field": field,
        "original_label": original,
        "corrected_label": label,
        "uncorrected": {name: values.get(name) for name in changes},
    }
    _change(connection, document_id, correction if changes else dict.fromkeys(correction))
    values |= changes
    new_label = values.pop("label")
    kept = {name: value for name, value in values.items() if value is not None}
    connection.execute(update(documents).where(this).values(label=new_label, fields=kept))
    return {*changes, *(row.uncorrected or ())}


def _corrected(
    values: dict[str, Any], field: str, label: str, label_fields: Sequence[str]
) -> dict[str, Any]:
    """The new values. The label and the column that it was read from change together."""
    as_cell = label if as_field(label) is None else as_field(label)
    if field != "label" and field not in label_fields:
        return {field: as_cell}
    changes = {"label": label, field: label if field == "label" else as_cell}
    for name in label_fields:
        # A column spells a set in a way of its own.
        is_same = plain_label(as_label(values.get(name))) == plain_label(values["label"])
        if is_same or labels_in(values["label"]):
            changes[name] = as_cell
    return changes


def _change(connection: Connection, document_id: int, changes: Mapping[str, Any]) -> None:
    row = insert(notes).values(document_id=document_id, **changes)
    connection.execute(row.on_conflict_do_update([notes.c.document_id], set_=changes))
    is_blank = (column.is_(None) for column in _COLUMNS)
    connection.execute(delete(notes).where(notes.c.document_id == document_id, *is_blank))
