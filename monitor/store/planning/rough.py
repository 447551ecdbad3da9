"""Just enough of every facility to put them in order, without reading their records."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, case, func, select, text

from monitor.store import tables
from monitor.store.database import AnyRow
from monitor.store.obligations import reconcile_queue
from monitor.store.tables.records import IS_FACILITY

_record = tables.record.c
_state = tables.facility_state.c
_owed = tables.obligation.c


def active(db: Connection) -> Sequence[AnyRow]:
    """The id, site, type, acres, last inspection and condition of each, as at its last reconcile."""
    columns = _state.under, _state.site, _state.type, _state.acres, _state.last_inspected, _state.condition
    is_listed = _state.under.in_(select(_record.id).where(text(IS_FACILITY)))
    return db.execute(select(*columns).where(_state.status == "active", is_listed)).all()


def stale(db: Connection, now: datetime) -> set[str]:
    """The facilities that wait for reconcile."""
    is_stale = _record.id.in_(reconcile_queue.behind("under", now)) | _record.id.not_in(select(_state.under))
    return set(db.execute(select(_record.id).where(text(IS_FACILITY), is_stale)).scalars())


def overdue(db: Connection, now: datetime) -> Sequence[AnyRow]:
    """By site, facility and instrument: how many duties, their first deadline, and whether a program is behind."""
    is_work = _owed.kind != "program"
    place = _owed.site, _owed.facility, _owed.under
    query = select(
        *place,
        func.count(case((is_work, _owed.duty)).distinct()),
        func.min(case((is_work, _owed.deadline))),
        func.count(case((~is_work, 1))),
    )
    late = select(_owed.id).where(_owed.outcome.is_(None), _owed.deadline < now)
    return db.execute(query.where(_owed.id.in_(late)).group_by(*place)).all()
