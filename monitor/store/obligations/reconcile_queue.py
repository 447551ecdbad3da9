"""The reconcile queue: the next time at which each subject has to be brought up to date."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, func, select, text

from monitor.model.mail.notices import Topic
from monitor.model.times import LONG_AGO
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, run_for, upsert

_c = tables.reconcile_queue.c
_DUE = select(_c.topic, _c.subject).where(_c.at <= bindparam("now"))
_NEXT = select(func.min(_c.at))
_CLEAR = delete(tables.reconcile_queue).where(_c.topic == bindparam("topic"), _c.subject.in_(NAMES))


def mark(db: Connection, topic: Topic, subjects: Iterable[str]) -> None:
    """Ask for a reconcile at once, whichever way the clock may have jumped."""
    plan(db, topic, dict.fromkeys(subjects, LONG_AGO))


def plan(db: Connection, topic: Topic, times: Mapping[str, datetime | None], error: str | None = None) -> None:
    rows = [{"topic": topic, "subject": subject, "at": at, "error": error} for subject, at in times.items() if at]
    upsert(db, tables.reconcile_queue, rows)
    run_for(db, _CLEAR, [subject for subject, at in times.items() if not at], topic=topic)


def due(db: Connection, now: datetime) -> list[AnyRow]:
    return list(db.execute(_DUE, {"now": now}))


def due_since(db: Connection, now: datetime) -> dict[tuple[str, str], datetime]:
    return {(topic, subject): at for topic, subject, at in db.execute(_DUE.add_columns(_c.at), {"now": now})}


def next_time(db: Connection) -> datetime | None:
    return db.execute(_NEXT).scalar()


def failing(db: Connection) -> list[AnyRow]:
    return list(
        db.execute(select(tables.reconcile_queue).where(text("error IS NOT NULL")).order_by(_c.topic, _c.subject))
    )
