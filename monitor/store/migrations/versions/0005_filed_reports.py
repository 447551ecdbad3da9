"""Filed annual reports"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "filing",
        sa.Column("id", sa.String, primary_key=True),
        *(sa.Column(name, sa.Date, nullable=False) for name in ("first", "last")),
        sa.Column("filed_at", sa.DateTime(timezone=True), nullable=False),
        *(sa.Column(name, sa.String, nullable=False) for name in ("filed_by", "body")),
        sa.Column("note", sa.String),
        *(sa.Column(name, sa.String, sa.ForeignKey("file.id"), nullable=False) for name in ("pdf", "xlsx")),
    )
