"""Compares each gauge with the heavy storms at its sites' backups, whenever either changes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from monitor.model.calendar import DAY, INSTANT
from monitor.model.gauges.radar import is_cell
from monitor.model.gauges.rain import Storm
from monitor.model.gauges.sources import Source
from monitor.model.gauges.stuck import BackupStorm
from monitor.model.records.places import Site
from monitor.model.times import LONG_AGO
from monitor.schedules.faults.stuck import is_too_little, kept_reporting
from monitor.schedules.storms import storms_of
from monitor.store.gauges import radar, rain, readings, stuck
from monitor.store.records import records
from monitor.store.session import Session


def follow_backups(session: Session, changes: Mapping[str, datetime], afresh: Collection[str] = ()) -> set[str]:
    """After the rain of these gauges or cells changed. Returns the gauges whose missed storms are now others.

    The gauges in `afresh` are compared from the beginning, since the rules may have changed.
    """
    db, rules, _ = session
    named = stuck.named_backups(db) if changes else set()
    backups = {one: since - rules.dry_gap for one, since in changes.items() if one in named or is_cell(one)}
    if not (backups or afresh) or not records.exist(db, Source):
        return set()
    if backups or rules.settings.default_gauge in afresh:
        of_gauge = _backups(session, records.every(db, Site).values())
    else:  # A rebuild comes here for each gauge, and parsing a county's sites takes a quarter of a second.
        of_gauge = _backups(session, (site for gauge in afresh for site in records.mentioning(db, Site, gauge)))
    touched = [gauge for gauge in of_gauge if not backups.keys().isdisjoint(of_gauge[gauge])]
    changed = set()
    for source in records.named(db, Source, [*touched, *afresh]).values():
        since = LONG_AGO if source.id in afresh else min(backups[one] for one in of_gauge[source.id] if one in backups)
        found = _heavy_storms(session, source.id, of_gauge[source.id], since)
        if _save(session, source, since, stuck.storms(db, source.id, since), found):
            changed.add(source.id)
    return changed


def follow_readings(session: Session, source: Source, settled: datetime) -> None:
    """After the gauge's own readings changed, later than `settled`."""
    since = settled - session.rules.pack.rain.stuck_margin.length
    known = stuck.storms(session.db, source.id, since)
    _save(session, source, since, known, known)


def follow_sites(session: Session, sites: Iterable[Site]) -> set[str]:
    """Adds the storms at the backups that these now have. Returns as `follow_backups` does."""
    db = session.db
    backups = _backups(session, sites)
    changed = set()
    for source in records.named(db, Source, backups).values():
        known = stuck.storms(db, source.id, LONG_AGO)
        found = _heavy_storms(session, source.id, backups[source.id], LONG_AGO)
        if _save(session, source, LONG_AGO, known, [*known, *found]):
            changed.add(source.id)
    return changed


def _backups(session: Session, sites: Iterable[Site]) -> dict[str, set[str]]:
    """For each gauge, those of all its sites."""
    found = defaultdict(set)
    for site in sites:
        gauges = site.rain_sources(session.rules.settings.default_gauge)
        if gauges and gauges.backup:
            found[gauges.gauge].add(gauges.backup)
    return found


def _heavy_storms(session: Session, gauge: str, backups: Collection[str], since: datetime) -> list[BackupStorm]:
    least = session.rules.pack.rain.stuck_storm.nanometres
    return [
        BackupStorm(gauge, storm.end, storm.start, backup, storm.depth)
        for backup, storms in _storms(session, backups, since).items()
        for storm in storms
        if storm.depth >= least
    ]


def _storms(session: Session, backups: Collection[str], since: datetime) -> dict[str, list[Storm]]:
    """The whole of each that lasted until `since`. A gauge may have hundreds of cells, so those are read together."""
    db, rules, _ = session
    found: dict[str, list[Storm]] = {}
    first = since
    while backups:
        first -= DAY
        wet = radar.rain(db, filter(is_cell, backups), first)
        for one in backups:
            storms = storms_of(wet[one] if is_cell(one) else rain.believed_since(db, one, first), rules.dry_gap)
            found[one] = [storm for storm in storms if storm.end >= since]
        backups = [one for one in backups if found[one] and found[one][0].start < first + rules.dry_gap]
    return found


def _save(
    session: Session, source: Source, since: datetime, known: set[BackupStorm], found: Iterable[BackupStorm]
) -> bool:
    """Returns whether the missed ones changed. Of storms with the same times, the deepest says all."""
    deepest = {(one.start, one.end): one for one in sorted(found, key=lambda one: (one.depth, one.backup))}
    judged = {storm._replace(caught=_caught(session, source, storm)) for storm in deepest.values()}
    if judged != known:
        stuck.replace_storms(session.db, source.id, since, judged)
    return any(storm.caught is not None for storm in judged ^ known)


def _caught(session: Session, source: Source, storm: BackupStorm) -> int | None:
    """None unless it seems to have missed the storm."""
    db = session.db
    rules = session.rules.pack.rain
    before = readings.last_before(db, source.id, storm.start + INSTANT)
    after = readings.first_from(db, source.id, storm.end)
    if not before or not after:
        return None
    # A gauge that is seldom read tells of the storm only at its next reading, however late that is.
    last = max(storm.end + rules.stuck_margin.length, after.at)
    caught = stuck.rain_between(db, source.id, storm.start - rules.stuck_margin.length, last)
    if not is_too_little(caught, storm, rules):
        return None
    times = [point.at for point in readings.since(db, source.id, before, after.at)]
    return caught if kept_reporting(times, storm, source, rules) else None
