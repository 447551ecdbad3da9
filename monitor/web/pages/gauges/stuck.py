"""Staff's word on a storm that a gauge seems to have missed."""

from fastapi import Response

from monitor.actions.gauges.stand_ins import answer_missed
from monitor.model.gauges.sources import Source
from monitor.web.forms import Entered, Field, Form, Preview, effect_preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.templating import url

router = Pages()
_ANSWERS = {
    "stuck": "The gauge was stuck, so count the backup's rain",
    "dry": "The storm missed it, so its own readings stand",
}
_EFFECTS = {
    True: "At each of its sites, the rain of that site's backup would count for this storm.",
    False: "Only the gauge's own rain would count, and this storm would no longer make it suspect.",
    None: "Only the gauge's own rain would count, and the question would be open again.",
}


@router.form("/gauge/missed", STAFF_OR_DIRECTOR)
@may_take_long("A missed storm")
def answer_missed_storm(request: CurrentRequest) -> Response:
    calendar = request.town.rules.calendar
    source = request.record(Source)
    at = calendar.start(request.read_when(request.query("at"), "at"))
    is_undo = bool(request.query("undo"))

    def save(entered: Entered) -> Response | Preview:
        counts = None if is_undo else entered["answer"] == "stuck"
        effect = answer_missed(request.town, source.id, at, counts, request.by, not form.is_previewed)
        if form.is_previewed:
            return request.redirect(url("gauge", source.id), "The answer is taken back." if is_undo else "Saved.")
        return effect_preview(effect, [_EFFECTS[counts]])

    name = source.name or source.id
    day = calendar.words(calendar.day(at))
    title = f"Take back the answer about {name} on {day}" if is_undo else f"Did {name} miss the storm of {day}?"
    fields = [] if is_undo else [Field("answer", "What happened", "radios", required=True, choices=_ANSWERS)]
    lead = "" if is_undo else "A storm can miss one gauge and soak the next. Look in its funnel before you answer."
    form = Form(request, title, fields, {}, "Preview the effect", lead, url("gauge", source.id))
    return form.handle(save)
