"""What a letter said, and what has become of it"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("paper", sa.Column("number", sa.Integer))
    for name in ("facts", "state", "let_stand"):
        op.add_column("paper", sa.Column(name, sa.String))
    op.create_index("ix_paper_state", "paper", ["state"])
    # With no rules on record, everything is worked out again, and that gives each copy its state.
    op.execute("DELETE FROM meta WHERE name = 'rules'")
