"""What is measured at an inspection counts as a reading of the facility's sensor."""

from collections.abc import Iterator

from monitor.actions.gauges.readings import give_verdict, store_by_hand
from monitor.model.depth import UNIT_SPELLINGS, parse_depth
from monitor.model.errors import inside
from monitor.model.events.entries import Entry, standing
from monitor.model.events.obligations import Work
from monitor.model.gauges.sources import Source
from monitor.store.gauges import readings
from monitor.store.records import events, histories, records
from monitor.store.session import Session


def count_measurements(session: Session, entry: Entry) -> None:
    at = session.rules.calendar.start(entry.event.at)
    for source, value in _measured(session, entry):
        store_by_hand(session, source, at, value, f"{entry.event.by}, at an inspection")


def strike_measurements(session: Session, voided: Entry) -> None:
    db = session.db
    start = session.rules.calendar.start
    at = start(voided.event.at)
    measured = list(_measured(session, voided))
    for source, value in measured:
        if [point.value for point in readings.since(db, source.id, at, at)] == [value]:
            give_verdict(session, source.id, at, at, "struck")
    # The visit may have been entered again, rightly, before this one was voided.
    for entry in standing(events.under(db, [voided.under])[voided.under]) if measured else ():
        if start(entry.event.at) == at:
            count_measurements(session, entry)


def _measured(session: Session, entry: Entry) -> Iterator[tuple[Source, int]]:
    work = entry.event
    if not isinstance(work, Work) or not work.measurements:
        return
    duties = histories.one(session.db, session.rules, entry.under).every_duty
    facility_ids = {duty.facility for duty in duties if duty.id in work.duties} - {None}
    facility = work.facility or (facility_ids.pop() if len(facility_ids) == 1 else work.under)
    for source in records.every(session.db, Source).values():
        for taken in work.measurements:
            is_here = source.facility == facility and source.is_measured_as(taken.name)
            unit = UNIT_SPELLINGS.get(taken.unit.lower().rstrip("."))
            if unit and source.measures != "rain" and (is_here or taken.name == source.id):
                with inside("measurements"):
                    value = parse_depth(taken.value, unit)
                yield source, value
