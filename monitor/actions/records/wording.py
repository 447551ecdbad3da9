"""Reads the schedules and cure periods that a file gives in words. Each duty keeps the meanings that it rests on."""

from typing import TypeVar

from monitor.actions.records.checks import Listed
from monitor.model.errors import BadInput, Place, Problem
from monitor.model.inspections.cures import Stated
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.base import Record
from monitor.model.records.places import Site
from monitor.model.settings import Rules
from monitor.reports.records.wording import meanings_in
from monitor.store.records import records
from monitor.store.session import Session
from monitor.wording.cures import cure_period
from monitor.wording.reading import read_wording, schedules_in

D = TypeVar("D", bound=Duty)
_WITH_DUTIES: tuple[type[Agreement | Permit | Site], ...] = (Agreement, Permit, Site)


def with_wording_read(session: Session, found: Listed) -> Listed:
    read: list[tuple[Place, Record]] = []
    problems = []
    rules = session.rules
    every: dict[tuple[str, str], Agreement | Permit | Site] = {}
    for kind in _WITH_DUTIES:
        named = records.named(session.db, kind, (one.id_in_store for _, one in found if isinstance(one, kind)))
        every |= {(kind.noun, record_id): one for record_id, one in named.items()}
    for place, record in found:
        if isinstance(record, Agreement | Permit | Site):
            stored = every.get((record.noun, record.id))
            before = {duty.id: duty for duty in stored.duties} if stored else {}
            duties = []
            for index, duty in enumerate(record.duties):
                try:
                    duties.append(with_meanings(_read(duty, before.get(duty.id), rules), before.get(duty.id), rules))
                except ValueError as question:
                    problems.append(Problem((*place, "duties", index, "schedule"), str(question)))
            # A file that says nothing of its questions has not answered them, nor lifted any special condition.
            unsaid = {"questions" if isinstance(record, Agreement) else "duties"} - record.model_fields_set
            kept = {name: getattr(stored, name) for name in unsaid if stored}
            if duties or kept:
                record = record.model_copy(update={"duties": tuple(duties)} | kept)
        if isinstance(record, Agreement):
            record = _with_cures_read(record, place, problems)
        read.append((place, record))
    if problems:
        raise BadInput.of(problems)
    return read


def _with_cures_read(agreement: Agreement, place: Place, problems: list[Problem]) -> Agreement:
    def read(stated: Stated, *inner: str | int) -> Stated:
        try:
            return stated if stated.within else stated.model_copy(update={"within": cure_period(stated.wording or "")})
        except ValueError as question:
            problems.append(Problem((*place, *inner), str(question)))
            return stated

    cures = tuple(read(one, "cures", index, "within") for index, one in enumerate(agreement.cures))
    return agreement.model_copy(update={"cure": agreement.cure and read(agreement.cure, "cure"), "cures": cures})


def with_meanings(duty: D, before: Duty | None, rules: Rules) -> D:
    """With those that its words were read by. It has none if its schedule was set by hand."""
    if duty.meanings and (not before or duty.meanings != before.meanings):
        return duty
    if before and (before.wording, before.schedule) == (duty.wording, duty.schedule):
        used = before.meanings
    else:
        used = meanings_in(duty.wording or "", rules.settings.meanings)
        read = read_wording(duty.wording or "", rules.pack, dict(used)).schedules if used else ()
        used = used if (set(read) <= set(duty.schedule) if read else used == duty.meanings) else ()
    return duty if used == duty.meanings else duty.model_copy(update={"meanings": used})


def _read(duty: Duty, before: Duty | None, rules: Rules) -> Duty:
    words = "; ".join(one.wording for one in duty.schedule if one.wording)
    if not words:
        return duty
    # The same words keep their meaning, whether the pack's seasons have changed or someone settled it by hand.
    if before and before.wording == words and all(one.wording for one in duty.schedule):
        schedule = before.schedule
    else:
        schedule = tuple(
            read
            for one in duty.schedule
            for read in (schedules_in(one.wording, rules.pack, rules.settings.meanings) if one.wording else [one])
        )
    return duty.model_copy(update={"schedule": schedule, "wording": duty.wording or words})
