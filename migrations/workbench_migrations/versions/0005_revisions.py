"""A corpus has revisions for its tokens, layers and fields, and a model names what it read."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("corpora", sa.Column("revisions", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("models", sa.Column("reads", sa.JSON, nullable=False, server_default="{}"))
    # What the last change touched is not known, so a model that was stale stays so.
    op.execute("UPDATE corpora SET revisions = json_object('tokens', revision)")
    op.execute(
        """UPDATE models SET reads = json_object(
            'layers', json(iif(kind = 'tagger', 'true', 'false')),
            'every_field', json(iif(
                kind = 'run' OR json_extract(call, '$.arguments.where') != '', 'true', 'false'
            ))
        )"""
    )
