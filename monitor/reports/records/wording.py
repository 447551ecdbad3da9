"""Says back what a piece of wording was read as."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from monitor.model.fields import sentence
from monitor.model.obligations.schedule import Schedule
from monitor.model.records.agreements import Agreement
from monitor.model.settings import Rules
from monitor.reports.obligations.outlook import next_periods
from monitor.store.records import records
from monitor.store.session import Session

DATES_SHOWN = 4


class SaidBack(NamedTuple):
    wording: str
    words: str
    due: list[date]


def said_back(session: Session, agreements: Sequence[Agreement]) -> list[SaidBack]:
    """Once for each wording that these agreements, not yet stored, give to a duty."""
    stored = records.named(session.db, Agreement, (one.id for one in agreements))
    found = {}
    for agreement in agreements:
        before = {(duty.id, duty.wording) for duty in stored[agreement.id].duties} if agreement.id in stored else ()
        for duty in agreement.duties:
            if duty.wording and duty.wording not in found and (duty.id, duty.wording) not in before:
                due = due_dates(duty.schedule, duty.starts or agreement.effective, session.rules, session.today)
                found[duty.wording] = SaidBack(duty.wording, in_words(duty.schedule, session.rules), due)
    return list(found.values())


def in_words(schedules: Sequence[Schedule], rules: Rules) -> str:
    return sentence(rules.words_of(schedules))


def due_dates(schedules: Sequence[Schedule], anchor: date, rules: Rules, first: date = date.min) -> list[date]:
    """The first few, of all the schedules together."""
    found = (next_periods(schedule, anchor, max(anchor, first), None, rules.calendar) for schedule in schedules)
    return sorted({period.due for periods in found for period in periods})[:DATES_SHOWN]
