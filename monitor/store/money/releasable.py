"""What each guarantee held and could release, and when it would lapse, at the last reconcile."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, case, func, select

from monitor.store import tables
from monitor.store.database import NAMES, rows_for, upsert
from monitor.store.obligations import reconcile_queue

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
_GUARANTEES = select(_record.parent).outerjoin_from(tables.record, tables.releasable, _c.guarantee == _record.id)
_GUARANTEES = _GUARANTEES.where(_record.kind == "guarantee")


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
    released: int | None = None
    drawn: int | None = None
    """Both are None until the first reconcile that notes them."""


def named(db: Connection, guarantee_ids: Iterable[str]) -> dict[str, Releasable]:
    return {row.guarantee: Releasable(*row) for row in rows_for(db, _NAMED, guarantee_ids)}


def totals(db: Connection) -> tuple[int, int]:
    """Held, and releasable."""
    held, free = db.execute(_TOTALS).one()
    return int(held or 0), int(free or 0)


def instruments_with_some(db: Connection, most: int) -> list[str]:
    """What the first guarantees with something to release are under."""
    return list(db.execute(_FREE, {"most": most}).scalars())


def stale(db: Connection, now: datetime) -> list[str]:
    """The instruments whose rows wait for reconcile. A page folds their ledgers for itself."""
    return list(db.execute(_GUARANTEES.where(_is_stale(now)).distinct()).scalars())


def fresh_sums(db: Connection, now: datetime) -> list[int]:
    """Released, drawn, held and releasable, without what is `stale`."""
    sums = map(func.sum, (_c.released, _c.drawn, _c.held, _c.construction + _c.maintenance))
    return [int(one or 0) for one in db.execute(_GUARANTEES.with_only_columns(*sums).where(~_is_stale(now))).one()]


def _is_stale(now: datetime) -> ColumnElement[bool]:
    return _c.drawn.is_(None) | _record.parent.in_(reconcile_queue.behind("under", now))


def freed(db: Connection) -> list[tuple[str, int]]:
    """The instruments with something to release, in the order listed, each with how many such portions it has."""
    portions = func.sum(case((_c.construction > 0, 1), else_=0) + case((_c.maintenance > 0, 1), else_=0))
    query = _GUARANTEES.add_columns(portions).group_by(_record.parent).having(portions > 0)
    return [(under, count) for under, count in db.execute(query.order_by(func.min(_record.seq)))]


def instruments_lapsing(db: Connection, by: date) -> list[str]:
    return list(db.execute(_GUARANTEES.where((_c.lapses <= by) | _c.is_undated)).scalars())


def lapsing(db: Connection, by: date, most: int) -> list[tuple[str, date | None]]:
    return [(guarantee_id, day) for guarantee_id, day in db.execute(_LAPSING, {"by": by, "most": most})]


def save(db: Connection, changed: Sequence[Releasable]) -> None:
    upsert(db, tables.releasable, [row._asdict() for row in changed])
