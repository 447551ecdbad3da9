"""Expiry warnings and letters for the post"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("releasable", sa.Column("lapses", sa.Date))
    op.create_index("ix_event_type", "event", ["type"])
    op.create_table(
        "paper",
        sa.Column("file", sa.String, sa.ForeignKey("file.id"), primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("subject", "party", "covers")),
        *(sa.Column(name, sa.String, index=True) for name in ("event", "batch")),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
    )
