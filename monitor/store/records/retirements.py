"""Finds the retired facilities. Most sites have none, and then one query tells."""

from collections.abc import Iterable
from itertools import takewhile

from sqlalchemy import Connection, select

from monitor.model.calendar import Calendar
from monitor.model.events.entries import Entry, standing
from monitor.model.events.records import Retired
from monitor.model.records.places import Facility
from monitor.model.records.retirements import Retirement, Retirements
from monitor.model.times import LONG_AGO
from monitor.store import tables
from monitor.store.database import NAMES, rows_for
from monitor.store.records import events, records
from monitor.store.records.histories import INSTRUMENTS

_record = tables.record.c
_event = tables.event.c
_LIKELY = select(_record.id, _record.parent).where(
    _record.kind == Facility.noun,
    _record.body.contains('"retired"') | _record.id.in_(select(_event.under).where(_event.type == "retired")),
)
_LIKELY_AT = _LIKELY.where(_record.parent.in_(NAMES))


def every(db: Connection, calendar: Calendar) -> Retirements:
    return _among(db, calendar, {row.id: row.parent for row in db.execute(_LIKELY)})


def at_sites(db: Connection, calendar: Calendar, site_ids: Iterable[str | None]) -> Retirements:
    return _among(db, calendar, {row.id: row.parent for row in rows_for(db, _LIKELY_AT, set(site_ids) - {None})})


def reach(db: Connection, entry: Entry) -> set[str]:
    """The agreements, permits and facilities that an entry bears on: for a retirement, all those at its site."""
    facility = records.one(db, Facility, entry.event.facility) if isinstance(entry.event, Retired) else None
    there = (records.at_site(db, kind, facility.site or "") for kind in INSTRUMENTS if facility)
    return {entry.under, *(record.id for found in there for record in found)}


def _among(db: Connection, calendar: Calendar, likely: dict[str, str]) -> Retirements:
    """`likely` has the site of each facility that may be retired."""
    entries = events.under(db, likely, visits=False)
    facilities = {}
    for facility_id, versions in records.versions(db, [Facility], likely).items():
        found = [
            Retirement(calendar.start(entry.event.at), entry.id, entry.event.reason)
            for entry in standing(entries[facility_id])
            if isinstance(entry.event, Retired)
        ]
        listed = list(takewhile(lambda version: version.record.status == "retired", reversed(versions)))
        if listed:
            found.append(Retirement(listed[-1].recorded_at if listed[-1].number > 1 else LONG_AGO))
        if found:
            facilities[facility_id] = min(found, key=lambda one: one.at)
    sites = {
        site: max((facilities[facility.id] for facility in there), key=lambda one: one.at)
        for site, there in records.belonging_to(db, Facility, {likely[one] for one in facilities}).items()
        if all(facility.id in facilities for facility in there)
    }
    return Retirements(facilities, sites)
