"""Gives many facilities the same duties at once."""

from collections.abc import Iterable, Sequence
from functools import partial
from hashlib import sha256

from monitor.actions.records.at_once.running import all_at_once
from monitor.actions.records.imports import Imported, note_import, store_records
from monitor.actions.records.sheets.again.edits import Edits
from monitor.actions.records.sheets.again.origins import Origins
from monitor.actions.town import Town
from monitor.model.errors import BadInput, inside, unknown
from monitor.model.fields import LONGEST_ID
from monitor.model.records.again.answers import Answers
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.base import Version
from monitor.model.records.import_runs import Stored
from monitor.model.records.parties import CITY
from monitor.model.records.places import Facility
from monitor.model.records.templates import UsualDuty
from monitor.store.records import records, retirements
from monitor.store.session import Session
from monitor.wording.reading import schedules_in

Target = tuple[str, str | None]
"""A facility and its agreement. With none, the city takes it on under a plan of its own."""


def apply_template(
    town: Town,
    usual: Sequence[UsualDuty],
    targets: Sequence[Target],
    by: str,
    dry_run: bool = False,
    answers: Answers | None = None,
    kind: str = "",
) -> Imported:
    """Applying it again updates the same duties, apart from what was entered by hand. `kind` is the type."""
    apply = partial(_apply, usual, targets, by, answers or Answers(), kind)
    return all_at_once(town, apply, dry_run, len(targets), reads_all=True)


def _apply(
    usual: Sequence[UsualDuty], targets: Sequence[Target], by: str, answers: Answers, kind: str, session: Session
) -> Imported:
    facilities = records.every(session.db, Facility)
    agreements = dict(records.every(session.db, Agreement))
    retired = retirements.every(session.db, session.rules.calendar)
    given = []
    for usual_duty in usual:
        with inside(f"when:{usual_duty.id}"):
            schedule = schedules_in(usual_duty.when, session.rules.pack, session.rules.settings.meanings)
        task = {"task": usual_duty.task, "wording": usual_duty.when, "schedule": schedule}
        given.append((usual_duty, task | {"estimate": usual_duty.estimate}))
    changed: dict[str, Agreement] = {}
    own: set[str] = set()
    versions: dict[str, list[Version[Agreement]]] = {}
    for facility_id, under in targets:
        if facility_id not in facilities:
            raise BadInput(unknown("facility", facility_id, facilities))
        if facility_id in retired:
            raise BadInput(f"{facility_id} is retired, so nothing can be owed for it")
        agreement = agreements[under] if under else _plan(session, facilities[facility_id], agreements)
        if agreement.id not in changed:
            versions |= records.versions(session.db, [Agreement], [agreement.id])
        duties = {duty.id: duty for duty in agreement.duties}
        for usual_duty, fields in given:
            key = _id(usual_duty.id, facility_id)
            ever = (duty for one in versions.get(agreement.id, ()) for duty in one.record.duties)
            same = _with_task(duties.values(), facility_id, usual_duty.task)
            same = same or _with_task(ever, facility_id, usual_duty.task)  # It has been renamed, or removed.
            key = same[0] if key not in duties and len(same) == 1 else key
            own.add(_id(usual_duty.id, facility_id))
            old = duties.get(key) or Duty.model_construct(id=key, facility=facility_id, schedule=())
            duties[key] = old.model_copy(update=fields)
        updated = agreement.model_copy(update={"duties": tuple(duties.values())})
        changed[agreement.id] = updated
        agreements[agreement.id] = updated
    edits = Edits(session, Origins(session), answers, template=own)
    kept = [((), edits.kept_in(agreement, versions.get(agreement.id, []))) for agreement in changed.values()]
    result = store_records(session, kept, by)
    result.corrections = edits.corrections
    result.overwrites = answers.edits == "overwrite"
    name = f"The {kind.replace('_', ' ')} template" if kind else "A template"
    note_import(session, name, result, by, Stored(origin="template"))
    return result


def _with_task(duties: Iterable[Duty], facility_id: str, task: str) -> list[str]:
    return list(dict.fromkeys(duty.id for duty in duties if (duty.facility, duty.task) == (facility_id, task)))


def _plan(session: Session, facility: Facility, agreements: dict[str, Agreement]) -> Agreement:
    if facility.ownership == "private":
        raise BadInput(f"{facility.id} is private, so it needs an agreement and not a plan of the city's")
    agreement_id = _id("plan", facility.site or "")
    fields = {"id": agreement_id, "site": facility.site, "party": CITY, "effective": session.today}
    return agreements.get(agreement_id) or Agreement.parse(fields)


def _id(stem: str, place: str) -> str:
    full_id = f"{stem}-{place}"
    return full_id if len(full_id) <= LONGEST_ID else f"{full_id[:80]}-{sha256(full_id.encode()).hexdigest()[:8]}"
