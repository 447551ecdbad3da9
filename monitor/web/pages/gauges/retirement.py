"""Retiring a gauge or sensor, and putting it back in use."""

from fastapi import Response

from monitor.actions.gauges.retirement import reinstate_source, retire_source
from monitor.model.gauges.sources import Source
from monitor.reports.gauges.reliance import duties_relying_on, sites_using
from monitor.store.records import records
from monitor.web.forms import Entered, Field, Form, Preview, effect_preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.templating import counted, url

router = Pages()


@router.form("/gauge/retire", STAFF_OR_DIRECTOR)
def retire_gauge(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        source = request.version(session, Source).record
        sites = sites_using(session, source.id)
        duties = list(duties_relying_on(session, source))
        others = {
            one.id: one.name or one.id
            for one in records.every(session.db, Source).values()
            if one.measures == "rain" and not one.retired and one.id != source.id
        }

    def save(entered: Entered) -> Response | Preview:
        successor = entered.get("successor")
        effect = retire_source(request.town, source.id, entered["reason"], successor, request.by, not form.is_previewed)
        if form.is_previewed:
            return request.redirect(url("gauge", source.id), "It is retired.")
        notes = ["It would take no more messages, and never be reported silent."]
        if successor:
            notes.append(f"{others[successor]} would take its place at {counted(len(sites), 'site')}.")
        elif duties:
            notes.append(f"It would no longer trigger {counted(len(duties), 'duty')}. Today would warn of that.")
        return effect_preview(effect, notes)

    fields = [Field("reason", "Reason", hint="Only staff can read this.", required=True)]
    if sites:
        hint = "From today. If you choose none, they see no rain unless a backup stands in."
        fields.append(Field("successor", "Its sites use instead", "select", hint, choices=others))
    lead = "Its readings, and all that they triggered, stay on record. It can be put back in use."
    title = f"Retire {source.name or source.id}"
    form = Form(request, title, fields, {}, "Preview the effect", lead, url("gauge", source.id))
    form.template = "gauges/retire.html"
    form.extra = {"source": source, "sites": sites, "duties": duties}
    return form.handle(save)


@router.form("/gauge/reinstate", STAFF_OR_DIRECTOR)
def reinstate_gauge(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        source = request.version(session, Source).record

    def save(_: Entered) -> Response | Preview:
        effect = reinstate_source(request.town, source.id, request.by, not form.is_previewed)
        if form.is_previewed:
            return request.redirect(url("gauge", source.id), "It is back in use.")
        return effect_preview(effect, ["It would take messages again, with the key that it had."])

    lead = "A site that was given another gauge keeps that one, until you edit the site."
    title = f"Put {source.name or source.id} back in use"
    form = Form(request, title, [], {}, "Preview the effect", lead, url("gauge", source.id))
    return form.handle(save)
