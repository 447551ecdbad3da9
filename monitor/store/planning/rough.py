"""Puts every facility in a rough order, without reading their records."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection, case, exists, func, select, text, true

from monitor.store import tables
from monitor.store.obligations import reconcile_queue
from monitor.store.selection import Part, Selection, not_among
from monitor.store.tables.records import IS_FACILITY

_record = tables.record.c
_state = tables.facility_state.c
_owed = tables.obligation.c


class Weights(NamedTuple):
    """The points for what the database can see."""

    conditions: Mapping[str, int]
    seen_after: Sequence[tuple[date, int]]
    """For a last inspection after that day. The latest day comes first."""
    unseen: int
    each_overdue: int
    max_overdue: int
    long_overdue: tuple[datetime, int]
    cycle_missed: int


def by_ceiling(db: Connection, now: datetime, weights: Weights, without: Collection[str]) -> Selection:
    """The active ones: each one's `under`, the `most` points that it can have, its `acres`, and the `total` of them."""
    is_work = _owed.kind != "program"
    long_ago, long_points = weights.long_overdue
    is_agreed = exists().where(_record.kind == "agreement", _record.id == _owed.under)
    overdue = select(_owed.id).where(_owed.outcome.is_(None), _owed.deadline < now).correlate(None)
    late = select(
        _owed.site,
        _owed.facility,
        func.count(case((is_work, _owed.duty_key)).distinct()).label("duties"),
        func.max(case((is_work & (_owed.deadline < long_ago), 1), else_=0)).label("long"),
        func.max(case((is_work, 0), else_=1)).label("missed"),
    ).where(_owed.id.in_(overdue), _owed.facility.is_not(None) | is_agreed)
    grouped = late.group_by(_owed.site, _owed.facility).cte("late")
    own = grouped.alias("own")
    shared = grouped.alias("shared")
    duties, long, missed = (
        func.coalesce(own.c[name], 0) + func.coalesce(shared.c[name], 0) for name in ("duties", "long", "missed")
    )
    for_duties = duties * weights.each_overdue
    most = (
        case(dict(weights.conditions), value=_state.condition, else_=0)
        + case(*((_state.last_inspected > day, points) for day, points in weights.seen_after), else_=weights.unseen)
        + case((for_duties > weights.max_overdue, weights.max_overdue), else_=for_duties)
        + case((long > 0, long_points), else_=0)
        + case((missed > 0, weights.cycle_missed), else_=0)
    ).label("most")
    acres = func.coalesce(_state.acres, 0).label("acres")
    columns = [_state.under, most, acres, func.count().over().label("total")]
    query = (
        select(*columns)
        .outerjoin(own, (own.c.site == _state.site) & (own.c.facility == _state.under))
        .outerjoin(shared, (shared.c.site == _state.site) & shared.c.facility.is_(None))
        .where(_state.status == "active", _state.under.in_(select(_record.id).where(text(IS_FACILITY))))
        .where(not_among(_state.under, without))
    )
    by_id = _state.under if db.dialect.name == "sqlite" else _state.under.collate("C")
    return Selection(query, [Part(true(), [most, acres, by_id], [True, True, False])])


def stale(db: Connection, now: datetime) -> set[str]:
    """The facilities that wait for reconcile."""
    is_stale = _record.id.in_(reconcile_queue.behind("under", now)) | ~exists().where(_state.under == _record.id)
    return set(db.execute(select(_record.id).where(text(IS_FACILITY), is_stale)).scalars())
