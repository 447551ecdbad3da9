"""Typing in a reading."""

from datetime import datetime

from fastapi import Response

from monitor.actions.gauges.readings import type_reading
from monitor.actions.gauges.typed import check_typed
from monitor.actions.obligations.reconcile import reconcile_briefly
from monitor.model.depth import without_fraction
from monitor.model.errors import inside
from monitor.model.fields import sentence
from monitor.model.gauges.sources import KINDS, Source
from monitor.model.times import parse_when
from monitor.reports.gauges.readings import not_counted
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.pages.inspections.work_fields import now_fields
from monitor.web.templating import url

router = Pages()


@router.form("/gauge/type", STAFF_OR_DIRECTOR)
def type_in(request: CurrentRequest) -> Response:
    source = request.record(Source)

    def save(entered: Entered) -> Response:
        with inside("at"):
            calendar = request.town.rules.calendar
            when = source.counts_at(parse_when(entered["at"], calendar.zone), calendar)
            if not isinstance(when, datetime):
                raise ValueError("needs the time of day too, since a deadline may run from it")
            # A gauge that is read once a day may be read a little before its hour.
            calendar.not_in_future(
                calendar.start(calendar.day(when)) if source.daily_at else when, request.town.clock()
            )
            at = calendar.start(when)
        with inside("value"):
            # A person reads the level itself, even where the sensor measures down to it.
            value = source.model_copy(update={"height": None}).value_of(without_fraction(entered["value"]))
        if not form.is_confirmed:
            check_typed(request.town, source, at, value)
        fate = type_reading(request.town, source, at, value, request.by)
        reconcile_briefly(request.town)
        said = {"corrected": "Saved, in place of the earlier value for that time.", "repeated": "That is on record."}
        with request.town.view() as session:
            faults = [one for one in not_counted(session, source, 1, at + datetime.resolution) if one.reading.at == at]
        caveats = (f"It counts no rain. {one.remark}." for one in faults)
        return request.redirect(url("gauge", source.id), " ".join([said.get(fate, "Saved."), *caveats]))

    hint = ""
    if source.kind:
        hint = f"{sentence(KINDS[source.kind])}."
    elif source.height:
        hint = "The level itself, not the distance down."
    fields = [
        Field("value", f"Reading ({source.unit})", "number", hint, required=True),
        Field("at", "Read at", "moment", required=True),
    ]
    title = f"Type in a reading for {source.name or source.id}"
    form = Form(request, title, fields, now_fields(request), back=url("gauge", source.id))
    return form.handle(save)
