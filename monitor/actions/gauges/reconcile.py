"""From new readings to rain, gaps, triggers and spells past a limit, worked out once for each source and rule."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from monitor.actions.mail.directory import directory
from monitor.actions.obligations.sweep import NextRuns, Sweep
from monitor.model.calendar import DAY, INSTANT
from monitor.model.gauges.levels import Limit
from monitor.model.gauges.rain import Gap, Point, RainRule, Trigger
from monitor.model.gauges.sources import Source
from monitor.model.mail.notices import Notice
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.notify import stages
from monitor.schedules import rainfall, sensors, storms
from monitor.store.gauges import levels, rain, readings, triggers
from monitor.store.mail import notices
from monitor.store.records import records
from monitor.store.session import Session


def reconcile_sources(sweep: Sweep, source_ids: list[str]) -> NextRuns:
    session = sweep.session
    db = session.db
    instrument_ids = sweep.queued["under"]
    sources = records.named(db, Source, source_ids)
    changes = rain.take_changes(db, source_ids)
    limits = levels.limits_on(db, source_ids)
    rain_changed: dict[str, datetime] = {}
    silent_at: dict[str, datetime | None] = {}
    for source_id, source in sources.items():
        if source_id not in changes and not source.silent_after:
            continue
        settled = _last_settled(session, source, changes.get(source_id, FAR_AHEAD))
        points = readings.since(db, source_id, settled)
        silent_at[source_id] = source.silent_at(points[-1].at if points else None)
        since = _derive(session, source, points, settled, silent_at[source_id])
        if since:
            rain_changed[source_id] = since
        if changes.get(source_id) == LONG_AGO:  # The rules may have changed, even if the rain has not.
            rain_changed[source_id] = LONG_AGO
        for limit in limits:
            if limit.sensor == source_id and source_id in changes and find_excursions(session, limit, points, settled):
                instrument_ids.update(levels.watchers(db, limit))
    for rule in triggers.rules_on(db, rain_changed):
        if find_triggers(session, rule, min(rain_changed.get(source_id, FAR_AHEAD) for source_id in rule.gauges)):
            instrument_ids.update(triggers.watchers(db, rule))
    instrument_ids.update(levels.waiting_on_rain(db, rain_changed))
    silent = {source_id for source_id, at in silent_at.items() if at and at <= session.now}
    _tell_staff(session, source_ids, silent, {source_id for source_id, source in sources.items() if source.retired})
    return dict.fromkeys(source_ids) | {source_id: at for source_id, at in silent_at.items() if at and at > session.now}


def _last_settled(session: Session, source: Source, change: datetime) -> datetime:
    """A daily total's backlog is judged as a whole, so no reading within one is settled."""
    settled = readings.last_settled(session.db, source.id, change)
    near = rainfall.TOGETHER - INSTANT
    while source.kind == "daily_total" and readings.since(session.db, source.id, settled - near, settled + near)[1:]:
        settled = readings.last_settled(session.db, source.id, settled - near)
    return settled


def _derive(
    session: Session, source: Source, points: Sequence[Point], settled: datetime, silent_at: datetime | None
) -> datetime | None:
    """Brings its rain and gaps after `settled` up to date. Returns the earliest time at which they changed."""
    db, rules, now = session
    wet = []
    gaps = []
    changed = []
    if source.measures == "rain":
        wet = list(rainfall.rain_of(points, source, rules.pack.rain, rules.calendar.zone, settled == LONG_AGO))
        changed = [row.at for row in set(wet) ^ set(rain.since(db, source.id, settled + INSTANT))]
        if changed:
            rain.replace_since(db, source.id, settled + INSTANT, wet)
    if source.silent_after:
        passed_over = {row.at for row in wet if row.fault not in (None, "reset") and source.kind != "increment"}
        gaps = list(rainfall.gaps_of(points, source.silent_after.length, passed_over))
        if silent_at and silent_at <= now:
            gaps.append(Gap(points[-1].at, FAR_AHEAD))
    if source.silent_after or settled == LONG_AGO:
        moved = set(gaps) ^ set(rain.gaps_after(db, source.id, settled))
        if moved:
            rain.replace_gaps(db, source.id, settled, gaps)
            changed += [gap.start for gap in moved]
    return min(changed, default=None)


def find_triggers(session: Session, rule: RainRule, since: datetime = LONG_AGO) -> bool:
    """Returns whether obligations could be affected. Nothing before a long enough dry spell can be."""
    db, rules, _ = session
    start = rain.end_of_dry_spell(db, rule.gauges, since, max(rule.window, rules.dry_gap))
    known = triggers.of_rule(db, rule, start)
    found = list(storms.triggers_of(rain.at_site(db, rule.gauges, start), rule, rules.dry_gap))
    updated = storms.keep_keys(known, found, rules.calendar.zone, triggers.keys(db, rule) if found else set())
    triggers.save(db, rule, list(set(updated) - set(known)))
    return _crossings(updated) != _crossings(known)


def _crossings(found: Iterable[Trigger]) -> set[tuple[object, ...]]:
    return {(t.key, t.at, t.counted_from, t.depth, t.used_backup) for t in found if not t.withdrawn}


def find_excursions(session: Session, limit: Limit, points: Sequence[Point], since: datetime = LONG_AGO) -> bool:
    """`points` are all from `since` on. Returns whether obligations could be affected."""
    stored = levels.excursions(session.db, limit)
    known = [old for old in stored if old.end >= since]
    found = list(sensors.excursions_of(points, limit))
    if known and known[0].start < since:  # It was under way before the first of these readings.
        found[0] = found[0]._replace(start=known[0].start)
    found = sensors.keyed(known, found, session.rules.calendar.zone, {old.key for old in stored})
    if found != known:
        levels.replace_since(session.db, limit, since, found)
    return bool(found or known)


def _tell_staff(session: Session, source_ids: list[str], silent: set[str], retired: set[str]) -> None:
    db, rules, now = session
    spikes = rain.spikes(db, source_ids)
    waiting = readings.waiting(db)
    told = notices.told(db, "source", source_ids)
    due: dict[str, list[Notice]] = {source_id: [] for source_id in source_ids}
    if spikes or waiting or told or silent:
        people = directory(session)
        for source_id in due.keys() - retired:
            spell = storms.last_spell(spikes[source_id], rules.pack.rain)
            since = min((row.recorded_at for row in waiting if row.source == source_id), default=None)
            since = LONG_AGO if since and since > now + DAY else since  # Stamped by a clock that was far ahead.
            due[source_id] = stages.for_source(
                source_id in silent, spell[0].at if spell else None, since, told[source_id], people
            )
    notices.queue(db, "source", due, now)
