"""How far the clock has been, and the times that have to follow it when it is put back."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, select, update

from monitor.model.calendar import DAY, INSTANT
from monitor.store import meta, readings, tables
from monitor.store.readings import Stored

NAME = "clock"
_notice, _mail, _owed = tables.notice.c, tables.message.c, tables.obligation.c
_pass = tables.pass_.c
_BY_DATE = _notice.stage.in_(("reminder", "overdue", "still_overdue", "escalated", "expiring", "expired"))
_TRIGGERED = select(_owed.id).where(_owed.kind.in_(("rain", "sensor")))
_STORM_OVERDUE = (_notice.stage == "overdue") & _notice.obligation.in_(_TRIGGERED)


class Timeline(NamedTuple):
    latest: datetime
    """When something was last written."""
    leaps: list[tuple[datetime, datetime]]
    """The last long stretches in which nothing was. Each is an outage, or a jump of the clock."""


def load(db: Connection) -> Timeline | None:
    if not (found := meta.get(db, NAME)):
        return None
    latest, leaps = json.loads(found)
    read = datetime.fromisoformat
    return Timeline(read(latest), [(read(start), read(end)) for start, end in leaps])


def save(db: Connection, timeline: Timeline) -> None:
    meta.put(db, NAME, json.dumps(timeline, default=datetime.isoformat))


def forget_false_alarms(db: Connection, now: datetime) -> None:
    """A storm's deadline is called missed only once, so saying that wrongly must not use it up."""
    in_time = _notice.obligation.in_(select(_owed.id).where(_owed.deadline > now))
    false = (_STORM_OVERDUE, in_time, _notice.state == "sent", _notice.told_at > now + DAY)
    db.execute(update(tables.notice).where(*false).values(told_at=None))


def bring_back_notices(db: Connection, now: datetime, latest_try: datetime) -> None:
    """What was said counts as said just now, in the same order.

    A notice that a date calls for, if it was up to a day early, keeps its time. Or that date would call for it again.
    """
    told, rose = _notice.told_at, tables.releasable.c.rose_at
    moves = ~_BY_DATE | _STORM_OVERDUE | (told > now + DAY)
    times = sorted({at for column in (told, rose) for at in db.execute(select(column).where(column > now)).scalars()})
    earlier = {at: now - (len(times) - place) * INSTANT for place, at in enumerate(times)}
    _move(db, told, earlier.__getitem__, told > now, moves)
    _move(db, rose, earlier.__getitem__, rose > now)
    unsettled = _mail.state.in_(("sending", "retrying"))
    db.execute(update(tables.message).where(unsettled, _mail.next_try > latest_try).values(next_try=latest_try))


def bring_back_stamps(db: Connection, now: datetime, jump: timedelta, since: datetime) -> None:
    """What was stamped after a jump, which came after `since`, gets the time that it really was."""
    for column in (_notice.queued_at, _mail.sent_at, tables.heard.c.at):
        _move(db, column, lambda at: min(max(at - jump, since), now), column > now)
    for column in (_pass.expires_at, _pass.created_at):
        _move(db, column, lambda at: at - jump, _pass.created_at > now, column.is_not(None))
    counts_until = tables.attempt.c.counts_until
    _move(db, counts_until, lambda at: at - jump, counts_until > now + DAY)


def bring_back_readings(db: Connection, source: str, now: datetime, jump: timedelta) -> datetime | None:
    """Those that came with no time, and so were given the clock's. Both stay on record. Returns the first new time."""
    stamped = list(_stamped_after(db, source, now))
    taken = {row.at for row in readings.at_instants(db, source, {row.at - jump for row in stamped})}
    stamped = [row for row in stamped if row.at - jump not in taken]
    readings.set_state(db, stamped, "replaced")
    for row in stamped:
        moved = (source, row.at - jump, 0, row.value, row.state, row.verdict)
        readings.append(db, [moved], row.recorded_at - jump, row.recorded_by)
    return min((row.at - jump for row in stamped), default=None)


def _stamped_after(db: Connection, source: str, now: datetime) -> Iterator[Stored]:
    last = readings.last_stored(db, source)
    for row in readings.between(db, source, now + INSTANT, last) if last else ():
        if (
            row.state == "counts"
            and not row.revision
            and timedelta(0) <= row.at - row.recorded_at < timedelta(seconds=2)
        ):
            yield row


def _move(db: Connection, column: Column[Any], to: Callable[[datetime], datetime], *where: ColumnElement[bool]) -> None:
    keys = list(column.table.primary_key)
    for at, *key in db.execute(select(column, *keys).where(*where)).all():
        row = (name == value for name, value in zip(keys, key, strict=True))
        db.execute(update(column.table).where(*row).values({column: to(at)}))
