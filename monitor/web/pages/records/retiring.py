"""The form that retires a facility."""

from collections.abc import Iterator

from fastapi import Response

from monitor.actions.records.imports import import_records
from monitor.model.records.agreements import Agreement
from monitor.model.records.places import Facility
from monitor.model.records.records_file import Records
from monitor.reports.records import dossier
from monitor.reports.records.readers import STAFF_READ
from monitor.store.records import records
from monitor.store.session import Session
from monitor.web.forms import Entered, Field, Form, Preview, effect_preview, new_key, posted_key
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.pages.inspections.work_fields import clock_fields
from monitor.web.templating import counted, url

router = Pages()
_REASONS = ("Filled in", "Never built", "Replaced by another facility")


@router.form("/facility/retire", STAFF_OR_DIRECTOR)
def retire_facility(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        facility = request.version(session, Facility).record
        about = dossier.of_facility(session, facility)
        notes = list(_notes(session, facility, about))
    back = url("facility", facility.id)

    def save(entered: Entered) -> Response | Preview:
        event = entered | {"type": "retired", "facility": facility.id, "id": f"retired-{posted_key(request)}"}
        effect = import_records(request.town, Records.parse({"events": [event]}), request.by, not form.is_previewed)
        if form.is_previewed:
            return request.redirect(back, "Retired.")
        return effect_preview(effect, notes)

    hint = "What was overdue then counts as missed. Anything else that was open is withdrawn."
    parts = [
        Field("reason", "Reason", hint=STAFF_READ, required=True, choices={reason: reason for reason in _REASONS}),
        Field("at", "Since", "moment", hint, required=True),
    ]
    lead = "Nothing more will be owed for it. Its history stays, and this can be undone."
    title = f"Retire {about.context.place_of(facility.id)}"
    form = Form(request, title, parts, clock_fields(request), "Preview the effect", lead, back, new_key())
    return form.handle(save)


def _notes(session: Session, facility: Facility, about: dossier.Dossier) -> Iterator[str]:
    """What the table of obligations does not show."""
    others = records.at_site(session.db, Facility, facility.site or "")
    is_last = all(other == facility or other.id in about.context.retired for other in others)
    ended = {facility.id, None} if is_last else {facility.id}
    if is_last:
        yield "It is the last facility at its site, so the duties that name no facility end too."
    for history in about.instruments:
        if isinstance(history.record, Agreement) and not history.record.has_ended(session.today):
            tasks = [duty.task or duty.id for duty in history.record.duties if duty.facility in ended]
            if tasks:
                yield f"Under {history.record.id}, this ends {counted(len(tasks), 'duty')}: {'; '.join(tasks)}."
    if any(balance.held for balance in about.balances) or any(not case.closed for case in about.cases):
        yield "Guarantees, debts and enforcement cases stay as they are."
