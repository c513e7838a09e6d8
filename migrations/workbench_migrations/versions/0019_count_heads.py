"""The head of a frequency list is kept as such, and so outlasts an append.

It takes the place of the indexes by count, and is made for a stored corpus when it is first wanted.
"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    for table in ("unigram_counts", "bigram_rows", "trigram_rows"):
        op.drop_index(f"{table}_frequent")
    op.drop_column("segments", "totals")
    op.create_table(
        "count_heads",
        sa.Column(
            "segment_id",
            sa.Integer,
            sa.ForeignKey("segments.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("n", sa.Integer, primary_key=True),
        sa.Column("punctuation", sa.Boolean, primary_key=True),
        sa.Column("types", sa.Integer, nullable=False),
        sa.Column("occurrences", sa.Integer, nullable=False),
        sa.Column("commonest", sa.JSON, nullable=False),
    )
