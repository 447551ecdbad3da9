"""From new readings to rain and triggers, worked out once for each gauge and rule."""

from collections.abc import Iterable
from datetime import datetime

from monitor.actions.reconcile.sweep import NextLooks, Sweep, directory
from monitor.model.notices import Notice
from monitor.model.rain import RainRule, Trigger
from monitor.model.records import Source
from monitor.model.times import CLOCK_DRIFT, LONG_AGO
from monitor.notify.stages import to_role
from monitor.schedules import storms
from monitor.store import notices, rain, readings, records
from monitor.store.session import Session


def look_at_sources(sweep: Sweep, names: list[str]) -> NextLooks:
    db, rules, _ = sweep.session
    sources = records.named(db, Source, names)
    for name, since in rain.take_changes(db, names).items():
        if sources[name].measures != "rain":
            continue
        before = readings.last_before(db, name, since)
        wet = list(storms.rain_of(readings.since(db, name, since), before, rules.pack.rain))
        if since == LONG_AGO or wet != rain.since(db, name, since):
            rain.replace_since(db, name, since, wet)
            for rule in rain.rules_on(db, [name]):
                if find_triggers(sweep.session, rule, since):
                    sweep.to_look_at["under"].update(rain.watchers(db, rule))
    _tell_staff(sweep.session, names)
    return dict.fromkeys(names)


def find_triggers(session: Session, rule: RainRule, since: datetime = LONG_AGO) -> bool:
    """Returns whether obligations could be affected. Nothing before a long enough dry spell can be."""
    db, rules, _ = session
    start = rain.end_of_dry_spell(db, rule.gauge, since, max(rule.window, rules.dry_gap))
    stored = rain.triggers(db, rule)
    known = [trigger for trigger in stored if trigger.storm_end >= start]
    found = storms.triggers_of(rain.believed_since(db, rule.gauge, start), rule, rules.dry_gap)
    updated = storms.keep_keys(known, found, rules.calendar.zone, {trigger.key for trigger in stored})
    rain.save_triggers(db, rule, list(set(updated) - set(known)))
    return _crossings(updated) != _crossings(known)


def _crossings(triggers: Iterable[Trigger]) -> set[tuple[object, ...]]:
    return {(t.key, t.at, t.counted_from, t.depth) for t in triggers if not t.withdrawn}


def _tell_staff(session: Session, names: list[str]) -> None:
    db, rules, now = session
    doubted, waiting = rain.doubted(db, names), readings.waiting(db)
    due: dict[str, list[Notice]] = {name: [] for name in names}
    if doubted or waiting:
        people, told = directory(session), notices.told(db, "source", names)
        for name in names:
            if spell := storms.last_spell(doubted[name], rules.pack.rain):
                due[name] += to_role("staff", "suspect", spell[0].at - CLOCK_DRIFT, told[name], people)
            since = min((row.recorded_at for row in waiting if row.source == name), default=None)
            due[name] += to_role("staff", "correction", since, told[name], people)
    notices.queue(db, "source", due, now)
