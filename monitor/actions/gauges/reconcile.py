"""From new readings to rain, gaps, triggers and spells past a limit, worked out once for each source and rule."""

from collections.abc import Mapping
from datetime import datetime

from monitor.actions.gauges import stuck
from monitor.actions.gauges.derive import first_silent_at
from monitor.actions.gauges.files.aftermath import tidy_up
from monitor.actions.gauges.radar.triggers import follow_gauges, queue_watchers
from monitor.actions.gauges.windows import work_out
from monitor.actions.mail.directory import directory
from monitor.actions.obligations.sweep import NextRuns, Sweep
from monitor.model.calendar import DAY
from monitor.model.gauges.rain import RainRule
from monitor.model.gauges.sources import Source
from monitor.model.mail.notices import Notice
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.notify import stages
from monitor.reports.gauges import doubts
from monitor.schedules import storms
from monitor.store.gauges import levels, rain, readings, triggers
from monitor.store.gauges.stuck import missed
from monitor.store.mail import notices
from monitor.store.obligations import reconcile_queue
from monitor.store.records import records
from monitor.store.session import Session


def reconcile_sources(sweep: Sweep, source_ids: list[str]) -> NextRuns:
    session = sweep.session
    db = session.db
    instrument_ids = sweep.queued["under"]
    sources = records.named(db, Source, source_ids)
    changes = rain.take_work(db, source_ids)
    limits = levels.limits_on(db, source_ids)
    rain_changed: dict[str, datetime] = {}
    silent_at: dict[str, datetime | None] = {}
    wakes: list[tuple[str, datetime | None]] = list(tidy_up(sweep, source_ids, changes))
    unfinished = set()
    for source_id, source in sources.items():
        if source_id not in changes and not source.silent_after:
            continue
        worked = work_out(sweep, source, changes.get(source_id), [one for one in limits if one.sensor == source_id])
        if not worked:
            unfinished.add(source_id)
            continue
        silent_at[source_id] = source.silent_at(worked.last)
        if not worked.last:
            wakes.append((source_id, first_silent_at(session, source)))
        if source_id in changes and source.measures == "rain":
            stuck.follow_readings(session, source, worked.settled)
        if worked.changed:
            rain_changed[source_id] = worked.changed
    moved = {
        rule: find_triggers(session, rule, min(rain_changed.get(source_id, FAR_AHEAD) for source_id in rule.gauges))
        for rule in triggers.rules_on(db, rain_changed)
    }
    queue_watchers(sweep, moved | follow_gauges(session, rain_changed))
    instrument_ids.update(levels.waiting_on_rain(db, rain_changed))
    silent = {source_id for source_id, at in silent_at.items() if at and at <= session.now}
    compared = stuck.follow_backups(
        session, rain_changed, {one for one in rain_changed if rain_changed[one] == LONG_AGO}
    )
    _tell_staff(session, [one for one in source_ids if one not in unfinished], silent, sources)
    wakes += silent_at.items()
    margin = session.rules.pack.rain.stuck_margin.length
    wakes += [(one.source, one.end + margin) for found in missed(db, source_ids).values() for one in found]
    ahead = sorted(((at, source_id) for source_id, at in wakes if at and at > session.now), reverse=True)
    next_runs = dict.fromkeys(source_ids) | {source_id: at for at, source_id in ahead}
    unfinished |= {source_id for source_id, at in wakes if sweep.resume_at and at == sweep.resume_at}
    next_runs |= dict.fromkeys(unfinished, sweep.resume_at)
    others = sorted(compared - set(source_ids))
    reconcile_queue.hold(db, "source", others)
    return next_runs | dict(reconcile_sources(sweep, others)) if others else next_runs


def find_triggers(session: Session, rule: RainRule, since: datetime = LONG_AGO) -> datetime | None:
    """Returns from when obligations could be affected. Nothing before a long enough dry spell can be."""
    db, rules, _ = session
    start = rain.end_of_dry_spell(db, rule.gauges, since, max(rule.window, rules.dry_gap))
    known = triggers.of_rule(db, rule, start)
    found = list(storms.triggers_of(rain.at_site(db, rule.gauges, start), rule, rules.dry_gap))
    taken = triggers.keys(db, rule, start) if found else set()
    updated = storms.keep_keys(known, found, rules.calendar.zone, taken)
    triggers.save(db, rule, list(set(updated) - set(known)))
    return storms.differ_from(updated, known, rule)


def _tell_staff(session: Session, source_ids: list[str], silent: set[str], sources: Mapping[str, Source]) -> None:
    db, _, now = session
    spells = doubts.spells(session, source_ids)
    waiting = readings.waiting(db)
    told = notices.told(db, "source", source_ids)
    due: dict[str, list[Notice]] = {source_id: [] for source_id in source_ids}
    if spells or waiting or told or silent:
        people = directory(session)
        for source in (source for source in sources.values() if not source.retired):
            doubted = spells[source.id].start if source.id in spells else None
            if doubted and source.daily_at:  # Its reading may have come earlier in the day than it counts.
                doubted = session.rules.calendar.start(session.rules.calendar.day(doubted))
            since = min((row.recorded_at for row in waiting if row.source == source.id), default=None)
            since = LONG_AGO if since and since > now + DAY else since  # Stamped by a clock that was far ahead.
            due[source.id] = stages.for_source(source.id in silent, doubted, since, told[source.id], people)
    notices.queue(db, "source", due, now)
