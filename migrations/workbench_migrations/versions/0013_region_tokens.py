"""Regions know their tokens, and a corpus knows its kinds of region."""

import json
from bisect import bisect_left
from itertools import accumulate
from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("corpora", sa.Column("regions", sa.JSON, nullable=False, server_default="{}"))
    for name in ("first_token", "end_token"):
        op.add_column("regions", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    marked = "SELECT DISTINCT corpus_id FROM documents JOIN regions ON document_id = id"
    for corpus_id in _run(marked).scalars().all():
        _list_kinds(corpus_id)
        _place(corpus_id)


def _run(statement: str, *values: Any) -> Any:
    return op.get_bind().exec_driver_sql(statement, values)


def _list_kinds(corpus_id: int) -> None:
    kinds: dict[str, list[str]] = {}
    for kind, name in _run(
        """SELECT DISTINCT kind, named.key
        FROM regions JOIN documents ON document_id = documents.id
            LEFT JOIN json_each(regions.fields) named
        WHERE corpus_id = ? AND aside IS NULL""",
        corpus_id,
    ):
        kinds.setdefault(kind, []).extend([name] if name else [])
    _run("UPDATE corpora SET regions = ? WHERE id = ?", json.dumps(kinds), corpus_id)


def _place(corpus_id: int) -> None:
    words = dict(_run("SELECT id, token FROM vocabulary WHERE corpus_id = ?", corpus_id).all())
    for block in _run("SELECT id FROM blocks WHERE corpus_id = ?", corpus_id).scalars().all():
        row = _run("SELECT * FROM blocks WHERE id = ?", block).one()
        lengths = np.frombuffer(row.document_lengths, "<i4").tolist()
        each = np.split(np.frombuffer(row.ids, "<i4"), list(accumulate(lengths)))
        for document, ids in zip(
            np.frombuffer(row.document_ids, "<i8").tolist(), each, strict=False
        ):
            spans = _run("SELECT number, start, stop FROM regions WHERE document_id = ?", document)
            if found := spans.all():
                text = _run("SELECT text FROM documents WHERE id = ?", document).scalar_one()
                starts = _starts(text, [words[each] for each in ids.tolist()])
                op.get_bind().exec_driver_sql(
                    "UPDATE regions SET first_token = ?, end_token = ? "
                    "WHERE document_id = ? AND number = ?",
                    [
                        (bisect_left(starts, start), bisect_left(starts, stop), document, number)
                        for number, start, stop in found
                    ],
                )


def _starts(text: str, tokens: list[str]) -> list[int]:
    """A token that is spelt otherwise in the text stands where the last one ended."""
    starts, end = [], 0
    for token in tokens:
        start = text.find(token, end, end + len(token) + 1_000)
        starts.append(max(start, end))
        end = end if start < 0 else start + len(token)
    return starts
