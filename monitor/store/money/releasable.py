"""What each guarantee held and could release, and when it would lapse, at the last reconcile."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from monitor.store import tables
from monitor.store.database import NAMES, rows_for, upsert

_c = tables.releasable.c
_record = tables.record.c
_NAMED = select(tables.releasable).where(_c.guarantee.in_(NAMES))
_TOTALS = select(func.sum(_c.held), func.sum(_c.construction + _c.maintenance))
_FREE = (
    select(_record.parent)
    .join_from(tables.releasable, tables.record, (_record.kind == "guarantee") & (_record.id == _c.guarantee))
    .where(_c.construction + _c.maintenance > 0)
    .order_by(_record.seq)
    .limit(bindparam("most"))
)
_LAPSING = (
    select(_c.guarantee, _c.lapses)
    .where((_c.lapses <= bindparam("by")) | _c.is_undated)
    .order_by(_c.lapses.nulls_last(), _c.guarantee)
    .limit(bindparam("most"))
)


class Releasable(NamedTuple):
    guarantee: str
    construction: int = 0
    maintenance: int = 0
    rose_at: datetime | None = None
    lapses: date | None = None
    """If it holds money, and will not renew."""
    held: int = 0
    is_undated: bool = False
    """It holds money and will lapse, but nobody has said when."""


def named(db: Connection, guarantee_ids: Iterable[str]) -> dict[str, Releasable]:
    return {row.guarantee: Releasable(*row) for row in rows_for(db, _NAMED, guarantee_ids)}


def totals(db: Connection) -> tuple[int, int]:
    """Held, and releasable."""
    held, free = db.execute(_TOTALS).one()
    return int(held or 0), int(free or 0)


def instruments_with_some(db: Connection, most: int) -> list[str]:
    """What the first guarantees with something to release are under."""
    return list(db.execute(_FREE, {"most": most}).scalars())


def lapsing(db: Connection, by: date, most: int) -> list[tuple[str, date | None]]:
    return [(guarantee_id, day) for guarantee_id, day in db.execute(_LAPSING, {"by": by, "most": most})]


def save(db: Connection, changed: Sequence[Releasable]) -> None:
    upsert(db, tables.releasable, [row._asdict() for row in changed])
