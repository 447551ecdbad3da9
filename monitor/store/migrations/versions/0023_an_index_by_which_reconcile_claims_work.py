"""An index by which reconcile claims work"""

from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.create_index("ix_look_turn", "look", ["topic", "at", "subject"])
