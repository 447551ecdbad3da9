"""Counts that say whether the service is keeping up. Each is one query, so they can be asked for often."""

from datetime import datetime

from sqlalchemy import Connection, func, select

from monitor.store import meta, tables
from monitor.store.session import Session

_owed = tables.obligation.c
_notice = tables.notice.c
_LAST_RAN = "scheduler last ran"


def note_ran(session: Session) -> None:
    meta.put(session.db, _LAST_RAN, session.now.isoformat())


def last_ran(db: Connection) -> datetime | None:
    """In any process, to within a minute."""
    found = meta.get(db, _LAST_RAN)
    return datetime.fromisoformat(found) if found else None


def unclosed(session: Session) -> dict[str, int]:
    overdue = func.count().filter(_owed.deadline < session.now)
    every, late = session.db.execute(select(func.count(), overdue).where(_owed.outcome.is_(None))).one()
    return {"open": every - late, "overdue": late}


def notices(db: Connection) -> dict[str, int]:
    counted = db.execute(select(_notice.state, func.count()).group_by(_notice.state))
    return dict.fromkeys(("waiting", "sent", "failed", "dropped"), 0) | dict(counted.all())


def waiting_since(db: Connection) -> datetime | None:
    return db.execute(select(func.min(_notice.queued_at)).where(_notice.state == "waiting")).scalar()
