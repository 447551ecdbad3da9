"""Gives many facilities the same duties at once."""

from collections.abc import Sequence
from hashlib import sha256

from monitor.actions.records.imports import Imported, store_records
from monitor.actions.town import Town
from monitor.model.errors import BadInput, inside, unknown
from monitor.model.fields import LONGEST_ID
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.parties import CITY
from monitor.model.records.places import Facility
from monitor.model.records.templates import UsualDuty
from monitor.store.records import records, retirements
from monitor.store.session import Session
from monitor.wording.reading import schedules_in

Target = tuple[str, str | None]
"""A facility and its agreement. With none, the city takes it on under a plan of its own."""


def apply_template(
    town: Town, usual: Sequence[UsualDuty], targets: Sequence[Target], by: str, dry_run: bool = False
) -> Imported:
    """Applying it again updates the same duties."""
    with town.change(keep=not dry_run) as session:
        facilities = records.every(session.db, Facility)
        agreements = dict(records.every(session.db, Agreement))
        retired = retirements.every(session.db, session.rules.calendar)
        given = []
        for usual_duty in usual:
            with inside(f"when:{usual_duty.id}"):
                schedule = schedules_in(usual_duty.when, session.rules.pack)
            task = {"task": usual_duty.task, "wording": usual_duty.when, "schedule": schedule}
            given.append((usual_duty, task | {"estimate": usual_duty.estimate}))
        changed: dict[str, Agreement] = {}
        for facility_id, under in targets:
            if facility_id not in facilities:
                raise BadInput(unknown("facility", facility_id, facilities))
            if facility_id in retired:
                raise BadInput(f"{facility_id} is retired, so nothing can be owed for it")
            agreement = agreements[under] if under else _plan(session, facilities[facility_id], agreements)
            duties = {duty.id: duty for duty in agreement.duties}
            for usual_duty, fields in given:
                key = _id(usual_duty.id, facility_id)
                same = [d.id for d in duties.values() if (d.facility, d.task) == (facility_id, usual_duty.task)]
                key = same[0] if key not in duties and len(same) == 1 else key
                old = duties.get(key) or Duty.model_construct(id=key, facility=facility_id, schedule=())
                duties[key] = old.model_copy(update=fields)
            updated = agreement.model_copy(update={"duties": tuple(duties.values())})
            changed[agreement.id] = updated
            agreements[agreement.id] = updated
        return store_records(session, [((), agreement) for agreement in changed.values()], by)


def _plan(session: Session, facility: Facility, agreements: dict[str, Agreement]) -> Agreement:
    if facility.ownership == "private":
        raise BadInput(f"{facility.id} is private, so it needs an agreement and not a plan of the city's")
    agreement_id = _id("plan", facility.site or "")
    fields = {"id": agreement_id, "site": facility.site, "party": CITY, "effective": session.today}
    return agreements.get(agreement_id) or Agreement.parse(fields)


def _id(stem: str, place: str) -> str:
    full_id = f"{stem}-{place}"
    return full_id if len(full_id) <= LONGEST_ID else f"{full_id[:80]}-{sha256(full_id.encode()).hexdigest()[:8]}"
