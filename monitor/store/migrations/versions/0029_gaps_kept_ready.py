"""Gaps kept ready, and an index of the records that hold what pages look for"""

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"


def upgrade() -> None:
    texts = ("engineer", "p.e", " pe", '"pe', '"city"', '"public"', '"sensor"', '"meanings"', '"questions"')
    without = "replace(" * len(texts) + "lower(body)" + "".join(f", '{one}', '')" for one in texts)
    holds = sa.text(f"{without} <> lower(body)")
    op.create_index("ix_record_rare", "record", ["kind", "seq"], sqlite_where=holds, postgresql_where=holds)
    op.create_table(
        "noted_gap",
        sa.Column("under", sa.String, primary_key=True),
        sa.Column("place", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.String, nullable=False) for name in ("kind", "noun", "id", "name", "detail")),
        sa.Column("sort_key", sa.String().with_variant(sa.String(collation="C"), "postgresql"), nullable=False),
    )
    op.create_index("ix_noted_gap_order", "noted_gap", ["kind", "sort_key", "under", "place"])
    op.create_table(
        "bound_party",
        sa.Column("under", sa.String, primary_key=True),
        sa.Column("party", sa.String, primary_key=True, index=True),
        sa.Column("is_current", sa.Boolean, nullable=False),
    )
    # Until the rebuild comes to each, the page works it out for itself.
    op.execute("""INSERT INTO noted_gap ("under", place, kind, noun, id, name, detail, sort_key)
        SELECT DISTINCT id, 0, '', '', '', '', '', '' FROM record WHERE kind IN ('agreement', 'permit', 'facility')""")
