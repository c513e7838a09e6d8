"""A corpus's language, which documents came with tokens, and how each model's text was cut."""

import json
import re
from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_WITH_CLITIC = re.compile(r"(.*?)(?:n['’]t|['’](?:s|m|d|ll|re|ve))", re.IGNORECASE)


def upgrade() -> None:
    op.add_column("corpora", sa.Column("language", sa.Text, nullable=False, server_default="en"))
    op.create_table(
        "given_tokens",
        _owner("document_id", "documents", primary_key=True),
        _owner("corpus_id", "corpora"),
    )
    op.create_index("given_tokens_by_corpus", "given_tokens", ["corpus_id"])
    # Tags do not show it, since any corpus may have been tagged later.
    _run(
        """INSERT INTO given_tokens
        SELECT d.id, d.corpus_id FROM sources s CROSS JOIN documents d ON d.source_id = s.id
        WHERE s.path = 'bundled:brown'
            OR json_extract(s.state, '$.report.format') IN ('tagged', 'conllu')"""
    )
    _record_on_models()


def _run(statement: str, *values: Any) -> Any:
    return op.get_bind().exec_driver_sql(statement, values)


def _owner(name: str, table: str, *, primary_key: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=False, primary_key=primary_key)


def _record_on_models() -> None:
    """Runs had a tokenizer's name, language models and taggers a `reading`, and spaces nothing."""
    with_given = _run("SELECT DISTINCT corpus_id FROM given_tokens").scalars().all()
    keeps_clitics = {corpus_id: _keeps_clitics(corpus_id) for corpus_id in with_given}
    stored = _run(
        """SELECT m.id, m.details, c.id, c.tokenizer
        FROM models m LEFT JOIN corpora c ON c.id = m.corpus_id
        WHERE m.exact_kind != 'word space'"""
    )
    for model_id, written, corpus_id, of_corpus in stored.all():
        details = json.loads(written)
        reading = details.pop("reading", {})
        tokenizer = details.pop("tokenizer", reading.get("tokenizer", of_corpus or "default"))
        is_given = corpus_id in keeps_clitics and tokenizer == of_corpus
        details["tokenisation"] = {
            "tokenizer": tokenizer,
            "version": 1,
            "language": "en",
            "given_tokens": is_given,
            "keeps_clitics": is_given and keeps_clitics[corpus_id],
            "case": details.get("settings", {}).get("case", False),
        } | reading
        _run("UPDATE models SET details = ? WHERE id = ?", json.dumps(details), model_id)


def _keeps_clitics(corpus_id: int) -> bool:
    """Whether a corpus has more clitics attached to their words than alone."""
    types = _run("SELECT id, token FROM vocabulary WHERE corpus_id = ?", corpus_id).all()
    votes = np.zeros(max((type_id for type_id, _ in types), default=0) + 1, np.int64)
    for type_id, token in types:
        if found := _WITH_CLITIC.fullmatch(token):
            votes[type_id] = 1 if found[1] else -1
    blobs = _run("SELECT ids FROM blocks WHERE corpus_id = ?", corpus_id).scalars()
    return sum(int(votes[np.frombuffer(blob, "<i4")].sum()) for blob in blobs) > 0
