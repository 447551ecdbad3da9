"""What the next storm makes due"""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.create_table(
        "storm_duties",
        sa.Column("under", sa.String(), nullable=False),
        sa.Column("rules", sa.String(), nullable=False),
        sa.Column("after", sa.BigInteger(), nullable=False),
        sa.Column("body", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("under"),
    )
    op.create_table(
        "trigger_change",
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("under", sa.String(), nullable=False),
        sa.Column("since", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("seq"),
    )
    with op.batch_alter_table("trigger_change", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_trigger_change_under"), ["under"], unique=False)

    with op.batch_alter_table("obligation", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_obligation_under"))
        batch_op.create_index("ix_obligation_under_deadline", ["under", "deadline"], unique=False)
