"""What made each layer, and the maps from types to lemmas. From here on a layer may be narrow."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("layers", sa.Column("maker", sa.JSON))
    corpus = sa.ForeignKey("corpora.id", ondelete="CASCADE")
    op.create_table(
        "lemma_maps",
        sa.Column("corpus_id", sa.Integer, corpus, nullable=False),
        sa.Column("cased", sa.Boolean, nullable=False),
        sa.Column("edition", sa.Text, nullable=False),
        sa.Column("names", sa.JSON, nullable=False),
        sa.Column("ids", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("corpus_id", "cased"),
    )
