"""From radar rain to triggers: where a cell is a site's gauge, and where it stands in for a silent one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache

from monitor.actions.obligations.sweep import NextRuns, Sweep
from monitor.model.calendar import INSTANT
from monitor.model.gauges.rain import Gap, Rain, RainRule, Trigger
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.schedules import storms
from monitor.schedules.radar.backup import laid_over, own_triggers
from monitor.store.gauges import levels, radar, rain, triggers
from monitor.store.obligations import storm_duties
from monitor.store.session import Session

Moved = dict[RainRule, datetime | None]
"""For each rule, from when its triggers differ in a way that could affect obligations."""


def reconcile_cells(sweep: Sweep, cells: list[str]) -> NextRuns:
    session = sweep.session
    db = session.db
    changes = rain.take_changes(db, cells)
    rules = triggers.rules_in_cells(db, changes)
    changed = find_in_cells(session, {rule: changes[rule.gauges.gauge] for rule in rules if not rule.gauges.backup})
    gaps_after = cache(lambda gauge, since: rain.gaps_after(db, gauge, since - INSTANT))
    for rule in rules:
        since = changes.get(rule.gauges.backup)
        if since and gaps_after(rule.gauges.gauge, since):
            changed[rule] = find_with_radar(session, rule, since)
    queue_watchers(sweep, changed)
    sweep.queued["under"].update(levels.waiting_on_rain(db, changes))
    return dict.fromkeys(cells)


def queue_watchers(sweep: Sweep, moved: Moved) -> None:
    db = sweep.session.db
    times = {rule: since for rule, since in moved.items() if since}
    changes: dict[str, datetime] = {}
    for rule, under in triggers.watching(db, times):
        changes[under] = min(times[rule], changes.get(under, FAR_AHEAD))
    storm_duties.note_changes(db, changes)
    sweep.queued["storm"].update(changes)


def follow_gauges(session: Session, changes: Mapping[str, datetime]) -> Moved:
    """After these gauges' own triggers were found again."""
    db = session.db
    changed: Moved = {}
    for shared in triggers.rules_on(db, changes) if radar.last_hour(db) else ():
        if shared.gauges.backup:
            continue
        gauge = shared.gauges.gauge
        spell = _spell(session, shared)
        start = rain.end_of_dry_spell(db, shared.gauges, changes[gauge], spell)
        cells = triggers.cells_that_differ(db, shared, start)
        wet = _wet_in(session, rain.gaps_after(db, gauge, start - spell - INSTANT))
        cells |= wet and wet & triggers.cells_backing(db, shared)
        rules = (shared._replace(gauges=shared.gauges._replace(backup=cell)) for cell in cells)
        changed |= {rule: find_with_radar(session, rule, changes[gauge]) for rule in rules}
    return changed


def find_for_new(session: Session, rules: Collection[RainRule]) -> None:
    """For rules with a cell that nobody followed before, once their gauges' own triggers are found."""
    db = session.db
    if not rules or not radar.last_hour(db):
        return
    find_in_cells(session, {rule: LONG_AGO for rule in rules if not rule.gauges.backup})
    wet = cache(lambda gauge: _wet_in(session, rain.gaps_after(db, gauge, LONG_AGO)))
    for rule in rules:
        if rule.gauges.backup and rule.gauges.backup in wet(rule.gauges.gauge):
            find_with_radar(session, rule, LONG_AGO)


def find_in_cells(session: Session, changes: Mapping[RainRule, datetime]) -> Moved:
    """For rules whose gauge is a cell, in a few queries for them all."""
    db, rules, _ = session
    starts, wet = _since_dry_spells(session, changes)
    earliest = min(starts.values(), default=LONG_AGO)
    stored = triggers.of_rules(db, changes, earliest)
    found = {rule: list(storms.triggers_of(wet[rule], rule, rules.dry_gap)) for rule in changes}
    taken = triggers.keys_of(db, [rule for rule in changes if found[rule]], earliest)
    written = {}
    changed: Moved = {}
    for rule, start in starts.items():
        known = [old for old in stored[rule] if old.storm_end >= start]
        updated = storms.keep_keys(known, found[rule], rules.calendar.zone, taken[rule])
        written[rule] = set(updated) - set(known)
        changed[rule] = storms.differ_from(updated, known, rule)
    triggers.save_all(db, written)
    return changed


def find_with_radar(session: Session, rule: RainRule, since: datetime) -> datetime | None:
    """For a rule whose backup is a cell. Returns from when obligations could be affected."""
    db, rules, _ = session
    start = rain.end_of_dry_spell(db, rule.gauges, since, _spell(session, rule))
    own = triggers.of_rule(db, rule, start)
    shared = triggers.of_rule(db, rule.shared, start)
    found = list(storms.triggers_of(rain.at_site(db, rule.gauges, start), rule, rules.dry_gap))
    kept = own_triggers(own, shared, found, rules.calendar.zone, triggers.keys(db, rule, start) if found else set())
    triggers.save(db, rule, list(set(kept) - set(own)))
    return storms.differ_from(laid_over(kept, shared), laid_over(own, shared), rule)


def standing(
    session: Session, rules: Collection[RainRule], since: datetime = LONG_AGO
) -> dict[RainRule, Sequence[Trigger]]:
    """The triggers of each that are not withdrawn, in at least the storms that lasted until `since`.

    With a rule whose backup is a cell, its `shared` must be given.
    """
    whole = {rule for rule in rules if rule == rule.shared}
    backed = set(rules) - whole
    # A site has few of its own, and an earlier one may hide one of the gauge's.
    stored = triggers.of_rules(session.db, whole, since)
    stored |= triggers.of_rules(session.db, backed)
    found: dict[RainRule, Sequence[Trigger]] = {rule: _not_withdrawn(stored[rule]) for rule in whole}
    for rule in backed:
        own = stored[rule]
        found[rule] = _not_withdrawn(laid_over(own, found[rule.shared])) if own else found[rule.shared]
    return found


def _not_withdrawn(some: Iterable[Trigger]) -> list[Trigger]:
    return [one for one in some if not one.withdrawn]


def _wet_in(session: Session, gaps: Iterable[Gap]) -> set[str]:
    return {cell for gap in gaps for cell in radar.wet_cells(session.db, gap.start + INSTANT, gap.end)}


def _spell(session: Session, rule: RainRule) -> timedelta:
    """Nothing before a dry spell this long bears on what follows it."""
    return max(rule.window, session.rules.dry_gap)


def _since_dry_spells(
    session: Session, changes: Mapping[RainRule, datetime]
) -> tuple[dict[RainRule, datetime], dict[RainRule, list[Rain]]]:
    """For each rule, the end of the last dry spell before its change, and the rain from then on."""
    starts = dict(changes)
    wet: dict[RainRule, list[Rain]] = defaultdict(list)
    unsettled = set(changes)
    while unsettled:
        first = min(starts[rule] - 2 * _spell(session, rule) for rule in unsettled)
        in_cell = radar.rain(session.db, {rule.gauges.gauge for rule in unsettled}, first)
        for rule in list(unsettled):
            spell = _spell(session, rule)
            hours = in_cell[rule.gauges.gauge]
            for hour in reversed(hours):
                if starts[rule] - spell <= hour.at < starts[rule]:
                    starts[rule] = hour.at
            if first <= starts[rule] - spell:
                wet[rule] = [hour for hour in hours if hour.at >= starts[rule]]
                unsettled.remove(rule)
    return starts, wet
