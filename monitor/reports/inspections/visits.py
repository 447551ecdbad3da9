"""What each recorded visit was, on whose behalf it was made, and which facilities it covered."""

from collections.abc import Sequence
from typing import NamedTuple

from monitor.model.events.entries import Entry
from monitor.model.events.obligations import Work
from monitor.model.inspections.findings import places_of
from monitor.model.inspections.looking import is_looking
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.history import History
from monitor.model.records.parties import CITY
from monitor.model.records.places import Facility
from monitor.store.records import histories, records
from monitor.store.session import Session

NOT_STATED = "not stated"


class Visit(NamedTuple):
    entry: Entry
    work: Work
    history: History
    kind: str
    done_by: str

    @property
    def by_rule(self) -> list[str]:
        """What was worked out, because the entry does not say."""
        derived = {"kind": not self.work.kind, "done by": not self.work.done_by and self.done_by != NOT_STATED}
        return [name for name, is_derived in derived.items() if is_derived]

    def facilities(self, at_site: Sequence[Facility]) -> list[Facility]:
        """Under an agreement, a visit or duty that names no facility is for all that the agreement covers."""
        work = self.work
        history = self.history
        record = history.version_on(history.calendar.day(work.at)).record
        own = record.id if isinstance(record, Facility) else work.facility
        found_at = {finding.facility for finding in work.findings if finding.facility}
        if own:
            return [facility for facility in at_site if facility.id == own or facility.id in found_at]
        places = places_of(history) | {duty.id: duty.facility for duty in _duties(work, history)}
        facility_ids = ({places.get(duty_id) for duty_id in work.duties} or {None}) | found_at
        whole = record if None in facility_ids and isinstance(record, Agreement) else None
        return [one for one in at_site if one.id in facility_ids or (whole and whole.covers(one, whole.effective))]


def histories_at(session: Session, sites: Sequence[str]) -> dict[str, History]:
    """Of everything there that a visit can be recorded under."""
    groups = (own for kind in histories.INSTRUMENTS for own in records.belonging_to(session.db, kind, sites).values())
    found = histories.load(session.db, session.rules, (record.id for own in groups for record in own))
    return {instrument_id: history for instrument_id, history in sorted(found.items()) if history.record.site in sites}


def visits_of(history: History) -> list[Visit]:
    """Those not voided, in the order that they happened."""
    found = []
    for entry, work in history.events(Work):
        duties = _duties(work, history)
        kind = work.kind or _kind(work, history, duties)
        found.append(Visit(entry, work, history, kind, work.done_by or _done_by(work, history, duties)))
    return found


def ownership(facility: Facility | None, visit: Visit) -> str:
    """With no agreement, the city stands in as the one responsible. That says nothing of who owns the place."""
    history = visit.history
    if facility and facility.ownership:
        return facility.ownership
    if isinstance(history.record, Facility):
        return NOT_STATED
    return "public" if _responsible(visit.work, history) == CITY else "private"


def _kind(work: Work, history: History, duties: Sequence[Duty]) -> str:
    looked = (
        work.checklist or work.findings or work.still_open or work.condition or history.names_a_program(work.duties)
    )
    looked = looked or any(map(_is_inspection, duties))
    return "inspection" if looked else "maintenance"


def _is_inspection(duty: Duty) -> bool:
    after_rain = not duty.task and any(schedule.kind == "rain" for schedule in duty.schedule)
    return after_rain or is_looking(duty.task or duty.id)


def _done_by(work: Work, history: History, duties: Sequence[Duty]) -> str:
    if work.checklist or history.names_a_program(work.duties):  # Only staff have a form with a checklist.
        return "city"
    if isinstance(history.record, Facility):
        return NOT_STATED
    own = {duty.id: duty.party for duty in duties}
    responsible = _responsible(work, history)
    sides = {"city" if (own.get(duty_id) or responsible) == CITY else "owner" for duty_id in work.duties}
    return sides.pop() if len(sides) == 1 else NOT_STATED


def _responsible(work: Work, history: History) -> str:
    day = history.calendar.day(work.at)
    return history.responsible(day, history.version_on(day).record)


def _duties(work: Work, history: History) -> list[Duty]:
    """Those that it names, as they were worded on its day."""
    then = history.duties(history.version_on(history.calendar.day(work.at)).record)
    return list({duty.id: duty for duty in (*history.every_duty, *then) if duty.id in work.duties}.values())
