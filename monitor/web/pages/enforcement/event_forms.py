"""The forms for the steps of an enforcement case, and for what becomes of them."""

from dataclasses import replace
from typing import assert_never

from monitor.enforcement.cases import Case, cases_of, rungs_for
from monitor.model.enforcement.ladders import BILL, Rung
from monitor.model.events.enforcement import AboutStep, Appeal, CaseClosed, Decision, Mailing, Retraction
from monitor.reports.records.event_words import title_of
from monitor.web.event_form import EventForm, FormContext
from monitor.web.forms import Entered, Field
from monitor.web.page_request import found
from monitor.web.pages.inspections.work_fields import clock_fields, labelled

_REASON = Field("reason", "Reason", "area", required=True)
_OUTCOMES = {
    "granted": "Granted: the step falls",
    "denied": "Denied: the step stands",
    "modified": "Modified: it stands, with changes",
    "withdrawn": "Withdrawn",
}


def step_form(form_context: FormContext) -> EventForm:
    request = form_context.request
    history = form_context.history
    case = found(_case(form_context, request.query("case"))) if request.query("case") else None
    rung = found(
        {rung.id: rung for rung in rungs_for(history)}.get(BILL if form_context.kind == BILL else request.query("step"))
    )
    parts, initial = _about_the_violation(form_context, rung, case)
    if rung.does == "work" and case:
        parts += _left_open(form_context, case)
    if rung.allows or rung.does == "notice":
        usual = f"If empty: {rung.allows} from the step's date." if rung.allows else ""
        parts.append(Field("until", "Pay by" if rung.id == BILL else "Deadline", "date", usual, not rung.allows))
    if "interest" in rung.adds:
        parts.append(
            Field("rate", "Interest", "number", "Percent a year, as simple interest from the day of each cost.")
        )
    if "legal_costs" in rung.adds:
        parts.append(Field("legal_costs", "Legal costs", "number", "In dollars."))
    if rung.does == "conviction":
        parts.append(Field("provision", "Provision violated", hint="Its section number.", required=True))
        parts.append(Field("forfeiture", "Forfeiture", "number", f"In dollars, as the court set it. {_ranges(case)}"))
    lead = f"Under {rung.clause}. " if rung.clause else ""
    if rung.letter:
        lead += "Nothing is sent until someone prints and mails it."
    fixed = {"under": history.record.id, "step": rung.id, "case": case.id if case else None}
    submit = "Approve, and make the letter" if rung.letter else "Save"
    form = EventForm(rung.name, parts, lead, initial, fixed, submit=submit)
    if rung.allows and rung.allows.is_elapsed:
        form.is_timed = True
        form.initial |= clock_fields(request)
    return form


def _case(form_context: FormContext, case_id: str) -> Case | None:
    """Even one that was voided while its form was open, so that the refusal keeps what was typed."""
    history = form_context.history
    if case_id in history.voids:
        history = replace(history, entries=[entry for entry in history.entries if entry is not history.voids[case_id]])
    return cases_of(history, {obligation.id: obligation for obligation in form_context.owed}).get(case_id)


def _left_open(form_context: FormContext, case: Case) -> list[Field]:
    choices = labelled(form_context.request, [one for one in case.owed if not one.outcome and one.kind != "permit"])
    hint = "Record this step once the work is done. It closes all that you do not tick here."
    return [Field("leaves_open", "Still to be put right", "checks", hint, choices=choices)] if choices else []


def _about_the_violation(form_context: FormContext, rung: Rung, case: Case | None) -> tuple[list[Field], Entered]:
    if case and rung.does != "notice":
        return [], {}
    party = case.party if case else form_context.request.query("party")
    now = form_context.session.now
    unclosed = [o for o in form_context.owed if not o.outcome and party in ("", o.party)]
    is_work = rung.does == "work"
    overdue = [o for o in unclosed if o.deadline < now and not is_work]
    words = form_context.history.calendar.words
    parts = [
        Field(
            "obligations",
            "The work put these right, and closes them" if is_work else "It is put right when these are done",
            "checks",
            choices=labelled(form_context.request, unclosed),
        ),
        Field("violation", "The violation", "area", required=True),
        Field("remedy", "What must be done", "area", required=rung.does == "notice"),
    ]
    return parts, {
        "obligations": [o.id for o in overdue],
        "violation": "\n".join(f"{o.task}: this was due {words(o.due)}, and has not been done." for o in overdue),
        "remedy": "\n".join(dict.fromkeys(f"{o.task}." for o in overdue)),
    }


def _ranges(case: Case | None) -> str:
    fines = case.ladder.forfeitures if case else None
    if not fines:
        return "The rule pack gives no range."
    return f"{fines.first.words}; for the same provision again within {fines.repeat_within}, {fines.repeat.words}."


def follow_up_form(form_context: FormContext) -> EventForm:
    history = form_context.history
    entry = found(next((entry for entry in history.entries if entry.id == form_context.request.query("event")), None))
    fixed = {"under": history.record.id, "event": entry.id}
    lead = f"About the {title_of(entry.event, history).lower()} of {history.calendar.words(entry.event.at)}."
    blank = form_context.blank
    assert isinstance(blank, AboutStep)
    match blank:
        case Mailing():
            statuses = {"mailed": "Mailed", "received": "Received", "returned": "Returned undelivered"}
            parts = [
                Field("status", "It was", "radios", required=True, choices=statuses),
                Field("number", "Certified-mail number"),
            ]
            initial = {"status": form_context.request.query("status") or "mailed"}
            return EventForm("Record a mailing", parts, lead, initial, fixed)
        case Appeal():
            aims = {"reversal": "A reversal", "variance": "A variance"}
            parts = [
                Field("by", "Brought by", required=True),
                Field("seeks", "It seeks", "radios", required=True, choices=aims),
            ]
            return EventForm("Record an appeal", parts, lead, {"seeks": "reversal"}, fixed)
        case Decision():
            parts = [
                Field("outcome", "Outcome", "radios", required=True, choices=_OUTCOMES),
                Field("until", "New deadline, if any", "date"),
            ]
            return EventForm("Record an appeal's outcome", parts, lead, fixed=fixed)
        case Retraction():
            return EventForm("Retract an order", [_REASON], lead, fixed=fixed)
        case CaseClosed():
            return EventForm("Close a case", [_REASON], lead, fixed=fixed)
        case _:
            assert_never(blank)
