"""Works out a source's readings some thousands at a time, as if they were arriving in order."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from monitor.actions.gauges.derive import derive, last_settled
from monitor.actions.obligations.sweep import Sweep
from monitor.model.calendar import INSTANT
from monitor.model.gauges.levels import Limit
from monitor.model.gauges.rain import Point
from monitor.model.gauges.sources import Source
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.schedules import sensors
from monitor.store.gauges import levels, rain, readings, unusable
from monitor.store.gauges.rain import Change
from monitor.store.session import Session

WINDOW = 8000
_DRY_FOR_EACH = 20
"""The database passes over so many dry readings in the time that one wet one takes."""


class Worked(NamedTuple):
    settled: datetime
    """Nothing up to here was worked out again."""
    changed: datetime | None
    """The earliest time at which its rain or gaps may have changed."""
    last: datetime | None
    """Of its readings."""


def work_out(sweep: Sweep, source: Source, change: Change | None, limits: Collection[Limit]) -> Worked | None:
    """None if the slice is to end first. What is left is then noted, and no trigger may be looked for yet."""
    session = sweep.session
    since, began = change or Change(FAR_AHEAD)
    while True:
        settled = last_settled(session, source, since)
        points, until = _only_wet(session, source, settled, since) if began and not limits else ([], None)
        if not until:
            points, until = _window(session, source, settled, since, limits)
        changed = derive(session, source, points, settled, until)
        for limit in limits if change else ():
            if find_excursions(session, limit, points, settled, until):
                sweep.queued["under"].update(levels.watchers(session.db, limit))
        if until == FAR_AHEAD and not began:
            # Where all is asked for, the rules may have changed even if the rain has not.
            return Worked(settled, LONG_AGO if since == LONG_AGO else changed, points[-1].at if points else None)
        began = min(began or settled, settled)
        if until == FAR_AHEAD:
            return Worked(began, began, points[-1].at if points else None)
        since = until + INSTANT
        if sweep.resume_at:
            rain.note_left(session.db, source.id, Change(since, began))
            return None


def find_excursions(
    session: Session, limit: Limit, points: Sequence[Point], since: datetime = LONG_AGO, until: datetime = FAR_AHEAD
) -> bool:
    """`points` are those from `since` up to `until`. Returns whether obligations could be affected."""
    stored = levels.excursions(session.db, limit)
    known = [old for old in stored if old.end >= since and old.start <= until]
    found = list(sensors.excursions_of(unusable.left_out(session.db, limit.sensor, points), limit))
    if known and known[0].start < since:  # It was under way before the first of these readings.
        found[0] = found[0]._replace(start=known[0].start)
    found = sensors.keyed(known, found, session.rules.calendar.zone, {old.key for old in stored})
    if found != known:
        levels.replace_since(session.db, limit, since, found, until)
    return bool(found or known)


def _window(
    session: Session, source: Source, settled: datetime, since: datetime, limits: Collection[Limit]
) -> tuple[list[Point], datetime]:
    """The next readings, and the time of their last if there may be more."""
    points: list[Point] = []
    while True:
        more = readings.some_since(session.db, source.id, points[-1].at + INSTANT if points else settled, WINDOW)
        points += more
        if len(more) < WINDOW:
            return points, FAR_AHEAD
        # Half must be new, or a long run of faults would be read again and again.
        if points[len(points) // 2].at >= since and not any(_cuts_a_spell(session, one, points[-1]) for one in limits):
            return points, points[-1].at


def _cuts_a_spell(session: Session, limit: Limit, point: Point) -> bool:
    """Whether a spell past the limit could lose its key, and so its obligations, if a window ended here."""
    later = [old for old in levels.excursions(session.db, limit) if old.end > point.at]
    return bool(later) and (limit.is_past(point.value) or later[0].start <= point.at)


def _only_wet(
    session: Session, source: Source, settled: datetime, since: datetime
) -> tuple[list[Point], datetime | None]:
    """As `_window`, where dry readings do not matter. The time is None where they do."""
    db, rules, _ = session
    if source.kind != "increment" or source.silent_after or source.range or settled == LONG_AGO:
        return [], None
    end = readings.time_after(db, source.id, WINDOW * _DRY_FOR_EACH, since)
    wet = readings.some_wet(db, source.id, settled, end or FAR_AHEAD, WINDOW)
    end = wet[-1].at if len(wet) == WINDOW else end
    last = readings.last_before(db, source.id, end + INSTANT if end else FAR_AHEAD)
    heavy = [point.at for point in wet if point.value > rules.pack.rain.believed_at_once.nanometres]
    if not last or last < since or len(heavy) * _DRY_FOR_EACH * 2 > WINDOW:
        return [], None
    # Whether heavy rain is believed depends on the time since the reading before.
    dry = [settled, last, *(readings.last_before(db, source.id, at) for at in heavy if at > settled)]
    points = {at: Point(at, 0) for at in dry if at} | {point.at: point for point in wet}
    return [points[at] for at in sorted(points)], last if end else FAR_AHEAD
