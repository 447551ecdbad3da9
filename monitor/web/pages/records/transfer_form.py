"""The form for a transfer of responsibility."""

from monitor.model.errors import BadInput
from monitor.store.records import context
from monitor.web.editing import party_choices
from monitor.web.event_form import EventForm, FormContext
from monitor.web.forms import Entered, Field
from monitor.web.pages.inspections.work_fields import labelled


def transfer_form(form_context: FormContext) -> EventForm:
    db, rules, now = form_context.session
    defects = labelled(
        form_context.request,
        [o for o in form_context.owed if not o.outcome and (o.kind == "finding" or o.deadline < now)],
    )

    def gone_through(given: Entered) -> Entered:
        if set(given.get("defects", [])) != set(defects):
            raise BadInput("must each be ticked, or put right first", "defects")
        return given

    hint = "Tick each one that you have gone through with both parties. They stay with the present one."
    parts = [
        Field("to", "To", "select", required=True, choices=party_choices(context.whole(db, rules))),
        *([Field("defects", "Open defects", "checks", hint, choices=defects)] if defects else []),
        Field("approved_by", "Approved by", required=True),
    ]
    lead = "" if defects else "No defect is open. "
    lead += "The new party is mailed a welcome, with the handover pack."
    return EventForm(
        "Transfer responsibility", parts, lead, {}, {"under": form_context.history.record.id}, (), gone_through
    )
