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
from monitor.store.records import records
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
        given = []
        for one in usual:
            with inside(f"when:{one.id}"):
                schedule = schedules_in(one.when, session.rules.pack)
            given.append((one, {"task": one.task, "wording": one.when, "schedule": schedule, "estimate": one.estimate}))
        changed: dict[str, Agreement] = {}
        for name, under in targets:
            if name not in facilities:
                raise BadInput(unknown("facility", name, facilities))
            agreement = agreements[under] if under else _plan(session, facilities[name], agreements)
            duties = {duty.id: duty for duty in agreement.duties}
            for one, fields in given:
                key = _id(one.id, name)
                old = duties.get(key) or Duty.model_construct(id=key, facility=name, schedule=())
                duties[key] = old.model_copy(update=fields)
            changed[agreement.id] = agreements[agreement.id] = agreement.model_copy(
                update={"duties": tuple(duties.values())}
            )
        return store_records(session, [((), agreement) for agreement in changed.values()], by)


def _plan(session: Session, facility: Facility, agreements: dict[str, Agreement]) -> Agreement:
    if facility.ownership == "private":
        raise BadInput(f"{facility.id} is private, so it needs an agreement and not a plan of the city's")
    name = _id("plan", facility.site or "")
    fields = {"id": name, "site": facility.site, "party": CITY, "effective": session.today}
    return agreements.get(name) or Agreement.parse(fields)


def _id(stem: str, place: str) -> str:
    name = f"{stem}-{place}"
    return name if len(name) <= LONGEST_ID else f"{name[:80]}-{sha256(name.encode()).hexdigest()[:8]}"
