"""The vectors that pretrained models give documents."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def _owner(name: str, table: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=False)


def upgrade() -> None:
    op.create_table(
        "encodings",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("corpus_id", "corpora"),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("classifies", sa.Boolean, nullable=False),
        sa.UniqueConstraint("corpus_id", "model", "revision", "classifies"),
    )
    op.create_table(
        "document_vectors",
        _owner("document_id", "documents"),
        _owner("encoding_id", "encodings"),
        sa.Column("ends", sa.LargeBinary, nullable=False),
        sa.Column("vectors", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("document_id", "encoding_id"),
    )
    op.create_index(
        "document_vectors_by_encoding", "document_vectors", ["encoding_id", "document_id"]
    )
