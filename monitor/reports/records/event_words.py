"""Events in the words of a page."""

from datetime import date

from monitor.enforcement.cases import ladder_of
from monitor.model.events.base import Event, Void
from monitor.model.events.enforcement import Step
from monitor.model.events.obligations import AboutDuties, Extension, Waiver, Work
from monitor.model.events.permits import STEP_NAMES, AboutPermit, Reached
from monitor.model.events.records import AsBuilt, Transfer
from monitor.model.money.cents import as_dollars
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.reports.permits import permit_words

TITLES = {
    "work": "Work done",
    "extension": "Deadline extended",
    "waiver": "Waived",
    "transfer": "Responsibility transferred",
    "cost": "City cost",
    "approval": "Release approved",
    "release": "Money released",
    "payment": "Payment",
    "tax_roll": "Put on the tax roll",
    "refund": "Refund",
    "stage": "Stage allowed",
    "default_notice": "Notice of default",
    "draw": "Money drawn",
    "renewal": "Guarantee renewed",
    "non_renewal": "Notice of non-renewal",
    "replacement": "Guarantee replaced",
    "opening_balance": "Opening balance",
    "enforcement": "Enforcement step",
    "bill": "Bill",
    "mailing": "Mailing",
    "retraction": "Order retracted",
    "appeal": "Appeal",
    "decision": "Appeal decided",
    "case_closed": "Case closed",
    "void": "Entry voided",
    "milestone": "Step reached",
    "extended": "Permit extended",
    "notice": "Notice given",
    "submittal": "Application papers received",
    "fee": "Fee paid",
    "figures": "Figures submitted",
    "ruling": "Standards ruled on",
} | STEP_NAMES
RESULTS = {"ok": "OK", "problem": "Problem", "not_applicable": "Not applicable"}
KINDS = {"inspection": "Inspection", "maintenance": "Maintenance"}
VISITS = sorted({*KINDS.values(), TITLES["work"]})
VISIT_RESULTS = ["Problems found", "No problem found", "Done"]
DONE_BY = {"city": "The city", "owner": "The owner"}

_LABELS = {
    "guarantee": "Guarantee",
    "portion": "Portion",
    "amount": "Amount",
    "estimate": "Estimate",
    "released": "Released",
    "drawn": "Drawn",
    "percent": "Percent",
    "retainage": "Percent retained",
    "expires": "Expires",
    "to": "Replaced by",
    "violation": "Violation",
    "remedy": "Remedy",
    "until": "Deadline",
    "rate": "Percent interest",
    "legal_costs": "Legal costs",
    "provision": "Provision",
    "forfeiture": "Forfeiture",
    "status": "It was",
    "number": "Certified-mail number",
    "seeks": "Seeks",
    "outcome": "Outcome",
    "reason": "Reason",
}


def title_of(event: Event, history: History | None = None) -> str:
    if isinstance(event, Step) and history and (ladder := ladder_of(history)) and event.step in ladder.rungs:
        return ladder.rungs[event.step].name
    if isinstance(event, Reached) and history:
        return history.rules.pack.step_name(event.reached)
    if isinstance(event, Work) and (event.kind or event.checklist or event.findings):
        return KINDS[event.kind or "inspection"]
    return TITLES[event.type]


def result_of(work: Work) -> str:
    return VISIT_RESULTS[0 if work.findings else 1 if work.checklist else 2]


def tasks_of(event: AboutDuties, history: History) -> list[str]:
    tasks = {duty.id: duty.task for duty in history.every_duty}
    tasks |= {clock.id: clock.task for clock in history.clocks}
    tasks |= {finding.id: finding.text for _, _, finding in history.findings()}
    return [tasks.get(name) or name for name in event.named]


def facts_of(event: Event, history: History, context: Context) -> list[tuple[str, str]]:
    facts: list[tuple[str, str | None]] = []
    if isinstance(event, AboutDuties):
        facts.append(("For", "; ".join(tasks_of(event, history))))
    if isinstance(event, Work):
        facts += [("Phase", event.phase), ("Found", "; ".join(finding.text for finding in event.findings))]
        facts.append(("On behalf of", DONE_BY.get(event.done_by or "")))
    elif isinstance(event, Extension):
        facts.append(("Until", history.calendar.words(event.until)))
    elif isinstance(event, Waiver | Void):
        facts.append(("Reason", event.reason))
    elif isinstance(event, Transfer):
        facts += [("To", context.party(event.to)), ("Approved by", event.approved_by)]
        facts.append(("Open defects gone through", str(len(event.defects) or "")))
    elif isinstance(event, AsBuilt):
        facts += [("Engineer", event.engineer), ("License", event.license)]
    elif isinstance(event, AboutPermit):
        facts += permit_words.facts_of(event, history)
    else:
        given = ((label, getattr(event, name, None)) for name, label in _LABELS.items())
        facts += [(label, _in_words(value, history)) for label, value in given if value]
    return [(label, value) for label, value in [*facts, ("By", event.by), ("Note", event.note)] if value]


def _in_words(value: object, history: History) -> str:
    if isinstance(value, date):
        return history.calendar.words(value)
    return as_dollars(value) if isinstance(value, int) else str(value)
