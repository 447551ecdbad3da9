"""A case's events in the words of a page."""

from collections.abc import Iterator
from typing import assert_never

from monitor.model.calendar import Calendar
from monitor.model.events.enforcement import Appeal, Bill, CaseClosed, CaseEvent, Decision, Mailing, Retraction, Step
from monitor.reports.money.event_words import dollars_if_any

CASE_TITLES = {
    "enforcement": "Enforcement step",
    "bill": "Bill",
    "mailing": "Mailing",
    "retraction": "Order retracted",
    "appeal": "Appeal",
    "decision": "Appeal decided",
    "case_closed": "Case closed",
}


def case_facts(event: CaseEvent, calendar: Calendar) -> Iterator[tuple[str, str | None]]:
    match event:
        case Step():
            yield "Violation", event.violation
            yield "Remedy", event.remedy
            yield "Deadline", calendar.words(event.until) if event.until else None
            if isinstance(event, Bill):
                yield "Percent interest", str(event.rate or "")
                yield "Legal costs", dollars_if_any(event.legal_costs)
            yield "Provision", event.provision
            yield "Forfeiture", dollars_if_any(event.forfeiture)
        case Mailing():
            yield "It was", event.status
            yield "Certified-mail number", event.number
        case Appeal():
            yield "Seeks", event.seeks
        case Decision():
            yield "Deadline", calendar.words(event.until) if event.until else None
            yield "Outcome", event.outcome
        case Retraction() | CaseClosed():
            yield "Reason", event.reason
        case _:
            assert_never(event)
