"""Indexes for the lists of facilities, repairs and measurements"""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def _index(name: str, table: str, condition: str, *columns: str) -> None:
    op.create_index(name, table, list(columns), sqlite_where=sa.text(condition), postgresql_where=sa.text(condition))


def upgrade() -> None:
    _index("ix_record_facilities", "record", "kind = 'facility'", "seq", "id", "parent")
    _index("ix_obligation_repairs", "obligation", "kind = 'finding'", "duty")
    _index("ix_event_measured", "event", """replace(body, '"measurements"', '') <> body""", "under")
    op.create_index("ix_upcoming_site", "upcoming", ["site"])
