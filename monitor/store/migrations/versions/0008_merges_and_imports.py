"""Merges and imports, each with what it takes to undo it"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for table, own in (("merge", ("kind", "old", "kept", "reason")), ("import_run", ("name", "summary"))):
        op.create_table(
            table,
            sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
            sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
            sa.Column("made_by", sa.String, nullable=False),
            sa.Column("undone_at", sa.DateTime(timezone=True)),
            sa.Column("undone_by", sa.String),
            *(sa.Column(name, sa.String, nullable=False) for name in (*own, "body")),
        )
