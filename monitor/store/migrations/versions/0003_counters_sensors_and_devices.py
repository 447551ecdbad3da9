"""Counters, backup gauges, sensors and devices"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _key(name: str, kind: Any = sa.String) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any = sa.BigInteger) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _take(table: str) -> list[dict[str, Any]]:
    """Its rows, before it is dropped to be made again with another key."""
    db = op.get_bind()
    rows = [row._asdict() for row in db.execute(sa.Table(table, sa.MetaData(), autoload_with=db).select())]
    op.drop_table(table)
    return rows


def _rule_table(name: str, *columns: sa.Column[Any], **added: object) -> None:
    rows = [row | {"backup": ""} | added for row in _take(name)]
    rule = _key("gauge"), _key("backup"), _key("least", sa.BigInteger), _key("window_seconds", sa.BigInteger)
    op.bulk_insert(op.create_table(name, *rule, *columns), rows)
    op.create_index(f"ix_{name}_backup", name, ["backup"])


def _limit() -> tuple[sa.Column[Any], ...]:
    return _key("sensor"), _key("depth", sa.BigInteger), _key("is_upper", sa.Boolean)


def upgrade() -> None:
    op.add_column("reading", sa.Column("verdict", sa.String))
    for name, kind in (("backup", sa.String()), ("sensor", sa.String()), ("level", sa.BigInteger())):
        op.add_column("obligation", sa.Column(name, kind))

    op.add_column("rain", sa.Column("fault", sa.String))
    op.execute("UPDATE rain SET fault = 'spike' WHERE NOT believed")
    op.drop_index("ix_rain_doubted", "rain")
    op.execute("ALTER TABLE rain DROP COLUMN believed")
    faulty = sa.text("fault IS NOT NULL")
    op.create_index("ix_rain_fault", "rain", ["source", "at"], sqlite_where=faulty, postgresql_where=faulty)

    _rule_table("watch", _key("under"))
    op.create_index("ix_watch_under", "watch", ["under"])
    numbers = map(_required, ("at", "counted_from", "depth", "storm_start", "storm_end"))
    flags = _required("used_backup", sa.Boolean), _required("withdrawn", sa.Boolean)
    _rule_table("rain_trigger", _key("key"), *numbers, *flags, used_backup=False)

    op.create_table("gap", _key("source"), _key("start", sa.BigInteger), _required("end"))
    op.create_table("excursion", *_limit(), _key("start", sa.BigInteger), _required("end"), _required("key", sa.String))
    op.create_table("sensor_watch", *_limit(), _key("under"), _key("gauge"), _key("backup"))
    for name in ("under", "gauge", "backup"):
        op.create_index(f"ix_sensor_watch_{name}", "sensor_watch", [name])
    op.create_table("poll", _key("source"), _required("through"), _required("next_at"))

    op.drop_table("set_aside")  # A short log of unreadable messages, which `heard` takes over.
    texts = (_required(name, sa.String) for name in ("way", "text", "detail"))
    op.create_table(
        "heard", _key("source"), _key("fate"), _key("slot", sa.Integer), _required("number"), _required("at"), *texts
    )
