"""Copes with a clock that goes back. One that goes forward cannot be told from an outage, and needs nothing."""

import logging
from datetime import datetime, timedelta

from monitor.actions.gauges.intake import queue_sources
from monitor.actions.obligations.rebuild import queue_notices, queue_obligations
from monitor.model.calendar import DAY, Calendar
from monitor.model.errors import BadInput
from monitor.model.gauges.sources import Source
from monitor.model.times import CLOCK_DRIFT, FAR_AHEAD
from monitor.store.access import audit
from monitor.store.gauges import readings
from monitor.store.mail.outbox import LEASE
from monitor.store.operations import clock_rollback
from monitor.store.records import records
from monitor.store.session import Session

STEP = timedelta(seconds=10)
"""How often the time is noted, and so the least step back that is noticed."""
log = logging.getLogger(__name__)


class ClockBehind(OSError):
    """Like a full disk, it stops every change until it is mended, and whoever sent one should try again."""


def has_gone_back(session: Session) -> bool:
    latest = clock_rollback.latest(session.db)
    return bool(latest and session.now < latest - STEP)


def check_made_earlier(made: datetime, calendar: Calendar, now: datetime) -> None:
    """Of a backup or an export. Or else what opened meanwhile would be withdrawn."""
    if made > now + CLOCK_DRIFT:
        raise BadInput(f"was made on {calendar.words(made)}, but this machine's clock says {calendar.words(now)}")


def keep_time(session: Session, last: datetime | None, insist: bool) -> None:
    """`last` is when this process last did this. Past a day, only a person can say which time is the wrong one."""
    db, rules, now = session
    latest = clock_rollback.latest(db)
    if not latest or now >= latest + STEP:
        clock_rollback.note(db, now)
    elif latest - now > DAY:
        if insist:
            raise ClockBehind(
                f"this machine's clock is behind: the database was written on {rules.calendar.words(latest)}."
                " Set the clock, or if it is right, run 'monitor resume --clock'"
            )
    # Otherwise only another machine's clock is ahead, and each would keep undoing the other's work.
    elif now < (min(last, latest - STEP) if last else latest - CLOCK_DRIFT):
        _follow_back(session, latest)


def trust_clock(session: Session, by: str) -> int | None:
    """Returns how many readings it struck for being dated ahead, or None if the clock is not behind."""
    db, rules, now = session
    latest = clock_rollback.latest(db)
    if not latest or latest - now <= DAY:
        return None
    _follow_back(session, latest)
    clock_rollback.bring_back_stamps(db, now)
    # Nobody knows by how much the clock was out when it stamped them, so they cannot be given their true times.
    ahead = now + CLOCK_DRIFT
    struck = 0
    for source_id in records.ids(db, Source):
        count = readings.set_verdict(db, source_id, ahead, FAR_AHEAD, "struck")
        if count:
            audit.add(session, by, "struck readings of", "source", source_id, f"{count}, dated ahead of the clock")
            queue_sources(session, {source_id: ahead})
            struck += count
    audit.add(session, by, "accepted", "clock", detail=f"back from {rules.calendar.words(latest)}")
    return struck


def _follow_back(session: Session, latest: datetime) -> None:
    """Takes the clock to be right, and all later times to be false."""
    db, rules, now = session
    clock_rollback.forget_false_alarms(db, now)
    clock_rollback.bring_back_notices(db, now, now + LEASE)
    clock_rollback.note(db, now)
    queue_obligations(db)
    queue_notices(db)
    log.warning("The clock has gone back from %s, so all is worked out again", rules.calendar.words(latest))
