"""The forms for snowmelt: under one agreement or permit, and all over town."""

from fastapi import Response

from monitor.actions.gauges.snowmelt import counting_snowmelt, record_melt, standing_batches, take_back
from monitor.model.errors import BadInput
from monitor.model.events.gauges import Snowmelt
from monitor.model.fields import counted
from monitor.schedules.rain.snowmelt import least_snow
from monitor.store.records import context
from monitor.web.event_form import EventForm, FormContext, saying_who_reads
from monitor.web.forms import Entered, Field, Form, Preview, new_key, posted_key
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.pages.inspections.work_fields import now_fields

router = Pages()
SNOW = Field("snow", "Depth of the snow", hint="Before it melted. Such as 4 in or 10 cm.", required=True)
_SEEN_BY = Field("by", "Who saw it")
_MAX_EARLIER = 10


def snowmelt_form(form_context: FormContext) -> EventForm:
    history = form_context.history
    least = least_snow(history)
    lead = f"Give the time at which runoff began. It counts after {least.words} of snow." if least else ""
    initial = now_fields(form_context.request)
    return EventForm("Record snowmelt", [SNOW, _SEEN_BY], lead, initial, {"under": history.record.id}, is_timed=True)


@router.form("/snowmelt", STAFF_OR_DIRECTOR)
@may_take_long("Snowmelt")
def record_snowmelt(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        counting = counting_snowmelt(session)
        names = context.load(session.db, session.rules, [], counting)
        earlier = list(standing_batches(session).items())[:_MAX_EARLIER]
    places = {under: f"{names.place(under)} ({under})" for under in counting}
    places = dict(sorted(places.items(), key=lambda place: place[1].casefold()))
    parts = [
        SNOW,
        Field("at", "When runoff began", "moment", required=True),
        Field("under", "Where", "checks", "Untick any site that had no runoff.", True, places),
        _SEEN_BY,
        Field("note", "Note", "area"),
    ]
    initial = now_fields(request) | {"under": list(places)}
    form = Form(request, "Record snowmelt", saying_who_reads(parts, Snowmelt), initial, "Preview")
    form.lead = "No gauge measures snowmelt. This records it at each site that is ticked, and tells whoever owes work."
    form.back = "/gauges"
    form.hidden = new_key()
    form.template = "gauges/snowmelt.html"
    form.extra = {"places": places, "earlier": earlier, "names": names}

    def save(entered: Entered) -> Response | Preview:
        if not request.posted("at-time"):
            raise BadInput("needs the time too, since deadlines run from it", "at")
        chosen = entered.pop("under")
        melted = record_melt(request.town, entered, chosen, posted_key(request), request.by, keep=form.is_previewed)
        if not form.is_previewed:
            return Preview({"melted": melted})
        made = counted(len(melted.owed), "obligation") if melted.owed else "nothing due"
        return request.redirect("/snowmelt", f"Saved. It made {made}.")

    return form.handle(save)


@router.button("/snowmelt/undo", STAFF_OR_DIRECTOR)
@may_take_long("Taking back snowmelt")
def take_snowmelt_back(request: CurrentRequest) -> Response:
    count = take_back(request.town, request.posted("key"), request.by)
    said = f"Taken back at {counted(count, 'place')}." if count else "That snowmelt had already been taken back."
    return request.redirect("/snowmelt", said)
