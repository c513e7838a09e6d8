"""Where the rarer words of a large corpus stand, and which documents have a date, split or key.

A corpus that is stored already gets its words' places when text is next added to it.
"""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    corpus = sa.ForeignKey("corpora.id", ondelete="CASCADE")
    op.create_table(
        "indexed_runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("corpus_id", sa.Integer, corpus, nullable=False),
        sa.Column("first_block", sa.Integer, nullable=False),
        sa.Column("last_block", sa.Integer, nullable=False),
        sa.Column("common_words", sa.LargeBinary, nullable=False),
        sa.Column("first_words", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    run = sa.ForeignKey("indexed_runs.id", ondelete="CASCADE")
    op.create_table(
        "word_places",
        sa.Column("run_id", sa.Integer, run, nullable=False),
        sa.Column("part", sa.Integer, nullable=False),
        sa.Column("words", sa.LargeBinary, nullable=False),
        sa.Column("counts", sa.LargeBinary, nullable=False),
        sa.Column("places", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "part"),
    )
    for name in "date", "split", "key":
        has_one = sa.text(f'"{name}" IS NOT NULL')
        op.create_index(f"documents_with_{name}", "documents", ["corpus_id"], sqlite_where=has_one)
