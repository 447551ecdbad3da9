"""Reads the schedules that a records file gives in words."""

from monitor.actions.records.checks import Listed
from monitor.model.errors import BadInput, Place, Problem
from monitor.model.pack import Pack
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.base import Record
from monitor.store.records import records
from monitor.store.session import Session
from monitor.wording.reading import schedules_in


def with_wording_read(session: Session, found: Listed) -> Listed:
    read: list[tuple[Place, Record]] = []
    problems = []
    for place, record in found:
        if isinstance(record, Agreement) and any(one.wording for duty in record.duties for one in duty.schedule):
            stored = records.one(session.db, Agreement, record.id)
            before = {duty.id: duty for duty in stored.duties} if stored else {}
            duties = []
            for index, duty in enumerate(record.duties):
                try:
                    duties.append(_read(duty, before.get(duty.id), session.rules.pack))
                except ValueError as question:
                    problems.append(Problem((*place, "duties", index, "schedule"), str(question)))
            record = record.model_copy(update={"duties": tuple(duties)})
        read.append((place, record))
    if problems:
        raise BadInput.of(problems)
    return read


def _read(duty: Duty, before: Duty | None, pack: Pack) -> Duty:
    words = "; ".join(one.wording for one in duty.schedule if one.wording)
    # The same words keep their meaning, whether the pack's seasons have changed or someone settled it by hand.
    if before and before.wording == words and all(one.wording for one in duty.schedule):
        schedule = before.schedule
    else:
        schedule = tuple(
            s for one in duty.schedule for s in (schedules_in(one.wording, pack) if one.wording else [one])
        )
    return duty.model_copy(update={"schedule": schedule, "wording": duty.wording or words or None})
