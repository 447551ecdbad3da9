"""A source's readings: listing them, and the corrections that wait for staff."""

from datetime import datetime

from fastapi import Response

from monitor.actions.gauges.readings import review_corrections
from monitor.actions.obligations.reconcile import reconcile_briefly
from monitor.model.fields import sentence
from monitor.model.gauges.sources import Source
from monitor.model.times import FAR_AHEAD
from monitor.reports.gauges.readings import judged, not_counted
from monitor.store.gauges import readings
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import PAGE
from monitor.web.templating import counted, url

router = Pages()


@router.page("/gauge/readings", ANY_ROLE)
def list_readings(request: CurrentRequest) -> Response:
    calendar = request.town.rules.calendar
    when = request.read_when(request.query("before"), "before") if request.query("before") else FAR_AHEAD
    before = when if isinstance(when, datetime) else calendar.end(when)
    with request.town.view() as session:
        source = request.version(session, Source).record
        if request.query("faults"):
            rows = not_counted(session, source, PAGE + 1, before)
        else:
            rows = judged(session, source, readings.newest_first(session.db, source.id, before, PAGE + 1))
    older = rows[PAGE].reading.at + datetime.resolution if rows[PAGE:] else None
    title = f"Readings of {source.name or source.id}"
    return request.render("gauges/readings.html", title, source=source, rows=rows[:PAGE], older=older)


@router.button("/gauge/corrections", STAFF_OR_DIRECTOR)
def review_correction(request: CurrentRequest) -> Response:
    at = request.town.rules.calendar.start(request.read_when(request.posted("at"), "at"))
    choice = request.posted("do")
    count = review_corrections(request.town, request.query("id"), at, choice == "accepted", request.by)
    reconcile_briefly(request.town)
    return request.redirect(url("gauge", request.query("id")), f"{sentence(choice)} {counted(count, 'correction')}.")
