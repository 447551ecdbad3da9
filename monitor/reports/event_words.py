"""Events in the words of a page."""

from monitor.model.context import Context
from monitor.model.events import (
    AboutDuties,
    AboutGuarantee,
    AsBuilt,
    Cost,
    Event,
    Extension,
    Transfer,
    Void,
    Waiver,
    Work,
)
from monitor.model.history import History
from monitor.model.money import as_dollars

TITLES = {
    "work": "Work done",
    "extension": "Deadline extended",
    "waiver": "Waived",
    "transfer": "Responsibility transferred",
    "as_built": "As-builts submitted",
    "cost": "City cost",
    "approval": "Release approved",
    "release": "Money released",
    "void": "Entry voided",
    "applied": "Applied",
    "info_received": "More information received",
    "issued": "Permit issued",
    "denied": "Permit denied",
    "work_started": "Construction started",
    "work_paused": "Construction paused",
    "work_resumed": "Construction resumed",
    "stabilized": "Site stabilized",
}
RESULTS = {"ok": "OK", "problem": "Problem", "not_applicable": "Not applicable"}


def title_of(event: Event) -> str:
    return "Inspection" if isinstance(event, Work) and (event.checklist or event.findings) else TITLES[event.type]


def result_of(work: Work) -> str:
    return "Problems found" if work.findings else "No problem found" if work.checklist else "Done"


def tasks_of(event: AboutDuties, history: History) -> list[str]:
    tasks = {duty.id: duty.task for duty in history.every_duty}
    tasks |= {finding.id: finding.text for _, _, finding in history.findings()}
    return [tasks.get(name) or name for name in event.named]


def facts_of(event: Event, history: History, context: Context) -> list[tuple[str, str]]:
    facts: list[tuple[str, str | None]] = []
    if isinstance(event, AboutDuties):
        facts.append(("For", "; ".join(tasks_of(event, history))))
    if isinstance(event, Work):
        facts += [("Phase", event.phase), ("Found", "; ".join(finding.text for finding in event.findings))]
    elif isinstance(event, Extension):
        facts.append(("Until", history.calendar.words(event.until)))
    elif isinstance(event, Waiver | Void):
        facts.append(("Reason", event.reason))
    elif isinstance(event, Transfer):
        facts += [("To", context.party(event.to)), ("Approved by", event.approved_by)]
    elif isinstance(event, AsBuilt):
        facts += [("Engineer", event.engineer), ("License", event.license)]
    elif isinstance(event, Cost | AboutGuarantee):
        facts.append(("Amount", f"{as_dollars(event.amount)}, {event.portion} portion"))
        facts.append(("Guarantee", event.guarantee if isinstance(event, AboutGuarantee) else None))
    return [(label, value) for label, value in [*facts, ("By", event.by), ("Note", event.note)] if value]
