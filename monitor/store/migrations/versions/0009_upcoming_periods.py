"""The next period of each schedule that has none open"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "upcoming",
        sa.Column("id", sa.String, primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("under", "duty", "task", "party", "site")),
        sa.Column("facility", sa.String),
        sa.Column("opens", sa.Date, nullable=False),
        sa.Column("due", sa.Date, nullable=False),
    )
    op.create_index("ix_upcoming_under", "upcoming", ["under"])
