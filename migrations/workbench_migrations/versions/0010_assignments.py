"""Values that users put on documents; sets of labels; and files that were read without tidying."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    document = sa.ForeignKey("documents.id", ondelete="CASCADE")
    op.create_table(
        "assignments",
        sa.Column("document_id", sa.Integer, document, nullable=False, primary_key=True),
        sa.Column("originals", sa.JSON, nullable=False),
    )
    _make_sets_of_labels()
    _keep_readings()


def _make_sets_of_labels() -> None:
    """A fastText line had only its first label as its label, and all of them in a field."""
    run = op.get_bind().exec_driver_sql
    found = run(
        """SELECT d.id, d.label, json_extract(d.fields, '$.labels'), n.uncorrected
        FROM corpora c JOIN documents d ON d.corpus_id = c.id
            LEFT JOIN notes n ON n.document_id = d.id
        WHERE 'labels' IN (SELECT value FROM json_each(c.fields))"""
    )
    for id_, label, labels, uncorrected in found.all():
        if whole := _as_set(label, labels):
            run("UPDATE documents SET label = ? WHERE id = ?", (whole, id_))
        before = json.loads(uncorrected or "{}")
        if whole := _as_set(before.get("label"), before.get("labels", labels)):
            changed = json.dumps(before | {"label": whole})
            run("UPDATE notes SET uncorrected = ? WHERE document_id = ?", (changed, id_))


def _as_set(label: str | None, labels: object) -> str | None:
    each = list(dict.fromkeys(str(labels).split()))
    return json.dumps(each, ensure_ascii=False) if len(each) > 1 and each[0] == label else None


def _keep_readings() -> None:
    """The same bytes must give the same rows again, or they would be taken for new ones."""
    run = op.get_bind().exec_driver_sql
    run(
        """UPDATE sources SET state = json_set(
            state, '$.options.verbatim', json('true'), '$.options.keep_markup', json('true'))
        WHERE json_extract(state, '$.options.input_format') IS NOT NULL"""
    )
    run(
        """UPDATE sources SET state = json_set(state, '$.given.keep_markup', json('true'))
        WHERE json_extract(state, '$.options.keep_markup') AND EXISTS (
            SELECT 1 FROM documents d WHERE d.source_id = sources.id AND (
                d.text GLOB '*&[a-zA-Z][a-zA-Z]*;*' OR d.text GLOB '*&#[0-9x]*;*'
                OR d.text GLOB '*</[a-zA-Z]*>*' OR d.text LIKE '%<br%>%' OR d.text LIKE '%<p>%'
                OR d.text GLOB '* #[0-9][0-9];*' OR d.text GLOB '*[.!?]\\n*'))"""
    )
