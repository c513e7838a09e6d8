"""The codes that users give to concordance lines."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def _owner(name: str, table: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=False)


def upgrade() -> None:
    op.create_table(
        "schemes",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("corpus_id", "corpora"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("classes", sa.JSON, nullable=False),
        sa.UniqueConstraint("corpus_id", "name"),
    )
    op.create_table(
        "lines",
        sa.Column("id", sa.Integer, primary_key=True),
        _owner("document_id", "documents"),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("stop", sa.Integer, nullable=False),
        sa.Column("lost", sa.Boolean, nullable=False),
    )
    op.create_index("lines_by_place", "lines", ["document_id", "start", "stop"])
    op.create_table(
        "codes",
        _owner("scheme_id", "schemes"),
        _owner("line_id", "lines"),
        sa.Column("code", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("scheme_id", "line_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("codes_by_line", "codes", ["line_id"])
    op.create_table(
        "changed_codes",
        _owner("change_id", "changes"),
        _owner("scheme_id", "schemes"),
        _owner("line_id", "lines"),
        sa.Column("before", sa.Text),
        sa.PrimaryKeyConstraint("change_id", "scheme_id", "line_id"),
        sqlite_with_rowid=False,
    )
    op.create_index("changed_codes_by_line", "changed_codes", ["line_id"])
