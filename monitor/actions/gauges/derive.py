"""Works out one source's rain, faults and gaps again, from the last reading that a change cannot affect."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime

from monitor.actions.gauges.inherited import added_at, upgraded_at
from monitor.model.calendar import INSTANT
from monitor.model.depth import Depth
from monitor.model.gauges.rain import Gap, Point, Rain
from monitor.model.gauges.sources import Source
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.schedules import rainfall, sensors
from monitor.store.gauges import rain, readings, strikes, stuck
from monitor.store.records import records
from monitor.store.session import Session


def last_settled(session: Session, source: Source, change: datetime) -> datetime:
    db = session.db
    is_daily = source.kind == "daily_total"
    if is_daily:  # The change may show that a drop just before it was a blink.
        change -= session.rules.pack.rain.blink_within.length
    settled = readings.last_settled(db, source.id, change)
    if source.range:  # The reading before the change may be unusable, and then an earlier one was judged by the next.
        settled = readings.last_settled(db, source.id, settled + INSTANT)
    near = rainfall.TOGETHER - INSTANT
    # A daily total's backlog is judged as a whole, so no reading within one is settled.
    while is_daily and readings.since(db, source.id, settled - near, settled + near)[1:]:
        settled = readings.last_settled(db, source.id, settled - near)
    # Only a stuck gauge has sound readings within a gap, and a gap is worked out whole.
    for gap in rain.gaps_after(db, source.id, settled)[:1]:
        if gap.start < settled:
            return last_settled(session, source, gap.start)
    return settled


def first_silent_at(session: Session, source: Source) -> datetime | None:
    """When its backup stands in, if it has not reported by then."""
    return (
        source.silent_at(_awaited_since(session, source)) if source.measures == "rain" and source.silent_after else None
    )


def derive(
    session: Session, source: Source, points: Sequence[Point], settled: datetime, until: datetime = FAR_AHEAD
) -> datetime | None:
    """`points` are those from `settled` up to `until`. Returns the earliest time at which its rain or gaps changed."""
    db = session.db
    rows = _unusable(session, source, points)
    if source.measures == "rain":
        unusable = {row.at for row in rows}
        rows += _rain(session, source, [p for p in points if p.at not in unusable] if unusable else points, settled)
    changed = [row.at for row in set(rows) ^ set(rain.since(db, source.id, settled + INSTANT, until))]
    if changed:
        rain.replace_since(db, source.id, settled + INSTANT, rows, until)
    words = stuck.stand_ins(db, source.id, settled)
    stood_in = [Gap(word.start, word.end + INSTANT) for word in words if word.counts]
    known = [gap for gap in rain.gaps_after(db, source.id, settled) if gap.start < until]
    found = [gap for gap in (*_silences(session, source, points, rows, settled), *stood_in) if gap.start < until]
    # What lies beyond stays a gap until it is looked at, or its backup's storms could be withdrawn meanwhile.
    gaps = rainfall.joined([*found, *(Gap(until, gap.end) for gap in known if gap.end > until)])
    moved = set(gaps) ^ set(known)
    if moved:
        rain.replace_gaps(db, source.id, settled, gaps, until)
    return min([*changed, *(gap.start for gap in moved)], default=None)


def _rain(session: Session, source: Source, points: Sequence[Point], settled: datetime) -> list[Rain]:
    db, rules, _ = session
    last_wet = LONG_AGO
    if source.kind == "daily_total" and settled > LONG_AGO:
        lately = rain.since(db, source.id, settled - rules.pack.rain.blink_after_dry.length)
        rises = (row.at for row in lately if row.at <= settled and row.fault in (None, "struck"))
        last_wet = max(rises, default=LONG_AGO)
    wet = list(rainfall.rain_of(points, source, rules.pack.rain, rules.calendar.zone, settled == LONG_AGO, last_wet))
    struck = strikes.covered(db, source.id, [row.at for row in wet if row.depth > 0])
    return [row._replace(fault="struck") if row.at in struck else row for row in wet] if struck else wet


def _unusable(session: Session, source: Source, points: Sequence[Point]) -> list[Rain]:
    if not points or (source.measures == "rain" and not source.range):
        return []
    heights = _heights(session, source, points)
    faults = ((point, sensors.fault_of(point, source, heights.get(point.at, source.height))) for point in points)
    return [Rain(point.at, point.value, fault) for point, fault in faults if fault]


def _heights(session: Session, source: Source, points: Sequence[Point]) -> dict[datetime, Depth | None]:
    """If it has had several: the one from which each reading's level was worked out when it came."""
    versions = records.versions(session.db, [Source], [source.id])[source.id]
    if all(version.record.height == source.height for version in versions):
        return {}
    changes = [version.recorded_at for version in versions[1:]]
    stored = readings.between(session.db, source.id, points[0].at, points[-1].at)
    counting = (row for row in stored if row.state == "counts")
    return {row.at: versions[bisect_right(changes, row.recorded_at)].record.height for row in counting}


def _silences(
    session: Session, source: Source, points: Sequence[Point], rows: Sequence[Rain], settled: datetime
) -> list[Gap]:
    if not source.silent_after:
        return []
    catches_up = source.kind in ("counter", "daily_total")
    passed_over = {row.at for row in rows if catches_up and row.fault not in (None, "reset", "struck")}
    gaps = list(rainfall.gaps_of(points, source.silent_after.length, passed_over))
    silent_at = source.silent_at(points[-1].at if points else None)
    if silent_at and silent_at <= session.now:
        gaps.append(Gap(points[-1].at, FAR_AHEAD))
    if source.measures == "rain" and settled == LONG_AGO:
        # The wait for its first reading is a gap too, and stays one after that reading has come.
        added = _awaited_since(session, source)
        if points and points[0].at - added > source.silent_after.length:
            gaps.insert(0, Gap(added, points[0].at))
        elif not points and session.now - added >= source.silent_after.length:
            gaps.append(Gap(added, FAR_AHEAD))
    return gaps


def _awaited_since(session: Session, source: Source) -> datetime:
    """An upgrade must not make a backup's old storms into overdue work."""
    return upgraded_at(session, source.id) or added_at(session, source.id)
