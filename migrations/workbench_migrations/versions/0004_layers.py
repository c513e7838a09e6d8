"""A corpus has any number of named layers beside its tokens. Its tags become the first."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "layers",
        _owner("corpus_id", "corpora"),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("value_names", sa.JSON(), nullable=False),
    )
    op.create_table(
        "layer_blocks",
        _owner("block_id", "blocks"),
        sa.Column("layer", sa.Text(), primary_key=True),
        sa.Column("ids", sa.LargeBinary(), nullable=False),
    )
    op.execute(
        "INSERT INTO layers SELECT id, 'tag', tag_names FROM corpora"
        " WHERE json_array_length(tag_names) > 0"
    )
    op.execute("INSERT INTO layer_blocks SELECT id, 'tag', tags FROM blocks WHERE tags IS NOT NULL")
    op.drop_column("corpora", "tag_names")
    op.drop_column("blocks", "tags")


def _owner(name: str, table: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, primary_key=True)
