"""A model counts the erasures that changed it, so that a running program reads it again."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("models", sa.Column("rewrites", sa.Integer, nullable=False, server_default="0"))
