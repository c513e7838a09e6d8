"""A model records its exact kind, as spaces of words and of documents share one `kind`."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("models", sa.Column("exact_kind", sa.Text, nullable=False, server_default=""))
    op.execute(
        """UPDATE models SET exact_kind = CASE
            WHEN kind != 'space' THEN kind
            WHEN json_extract(summary, '$.documents') THEN 'document space'
            ELSE 'word space'
        END"""
    )
