"""What each guarantee has paid out, and indexes for a storm's page and for histories without their visits"""

import sqlalchemy as sa
from alembic import op

revision = "0028"
down_revision = "0027"


def _index(name: str, table: str, condition: str, *columns: str) -> None:
    op.create_index(name, table, list(columns), sqlite_where=sa.text(condition), postgresql_where=sa.text(condition))


def upgrade() -> None:
    op.add_column("releasable", sa.Column("released", sa.BigInteger(), nullable=True))
    op.add_column("releasable", sa.Column("drawn", sa.BigInteger(), nullable=True))
    _index("ix_event_not_visit", "event", "type <> 'work'", "under", "seq")
    _index("ix_obligation_triggered", "obligation", "kind = 'rain'", "arises")
