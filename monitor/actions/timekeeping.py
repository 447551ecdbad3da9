"""Copes with a clock that goes back. One that goes forward cannot be told from an outage, and needs nothing."""

import logging
from datetime import datetime, timedelta

from monitor.model.calendar import DAY
from monitor.model.records import Party
from monitor.model.sources import Source
from monitor.model.times import CLOCK_DRIFT
from monitor.store import looks, rain, records, timeline
from monitor.store.histories import INSTRUMENTS
from monitor.store.outbox import LEASE
from monitor.store.session import Session
from monitor.store.timeline import Timeline

STEP = timedelta(seconds=10)
"""How often the time is noted, and so the least step back that is noticed."""
_LEAPS_KEPT = 20
log = logging.getLogger(__name__)


class ClockBehind(OSError):
    """Like a full disk, it stops every change until it is mended, and whoever sent one should try again."""


def has_gone_back(session: Session) -> bool:
    known = timeline.load(session.db)
    return bool(known and session.now < known.latest - STEP)


def keep_time(session: Session, last: datetime | None, insist: bool) -> bool:
    """`last` is when this process last did this. Returns whether the clock was followed back."""
    db, rules, now = session
    known = timeline.load(db)
    if not known or now >= known.latest + STEP:
        leap = [(known.latest, now)] if known and now - known.latest > DAY else []
        timeline.save(db, Timeline(now, ((known.leaps if known else []) + leap)[-_LEAPS_KEPT:]))
    elif now < known.latest - STEP:
        if known.latest - now > DAY and not _undone(known, now):
            if insist:
                raise ClockBehind(
                    f"this machine's clock is behind: the database was written on {rules.calendar.words(known.latest)}."
                    " Set the clock, or if it is right, run 'monitor resume --clock'"
                )
        # Otherwise only another machine's clock is ahead, and each would keep undoing the other's work.
        elif not last or now < last:
            return follow_back(session)
    return False


def follow_back(session: Session) -> bool:
    """Takes the clock to be right, and all later times to be false. Returns whether there were any."""
    db, rules, now = session
    if not (known := timeline.load(db)) or now >= known.latest:
        return False
    jump = known.latest + 2 * STEP - now  # The last stamp may be that much later than the last note.
    timeline.forget_false_alarms(db, now)
    timeline.bring_back_notices(db, now, now + LEASE)
    if known.latest - now > DAY:
        timeline.bring_back_stamps(db, now, jump, _undone(known, now) or now - jump)
        for name in records.every(db, Source):
            if since := timeline.bring_back_readings(db, name, now, jump):
                rain.note_change(db, [name], since)
    timeline.save(db, Timeline(now, [leap for leap in known.leaps if leap[1] <= now]))
    looks.mark(db, "under", (name for kind in INSTRUMENTS for name in records.every(db, kind)))
    looks.mark(db, "party", records.every(db, Party))
    log.warning("The clock has gone back from %s, so all is worked out again", rules.calendar.words(known.latest))
    return True


def _undone(known: Timeline, now: datetime) -> datetime | None:
    """The start of the leap that going back to `now` undoes. With none, it is `now` that is in doubt."""
    for start, end in known.leaps:
        if start - CLOCK_DRIFT <= now < end or abs((known.latest - now) - (end - start)) < CLOCK_DRIFT:
            return min(start, now)
    return None
