"""Answers kept ready for Today and search"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_PARTIAL = {
    "ix_look_failing": ("look", "error IS NOT NULL", "topic subject"),
    "ix_obligation_coming": ("obligation", "outcome IS NULL", "deadline id kind duty_key party outcome"),
    "ix_obligation_rain": ("obligation", "outcome IS NULL AND kind = 'rain'", "deadline id"),
    "ix_obligation_owed": ("obligation", "outcome IS NULL", "party deadline"),
    "ix_rain_fault": ("rain", "fault IS NOT NULL", "source at fault depth"),
    "ix_notice_failed": ("notice", "state = 'failed'", "recipient"),
}


def upgrade() -> None:
    op.add_column("releasable", sa.Column("held", sa.BigInteger))
    op.add_column("releasable", sa.Column("is_undated", sa.Boolean))
    op.create_index("ix_message_sent_at", "message", ["sent_at"])
    op.drop_index("ix_event_type", "event")
    op.create_index("ix_event_type_at", "event", ["type", "at"])
    op.create_index("ix_paper_party", "paper", ["party"])
    op.drop_index("ix_rain_fault", "rain")
    for name, (table, condition, columns) in _PARTIAL.items():
        only = sa.text(condition)
        op.create_index(name, table, columns.split(), sqlite_where=only, postgresql_where=only)
    op.create_table(
        "proposal",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("under", sa.String, nullable=False, index=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("action", "why")),
    )
    op.create_table(
        "unmade_paper",
        sa.Column("event", sa.String, primary_key=True),
        sa.Column("under", sa.String, nullable=False, index=True),
        sa.Column("party", sa.String, nullable=False),
        sa.Column("is_welcome", sa.Boolean, nullable=False),
    )
    op.create_table("no_email", sa.Column("party", sa.String, primary_key=True))
    op.create_table(
        "search",
        sa.Column("words", sa.String, nullable=False),
        *(sa.Column(name, sa.String, primary_key=True) for name in ("kind", "id")),
        *(sa.Column(name, sa.String, nullable=False) for name in ("name", "details")),
    )
    # With no rules on record, everything is worked out again, and that fills the new tables.
    op.execute("DELETE FROM meta WHERE name = 'rules'")
