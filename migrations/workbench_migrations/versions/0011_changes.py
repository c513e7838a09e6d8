"""Corrections join the other values that users put on documents, and changes can be undone."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"
drains = ("notes",)

_OWN_COLUMNS = ("label", "date", "split")


def upgrade() -> None:
    op.add_column(
        "assignments", sa.Column("assigned", sa.JSON, nullable=False, server_default="{}")
    )
    op.add_column("assignments", sa.Column("corrected", sa.JSON))
    is_corrected = sa.text("corrected IS NOT NULL")
    op.create_index(
        "assignments_corrected", "assignments", ["document_id"], sqlite_where=is_corrected
    )
    _move_corrections()
    for column in ("original_label", "corrected_label", "corrected_field", "uncorrected"):
        _run(f"ALTER TABLE notes DROP COLUMN {column}")
    _run("DELETE FROM notes WHERE mark IS NULL AND note IS NULL")
    _make_tables()


def _run(statement: str, *values: Any) -> Any:
    return op.get_bind().exec_driver_sql(statement, values)


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _move_corrections() -> None:
    """Assigned values were known only by what documents showed, and corrections were notes."""
    found = _run(
        """SELECT d.id, d.corpus_id, d.label, d.date, d.split, d.fields, a.originals,
            n.corrected_field, n.corrected_label, n.uncorrected
        FROM documents d LEFT JOIN assignments a ON a.document_id = d.id
            LEFT JOIN notes n ON n.document_id = d.id
        WHERE d.id IN (SELECT document_id FROM assignments UNION
            SELECT document_id FROM notes WHERE corrected_field IS NOT NULL)"""
    )
    new_fields: dict[int, dict[str, str]] = {}
    for id_, corpus_id, *own, fields, originals, field, label, uncorrected in found.all():
        fields, originals = json.loads(fields), json.loads(originals or "{}")
        uncorrected = json.loads(uncorrected or "{}")
        beneath = fields | dict(zip(_OWN_COLUMNS, own, strict=True)) | uncorrected
        assigned = {name: beneath.get(name) for name in originals}
        origins = {f"{name}_given_by": "person" for name in uncorrected}
        originals = uncorrected | {name: fields.get(name) for name in origins} | originals
        corrected = _written({field: label}) if field else None
        row = id_, _written(originals), _written(assigned), corrected
        _run("INSERT OR REPLACE INTO assignments VALUES (?, ?, ?, ?)", *row)
        if origins:
            _run("UPDATE documents SET fields = ? WHERE id = ?", _written(fields | origins), id_)
            new_fields.setdefault(corpus_id, {}).update(origins)
    for corpus_id, names in new_fields.items():
        known = json.loads(_run("SELECT fields FROM corpora WHERE id = ?", corpus_id).scalar_one())
        listed = _written(list(dict.fromkeys([*known, *names])))
        _run("UPDATE corpora SET fields = ? WHERE id = ?", listed, corpus_id)


def _make_tables() -> None:
    def owner(name: str, table: str, *, primary_key: bool = False) -> sa.Column[int]:
        key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
        return sa.Column(name, sa.Integer, key, nullable=False, primary_key=primary_key)

    op.create_table(
        "changes",
        sa.Column("id", sa.Integer, primary_key=True),
        owner("corpus_id", "corpora"),
        sa.Column("at", sa.Text, nullable=False),
        sa.Column("command", sa.Text, nullable=False),
        sa.Column("fields", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "changed_documents",
        owner("change_id", "changes", primary_key=True),
        owner("document_id", "documents", primary_key=True),
        sa.Column("way_back", sa.JSON, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("changed_documents_by_document", "changed_documents", ["document_id"])
    op.create_table(
        "field_settings",
        owner("corpus_id", "corpora", primary_key=True),
        sa.Column("field", sa.Text, primary_key=True),
        sa.Column("settings", sa.JSON, nullable=False),
    )
