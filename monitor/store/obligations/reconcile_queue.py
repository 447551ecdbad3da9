"""The reconcile queue: the next time at which each subject has to be brought up to date.

On PostgreSQL a subject's row is also its lock. A mark waits for whoever is at work on it, so none is lost.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from typing import get_args

from sqlalchemy import (
    CompoundSelect,
    Connection,
    Insert,
    Select,
    bindparam,
    delete,
    func,
    literal,
    select,
    text,
    true,
    union,
)
from sqlalchemy.dialects import postgresql, sqlite

from monitor.model.calendar import DAY
from monitor.model.mail.notices import Topic
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, of_transaction, rows_for, run_for, upsert
from monitor.store.rehearsal import is_rehearsal
from monitor.store.tables.columns import as_count

LATER = LONG_AGO - DAY
"""The time of bulk work, which is due but makes way for all else. An urgent mark has `LONG_AGO`."""

_c = tables.reconcile_queue.c
_DUE = select(_c.topic, _c.subject).where(_c.at <= bindparam("now"))
_NEXT = select(func.min(_c.at)).where(_c.at < FAR_AHEAD)
_CLEAR = delete(tables.reconcile_queue).where(_c.topic == bindparam("topic"), _c.subject.in_(NAMES))
_SPANS = {True: _c.at.between(LONG_AGO, bindparam("now")), False: _c.at == LATER}
# Only one index gives this order. For `min` or EXISTS, PostgreSQL may expect an early match and read every row.
_FIRST = "FROM look WHERE (topic, at) >= (column1, {}) ORDER BY topic, at LIMIT 1"
_KINDS_DUE = text(f"""SELECT column1,
    (SELECT topic = column1 AND at <= :now {_FIRST.format(as_count(LONG_AGO))}),
    (SELECT topic = column1 AND at = {as_count(LATER)} {_FIRST.format(as_count(LATER))})
    FROM (VALUES {", ".join(f"('{topic}')" for topic in get_args(Topic))}) AS topics""")
_OF_TOPIC = select(_c.subject).where(_c.topic == bindparam("topic"))
_CLAIM = {
    is_urgent: _OF_TOPIC.where(span)
    .order_by(_c.at, _c.subject)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)
    for is_urgent, span in _SPANS.items()
}
_CLAIM_IN_TURN = _CLAIM[True].order_by(None).order_by(_c.subject <= bindparam("after"), _c.subject)
_AMONG = select(_c.subject, _c.at, _c.error).where(_c.topic == bindparam("topic"), _c.subject.in_(NAMES))
_AMONG_FREE = _AMONG.with_for_update(skip_locked=True)
# An update whose condition fails still locks the row.
_HOLD = text("""
    INSERT INTO look (topic, subject, at) SELECT :topic, unnest(CAST(:subjects AS text[])), :never
    ON CONFLICT (topic, subject) DO UPDATE SET at = look.at WHERE false""").bindparams(
    bindparam("never", FAR_AHEAD, _c.at.type)
)


def mark(db: Connection, topic: Topic, subjects: Iterable[str]) -> None:
    """Ask for a reconcile at once, whichever way the clock may have jumped."""
    times = dict.fromkeys(subjects, LONG_AGO)
    plan(db, topic, times)
    marked(db)[topic].update(times)


def mark_for_later(db: Connection, topic: Topic, subjects: Iterable[str]) -> None:
    """For bulk work. One that is marked as urgent stays so."""
    rows = [{"topic": topic, "subject": subject, "at": LATER, "error": None} for subject in sorted(set(subjects))]
    if rows:
        db.execute(_for_later(db.dialect.name), rows)


def mark_found_for_later(db: Connection, topic: Topic, subjects: Select[str]) -> None:
    """For more than should pass through Python."""
    found = subjects.subquery()
    rows = select(literal(topic), *found.c, literal(LATER, _c.at.type)).where(true()).order_by(*found.c)
    db.execute(_for_later(db.dialect.name).from_select(["topic", "subject", "at"], rows))


def behind(topic: Topic, now: datetime) -> CompoundSelect[str]:
    """A query for the subjects whose ready answers may be out of date."""
    subjects = select(_c.subject).where(_c.topic == topic)
    return union(subjects.where(_c.at <= now), subjects.where(_c.error.is_not(None)))


def marked(db: Connection) -> dict[Topic, set[str]]:
    """As urgent, by this transaction."""
    found: dict[Topic, set[str]] = of_transaction(db).setdefault("marked", defaultdict(set))
    return found


def plan(db: Connection, topic: Topic, times: Mapping[str, datetime | None], error: str | None = None) -> None:
    subjects = sorted(times)  # So that two who lock the same rows do not wait for each other.
    rows = [{"topic": topic, "subject": one, "at": times[one], "error": error} for one in subjects if times[one]]
    upsert(db, tables.reconcile_queue, rows)
    run_for(db, _CLEAR, [subject for subject in subjects if not times[subject]], topic=topic)


def hold(db: Connection, topic: Topic, subjects: Iterable[str]) -> None:
    """Locks them until the transaction ends, and makes none due."""
    in_order = sorted(set(subjects))
    if in_order and db.dialect.name != "sqlite" and not is_rehearsal(db):
        db.execute(_HOLD, {"topic": topic, "subjects": in_order})


def claim(db: Connection, topic: Topic, is_urgent: bool, now: datetime, most: int, after: str = "") -> list[str]:
    """Locks some that are due, and passes over those that another process has.

    Sources go round from `after`. A flood of readings marks the first ones again before the last are reached.
    """
    values = {"topic": topic, "now": now}
    if topic == "source" and is_urgent:
        return list(db.execute(_CLAIM_IN_TURN, values | {"most": most, "after": after}).scalars())
    if topic != "storm" or db.dialect.name == "sqlite":
        return list(db.execute(_CLAIM[is_urgent], values | {"most": most}).scalars())
    # An agreement is locked by its "under" row, whatever the work.
    taken: set[str] = set()
    while True:
        found = set(db.execute(_CLAIM[is_urgent], values | {"most": most + len(taken)}).scalars()) - taken
        there = {row.subject for row in rows_for(db, _AMONG, found, topic="under")}
        there -= {row.subject for row in rows_for(db, _AMONG_FREE, found, topic="under")}
        if found - there or not found:
            return sorted(found - there)
        taken |= there


def kinds_due(db: Connection, now: datetime) -> set[tuple[Topic, bool]]:
    """The topics that have work, each with whether that is urgent."""
    rows = db.execute(_KINDS_DUE, {"now": as_count(now)}).all()
    urgent = {(topic, True) for topic, has_urgent, _ in rows if has_urgent}
    return urgent | {(topic, False) for topic, _, has_bulk in rows if has_bulk}


def due_among(db: Connection, topic: Topic, subjects: Iterable[str], now: datetime) -> dict[str, datetime]:
    return {row.subject: row.at for row in rows_for(db, _AMONG, subjects, topic=topic) if row.at <= now}


def unsettled(db: Connection, topic: Topic, subjects: Iterable[str], now: datetime) -> set[str]:
    """Those that are due, or were set aside."""
    rows = rows_for(db, _AMONG, subjects, topic=topic)
    return {row.subject for row in rows if row.at <= now or row.error}


def due(db: Connection, now: datetime) -> list[AnyRow]:
    return list(db.execute(_DUE, {"now": now}))


def count_urgent(db: Connection) -> int:
    return db.execute(select(func.count()).where(_c.at == LONG_AGO)).scalar_one()


def some_due(db: Connection, now: datetime, most: int) -> list[AnyRow]:
    return list(db.execute(_DUE.add_columns(_c.at).limit(most), {"now": now}))


def count_for_later(db: Connection) -> int:
    return db.execute(select(func.count()).where(_c.at == LATER)).scalar_one()


def due_since(db: Connection, now: datetime) -> dict[tuple[str, str], datetime]:
    return {(topic, subject): at for topic, subject, at in db.execute(_DUE.add_columns(_c.at), {"now": now})}


def next_time(db: Connection) -> datetime | None:
    return db.execute(_NEXT).scalar()


def failing(db: Connection) -> list[AnyRow]:
    return list(
        db.execute(select(tables.reconcile_queue).where(text("error IS NOT NULL")).order_by(_c.topic, _c.subject))
    )


@cache
def _for_later(dialect: str) -> Insert:
    statement = (sqlite if dialect == "sqlite" else postgresql).insert(tables.reconcile_queue)
    later: Insert = statement.on_conflict_do_update(
        index_elements=[_c.topic, _c.subject], set_={"at": statement.excluded.at}, where=_c.at != LONG_AGO
    )
    return later
