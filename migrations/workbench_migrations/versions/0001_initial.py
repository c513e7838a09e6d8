"""The first schema."""

import sqlalchemy as sa
from alembic import op

from workbench_migrations import APPLICATION_ID

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    _create_tables()
    for n, name in enumerate(("unigram", "bigram", "trigram"), start=1):
        _create_view(name, range(1, n + 1))


def _create_view(name: str, places: range) -> None:
    """Counts as words, summed over segments, for corpora that are counted to their end."""
    ngram = " || ' ' || ".join(f"v{place}.token" for place in places)
    # CROSS JOIN pins the order. Left to choose, SQLite tries every combination of words.
    words = " ".join(
        f"CROSS JOIN vocabulary v{p} ON v{p}.corpus_id = c.id AND v{p}.id = n.word{p}"
        for p in places
    )
    op.execute(
        f"""CREATE VIEW {name}s AS
        SELECT c.name AS corpus, {ngram} AS ngram, sum(n.count) AS count
        FROM corpora c
        CROSS JOIN segments s ON s.corpus_id = c.id AND s.through_block IS NOT NULL
        CROSS JOIN {name}_counts n ON n.segment_id = s.id
        {words}
        WHERE (SELECT max(through_block) FROM segments WHERE corpus_id = c.id)
            = (SELECT max(id) FROM blocks WHERE corpus_id = c.id)
        GROUP BY corpus, ngram"""
    )


def _create_tables() -> None:
    op.create_table(
        "bigram_counts",
        sa.Column("segment_id", sa.Integer(), nullable=False),
        sa.Column("word1", sa.Integer(), nullable=False),
        sa.Column("word2", sa.Integer(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("segment_id", "word1", "word2"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "bigram_counts_frequent",
        "bigram_counts",
        ["segment_id", "count"],
        sqlite_where=sa.text("count >= 5"),
    )
    op.create_table(
        "corpora",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("tokenizer", sa.Text(), nullable=False),
        sa.Column("tokenizer_version", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("tag_names", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "history",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.Text(), nullable=False),
        sa.Column("command", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "trigram_counts",
        sa.Column("segment_id", sa.Integer(), nullable=False),
        sa.Column("word1", sa.Integer(), nullable=False),
        sa.Column("word2", sa.Integer(), nullable=False),
        sa.Column("word3", sa.Integer(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("segment_id", "word1", "word2", "word3"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "trigram_counts_frequent",
        "trigram_counts",
        ["segment_id", "count"],
        sqlite_where=sa.text("count >= 5"),
    )
    op.create_table(
        "unigram_counts",
        sa.Column("segment_id", sa.Integer(), nullable=False),
        sa.Column("word1", sa.Integer(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("segment_id", "word1"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "unigram_counts_frequent",
        "unigram_counts",
        ["segment_id", "count"],
        sqlite_where=sa.text("count >= 5"),
    )
    op.create_table(
        "models",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("corpus_id", sa.Integer()),
        sa.Column("revision", sa.Integer()),
        sa.Column("created", sa.Text(), nullable=False),
        sa.Column("call", sa.JSON(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("kind", "name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "segments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("through_block", sa.Integer()),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("totals", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sources",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("sources_by_path", "sources", ["corpus_id", "path"])
    op.create_table(
        "vocabulary",
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("folded_id", sa.Integer(), nullable=False),
        sa.Column("cased_id", sa.Integer(), nullable=False),
        sa.Column("punctuation", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("corpus_id", "id"),
        sqlite_with_rowid=False,
    )
    op.create_index("vocabulary_by_token", "vocabulary", ["corpus_id", "token"], unique=True)
    op.create_table(
        "blocks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("first_document", sa.Integer(), nullable=False),
        sa.Column("documents", sa.Integer(), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("document_lengths", sa.LargeBinary(), nullable=False),
        sa.Column("sentence_lengths", sa.LargeBinary(), nullable=False),
        sa.Column("ids", sa.LargeBinary(), nullable=False),
        sa.Column("tags", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "blocks_by_corpus", "blocks", ["corpus_id", "first_document", "documents", "tokens"]
    )
    op.create_index("blocks_by_source", "blocks", ["source_id"])
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("corpus_id", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text()),
        sa.Column("label", sa.Text()),
        sa.Column("date", sa.Text()),
        sa.Column("split", sa.Text()),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "documents_by_key",
        "documents",
        ["corpus_id", "key"],
        sqlite_where=sa.text("key IS NOT NULL"),
    )
    op.create_index("documents_by_label", "documents", ["corpus_id", "label"])
    op.create_index("documents_by_source", "documents", ["source_id", "position"])
    op.create_table(
        "duplicates",
        sa.Column("source_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("source_id", "position"),
    )
    op.create_table(
        "model_arrays",
        sa.Column("model_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("dtype", sa.Text(), nullable=False),
        sa.Column("shape", sa.JSON(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["model_id"], ["models.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("model_id", "name", "part"),
    )
    op.create_table(
        "predictions",
        sa.Column("model_id", sa.Integer(), nullable=False),
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("predicted", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Float()),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("fold", sa.Integer()),
        sa.ForeignKeyConstraint(["model_id"], ["models.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("model_id", "document_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "notes",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("mark", sa.Text()),
        sa.Column("note", sa.Text()),
        sa.Column("original_label", sa.Text()),
        sa.Column("corrected_label", sa.Text()),
        sa.Column("corrected_field", sa.Text()),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("document_id"),
    )
