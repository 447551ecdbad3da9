"""Reconcile's note of when each facility was last inspected, how it was rated, and when the city is next due."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from monitor.model.events.base import Void
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import Work
from monitor.model.events.records import Transfer
from monitor.model.inspections.programs import Program
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Record
from monitor.model.records.history import History
from monitor.model.records.places import Facility, Site
from monitor.model.records.retirements import Retirements
from monitor.reports.inspections.visits import Visit, visits_of
from monitor.store.obligations import facility_states, reconcile_queue
from monitor.store.obligations.facility_states import FacilityState, InCycle
from monitor.store.records import histories, records
from monitor.store.session import Session


def queue_facilities(session: Session, entry: Entry, history: History) -> None:
    """A visit under an agreement may be a facility's last inspection, and a transfer may move its findings."""
    voided = entry.event.event if isinstance(entry.event, Void) else None
    event = next((one.event for one in history.entries if one.id == voided), entry.event)
    if isinstance(history.record, Facility) or not isinstance(event, Work | Transfer):
        return
    if isinstance(event, Work) and event.facility:
        reconcile_queue.mark(session.db, "under", [event.facility])
    else:
        there = records.at_site(session.db, Facility, history.record.site)
        reconcile_queue.mark(session.db, "under", (facility.id for facility in there))


def facilities_touched(session: Session, changed: Sequence[Record]) -> set[str]:
    """By a change to a program, to an agreement at their site, or to its name."""
    db = session.db
    if any(isinstance(record, Program) for record in changed):
        return set(records.ids(db, Facility))
    versions = records.versions(db, [Agreement], (record.id for record in changed if isinstance(record, Agreement)))
    site_ids = {version.record.site for found in versions.values() for version in found}
    sites = records.versions(db, [Site], (record.id for record in changed if isinstance(record, Site)))
    site_ids |= {one for one, found in sites.items() if len({version.record.name for version in found}) > 1}
    return {facility.id for there in records.belonging_to(db, Facility, site_ids).values() for facility in there}


def note_facilities(
    session: Session, found: Mapping[str, History], owed: Iterable[Obligation], retired: Retirements
) -> None:
    latest = (history.facility_versions[-1].record for history in found.values())
    facilities = [record for record in latest if isinstance(record, Facility)]
    if not facilities:
        return
    unclosed = defaultdict(list)
    for obligation in owed:
        if obligation.kind == "program" and not obligation.outcome:
            unclosed[obligation.under].append(obligation)
    visits = _visits_to(session, facilities, found)
    in_use = [one for one in facilities if one.id not in retired]
    facility_states.note(
        session.db,
        [facility.id for facility in facilities],
        (_state(session, one, visits[one.id], unclosed[one.id], retired) for one in facilities),
        (row for one in in_use for row in _cycles(found[one.id], one, unclosed[one.id], session.today)),
    )


def _visits_to(
    session: Session, facilities: Sequence[Facility], found: Mapping[str, History]
) -> dict[str, list[Visit]]:
    db, rules, _ = session
    at_site = defaultdict(list)
    for facility in facilities:
        at_site[facility.site or ""].append(facility)
    there = [one.id for own in records.belonging_to(db, Agreement, at_site).values() for one in own]
    there += [one.id for own in records.belonging_to(db, Permit, at_site).values() for one in own]
    visits = defaultdict(list, {one.id: visits_of(found[one.id]) for one in facilities if not found[one.id].namesake})
    for history in histories.each(db, rules, there):
        for visit in visits_of(history):
            for facility in visit.facilities(at_site[history.record.site or ""]):
                visits[facility.id].append(visit)
    return visits


def _state(
    session: Session, facility: Facility, visits: Iterable[Visit], unclosed: Sequence[Obligation], retired: Retirements
) -> FacilityState:
    calendar = session.rules.calendar
    in_order = sorted(visits, key=lambda visit: (calendar.start(visit.work.at), visit.entry.recorded_at))
    inspections = [
        visit for visit in in_order if visit.kind == "inspection" or visit.work.condition or _is_programs(visit)
    ]
    listed = [facility.last_inspected] if facility.last_inspected else []
    by_city = [visit for visit in inspections if visit.done_by == "city" or _is_programs(visit)]
    rated = next((visit.work for visit in reversed(in_order) if visit.work.condition), None)
    return FacilityState(
        facility.id,
        facility.site or "",
        facility.type,
        retired.status(facility),
        max([*listed, *(calendar.day(visit.work.at) for visit in inspections)], default=None),
        max([*listed, *(calendar.day(visit.work.at) for visit in by_city)], default=None),
        rated.condition if rated else None,
        calendar.day(rated.at) if rated else None,
        min((calendar.day(one.due) for one in unclosed), default=None),
        _acres(facility),
    )


def _is_programs(visit: Visit) -> bool:
    return visit.history.names_a_program(visit.work.duties)


def _cycles(history: History, facility: Facility, unclosed: Iterable[Obligation], today: date) -> Iterator[InCycle]:
    day = history.calendar.day
    # A program that is to end still covers a facility whose next inspection would come after that.
    owing = {
        one.id: (date.max, "") for one in history.programs if one.ends and today <= one.ends and one.covers(facility)
    }
    owing |= {owed.duty: (day(owed.due), owed.id) for owed in unclosed}
    for program, (due, obligation) in owing.items():
        days = (day(work.at) for _, work in history.events(Work) if program in work.duties)
        last = max(days, default=facility.last_inspected)
        yield InCycle(facility.id, program, last, due, obligation, _acres(facility))


def _acres(facility: Facility) -> float | None:
    return None if facility.drainage_acres is None else float(facility.drainage_acres)
