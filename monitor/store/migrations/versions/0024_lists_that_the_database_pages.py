"""Lists that the database pages"""

import sqlalchemy as sa
from alembic import op

from monitor.store.records.listed import beside

revision = "0024"
down_revision = "0023"


def _index(name: str, table: str, condition: str, *columns: str) -> None:
    op.create_index(name, table, list(columns), sqlite_where=sa.text(condition), postgresql_where=sa.text(condition))


def _fill() -> None:
    db = op.get_bind()
    batch = sa.text("SELECT seq, kind, id, body FROM record WHERE seq > :last ORDER BY seq LIMIT 1000")
    change = "UPDATE record SET sort_key = :sort_key, category = :category, own_columns = :own_columns WHERE seq = :seq"
    last = 0
    while rows := db.execute(batch, {"last": last}).all():
        db.execute(sa.text(change), [{"seq": seq, **beside(*record)} for seq, *record in rows])
        last = rows[-1].seq


def upgrade() -> None:
    bytewise = sa.String().with_variant(sa.String(collation="C"), "postgresql")
    op.add_column("record", sa.Column("sort_key", bytewise, nullable=True))
    op.add_column("record", sa.Column("category", bytewise, nullable=True))
    op.add_column("record", sa.Column("own_columns", sa.String(), nullable=True))
    _fill()
    _index("ix_record_order", "record", "sort_key IS NOT NULL", "kind", "sort_key", "seq")
    _index("ix_record_category", "record", "category IS NOT NULL", "kind", "category")
    _index("ix_record_own_columns", "record", "own_columns IS NOT NULL", "kind")
    _index("ix_obligation_closed", "obligation", "outcome IS NOT NULL", "deadline", "id", "kind", "outcome")
    op.create_index("ix_obligation_site", "obligation", ["site", "outcome", "deadline"])
    op.create_index("ix_audit_who", "audit", ["who"])
    op.create_index("ix_audit_kind", "audit", ["kind"])
