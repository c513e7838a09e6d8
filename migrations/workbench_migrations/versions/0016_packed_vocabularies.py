"""A large vocabulary in one row, and each type's class beside its lemma."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    corpus = sa.ForeignKey("corpora.id", ondelete="CASCADE")
    op.create_table(
        "packed_vocabularies",
        sa.Column("corpus_id", sa.Integer, corpus, nullable=False),
        sa.Column("numbers", sa.LargeBinary, nullable=False),
        sa.Column("words", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("corpus_id"),
    )
    op.add_column("lemma_maps", sa.Column("classes", sa.LargeBinary))
