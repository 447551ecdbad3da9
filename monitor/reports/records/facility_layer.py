"""The facilities as a layer for a GIS, with how each stands."""

from collections import defaultdict
from datetime import date
from itertools import chain
from typing import NamedTuple

from monitor.model.extra import names_in
from monitor.model.records.context import Context
from monitor.model.records.layer import COLUMNS, Feature, Layer, Point, column_for
from monitor.model.records.places import Facility, Located
from monitor.model.times import When
from monitor.reports.inspections.visits import visits_of
from monitor.reports.records.event_words import result_of
from monitor.reports.records.facilities import standings
from monitor.store.database import batches
from monitor.store.obligations import facility_states
from monitor.store.records import context, events, histories
from monitor.store.session import Session


class _Inspected(NamedTuple):
    at: When
    result: str


def facility_layer(session: Session) -> Layer:
    day = session.rules.calendar.day
    names = context.whole(session.db, session.rules)
    found = {one.facility.id: one for one in standings(session, names)}
    inspections = _last_inspections(session, names)
    states = facility_states.every(session.db)
    own = {key: column_for(name) for key, name in names_in(one.facility.extra for one in found.values()).items()}
    features = []
    for number, facility_id in enumerate(names.facilities, 1):
        facility, status, owed = found[facility_id]
        state = states.get(facility_id)
        inspected = state.last_inspected if state else None
        site = names.sites[facility.site or ""]
        owner = names.parties.get(facility.owner or "")
        last = inspections.get(facility_id)
        borrowed = None if _point(facility) else _point(site)
        values: dict[str, str | date | None] = {
            "id": facility.id,
            "name": facility.name,
            "type": facility.type,
            "status": status,
            "next_due": day(owed.due) if owed else None,
            "last_inspected": inspected,
            "last_result": last.result if last and day(last.at) == inspected else None,
            "last_rating": state.condition if state else None,
            "address": site.address,
            "parcels": "; ".join(site.parcels) or None,
            "site": site.id,
            "site_name": site.name,
            "owner": (owner and owner.name) or facility.owner,
            "ownership": facility.ownership,
            "installed": facility.installed,
            "drainage_acres": None if facility.drainage_acres is None else str(facility.drainage_acres),
            "receiving_water": facility.receiving_water,
            "record_status": facility.status,
            "site_point": borrowed.words if borrowed else None,
        }
        values |= {own[name.casefold()]: value for name, value in facility.extra}
        features.append(Feature(number, _point(facility) or borrowed, values))
    # A GIS tells the kind of geometry from the first few.
    return Layer([*COLUMNS, *own.values()], sorted(features, key=lambda feature: not feature.point))


def _point(place: Located) -> Point | None:
    return None if place.latitude is None or place.longitude is None else Point(place.longitude, place.latitude)


def _last_inspections(session: Session, names: Context) -> dict[str, _Inspected]:
    start = session.rules.calendar.start
    at_site: dict[str | None, list[Facility]] = defaultdict(list)
    for facility in names.facilities.values():
        at_site[facility.site].append(facility)
    found: dict[str, _Inspected] = {}
    # Far fewer at a time than usual, since each has all its visits.
    some = batches(events.instruments_with(session.db, ["work"]), 50)
    for history in chain.from_iterable(histories.each(session.db, session.rules, batch) for batch in some):
        for visit in visits_of(history):
            for facility in visit.facilities(at_site[history.record.site]) if visit.kind == "inspection" else ():
                last = found.get(facility.id)
                if not last or start(last.at) <= start(visit.work.at):
                    found[facility.id] = _Inspected(visit.work.at, result_of(visit.work))
    return found
