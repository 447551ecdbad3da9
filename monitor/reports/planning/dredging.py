"""Gathers each facility's measurements, and says when it will need dredging."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from monitor.model.depth import UNIT_SPELLINGS, parse_depth
from monitor.model.events.obligations import Measurement
from monitor.model.planning.dredging import Dredging
from monitor.model.records.agreements import Agreement
from monitor.model.records.places import Facility
from monitor.reports.inspections.visits import Visit, histories_at, visits_of
from monitor.reports.planning.sensors import Placed, sensors_by_facility
from monitor.reports.records.event_words import tasks_of
from monitor.schedules.planning.silting import Projection, Series, Sounding, project
from monitor.store.database import batches
from monitor.store.gauges import readings, unusable
from monitor.store.planning import measured
from monitor.store.records import records
from monitor.store.session import Session

POOL = "Mean pool depth"
SEDIMENT = "Sediment depth"
_NAMES = {
    POOL: re.compile(r"((mean|average|avg\.?) )?(permanent )?pool( depth)?", re.IGNORECASE),
    SEDIMENT: re.compile(r"((mean|average|avg\.?) )?(depth of )?(sediment|silt)( depth)?", re.IGNORECASE),
}
_ITS_OWN = "its own limit"
_TELLING_FIRST = ("full", "filling", "steady", "too few", "no limit")


@dataclass
class _Seen:
    """What the visits to one facility show."""

    soundings: dict[str, list[Sounding]] = field(default_factory=lambda: defaultdict(list))
    units: dict[str, str] = field(default_factory=dict)
    dredged: list[date] = field(default_factory=list)


def is_dredging(task: str) -> bool:
    """Of the facility itself. Emptying its forebay gives the pool no depth back."""
    words = task.casefold()
    return "dredg" in words and not ("forebay" in words and " and " not in words)


def projections(session: Session, facilities: Collection[Facility]) -> dict[str, list[Projection]]:
    """For each that has been measured, one for each thing measured. The most telling comes first."""
    db = session.db
    sites = {facility.site or "" for facility in facilities}
    watching = records.holding(db, Agreement, '"sensor"', parents=sites)
    sensors = sensors_by_facility(session, watching, "sediment")
    telling = measured.sites(db) | {one.site or "" for one in facilities if one.id in sensors}
    found = {}
    for batch in batches(one for one in facilities if one.site in telling):
        seen = _seen_at(session, sorted({facility.site or "" for facility in batch}))
        for facility in batch:
            own = seen.get(facility.id, _Seen())
            dredged = max(filter(None, [(facility.dredging or Dredging()).last, *own.dredged]), default=None)
            every = _series(session, facility, own, sensors.get(facility.id, []))
            projected = [project(series, session.today, dredged) for series in every if series.soundings]
            if projected:
                found[facility.id] = sorted(projected, key=_telling)
    return found


def _telling(one: Projection) -> tuple[int, date]:
    return _TELLING_FIRST.index(one.state), one.likely or date.max


def _series(session: Session, facility: Facility, seen: _Seen, sensors: Sequence[Placed]) -> Iterator[Series]:
    own = facility.dredging or Dredging()
    sediment = own.sediment.nanometres if own.sediment else None
    # Whoever gave it a limit of its own has said how it is to be judged.
    pool = own.pool or (None if own.sediment else session.rules.pack.dredging.pool)
    pool_from = _ITS_OWN if own.pool else "the town's usual limit"
    least_pool = pool.nanometres if pool else None
    yield Series(POOL, seen.units.get(POOL, ""), True, seen.soundings[POOL], least_pool, pool_from)
    if not readings.latest(session.db, [source.id for source, _ in sensors if source.is_measured_as(SEDIMENT)]):
        yield Series(SEDIMENT, seen.units.get(SEDIMENT, ""), False, seen.soundings[SEDIMENT], sediment, _ITS_OWN)
    for source, limit in sensors:
        points = unusable.left_out(session.db, source.id, list(readings.all_used(session.db, source.id)))
        soundings = [Sounding(session.rules.calendar.day(point.at), point.value) for point in points]
        if soundings and source.is_measured_as(SEDIMENT):  # Later ones have become its readings.
            soundings = [one for one in seen.soundings[SEDIMENT] if one.day < soundings[0].day] + soundings
        limit_from = _ITS_OWN if limit is None else "its agreement's limit"
        name = f"Sediment at {source.name or source.id}"
        yield Series(name, source.depth_unit, False, soundings, sediment if limit is None else limit, limit_from)


def _seen_at(session: Session, sites: Sequence[str]) -> dict[str, _Seen]:
    at_site = records.belonging_to(session.db, Facility, sites)
    visits = [visit for history in histories_at(session, sites).values() for visit in visits_of(history)]
    found: dict[str, _Seen] = defaultdict(_Seen)
    for visit in visits:
        dredges = _dredges(visit)
        there = visit.facilities(at_site[visit.history.record.site or ""]) if dredges or visit.work.measurements else []
        if len(there) != 1:  # One depth for a whole site says nothing of any one pond.
            continue
        seen = found[there[0].id]
        day = session.rules.calendar.day(visit.work.at)
        if dredges:
            seen.dredged.append(day)
        for name, unit, depth in filter(None, map(_depth, visit.work.measurements)):
            seen.soundings[name].append(Sounding(day, depth, visit.entry.id))
            seen.units[name] = unit
    return found


def _dredges(visit: Visit) -> bool:
    return visit.kind == "maintenance" and any(map(is_dredging, tasks_of(visit.work, visit.history)))


def _depth(taken: Measurement) -> tuple[str, str, int] | None:
    name = next((name for name, written in _NAMES.items() if written.fullmatch(taken.name)), None)
    unit = UNIT_SPELLINGS.get(taken.unit.lower().rstrip("."))
    try:
        return (name, unit, parse_depth(taken.value, unit)) if name and unit else None
    except ValueError:  # It was let in as a number, but is far too large for a depth.
        return None
