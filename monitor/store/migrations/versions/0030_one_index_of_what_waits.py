"""One index of the notices that wait, since PostgreSQL would choose between two by chance"""

from alembic import op

revision = "0030"
down_revision = "0029"


def upgrade() -> None:
    op.drop_index("ix_notice_waiting_on", "notice")
