"""Choosing what goes on a round, from a list or by area on the map."""

import sys
from math import isfinite

from fastapi import Response
from fastapi.responses import JSONResponse

from monitor.actions.inspections import rounds
from monitor.model.errors import BadInput
from monitor.model.inspections.rounds import MAX_STOPS
from monitor.reports.inspections.rounds.candidates import SHOWN, Area, Candidate, first_candidates
from monitor.reports.inspections.rounds.reported import is_report
from monitor.reports.inspections.rounds.stops import stop_of
from monitor.store.access.roster import roster
from monitor.store.records.search import words_of
from monitor.store.texts import folded
from monitor.web.forms import Entered, Form
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.listing.places import MAX_SENT_WITH_PAGE, wants_places
from monitor.web.page_request import PageRequest
from monitor.web.pages.inspections.rounds.choosing import read_day, round_fields, show_round
from monitor.web.templating import url

router = Pages()
MAX_ROWS = 100


@router.form("/rounds/assign", STAFF_OR_DIRECTOR)
def assign(request: CurrentRequest) -> Response:
    shown = request.query("show") if request.query("show") in SHOWN else "city"
    named = [one for one in request.http.query_params.getlist("obligation") if one.isprintable()][:MAX_ROWS]
    area = _area(request.query("area"))
    is_filtered = area or request.query("to") or request.query("q")
    with request.town.view() as session:
        most = sys.maxsize if is_filtered or wants_places(request) else MAX_SENT_WITH_PAGE
        first, count = first_candidates(session, shown, named, most)
        matching = _matching(request, first)
        form = Form(request, "Assign a round", round_fields(session), submit="Assign the ticked")
        staff = roster(session.db)
    chosen = [one for one in matching if not area or area.holds(one.place.point)]
    is_whole = len(first) == count
    dots = [_dot(one, one.owed.deadline < session.now) for one in reversed(chosen) if one.place.point and is_whole]
    unplaced = sum(not one.place.point for one in matching) if is_whole else 0
    if wants_places(request):
        return JSONResponse({"dots": dots, "missing": unplaced})
    free = [one.owed for one in chosen if named or not one.assignment]
    fits = len({stop_of(one) for one in free}) <= MAX_STOPS and len(chosen) <= MAX_ROWS
    is_narrowed = area or named or shown == "reinspections"

    def save(entered: Entered) -> Response:
        day = read_day(request, entered["day"])
        done = rounds.assign(request.town, request.all_posted("obligations"), entered["inspector"], day, request.by)
        return show_round(request, done, entered["inspector"], day)

    form.initial = {
        "inspector": request.query("inspector") or request.person.id,
        "day": request.query("day") or session.today,
        "obligations": [one.id for one in free] if is_narrowed and fits else [],
    }
    form.template = "inspections/rounds/assign.html"
    form.extra = {
        "rows": chosen[:MAX_ROWS],
        "count": len(chosen) if is_whole else count,
        "shown": shown,
        "choices": SHOWN,
        "area": area,
        "fits": fits,
        "is_report": is_report,
        "dots": dots,
        "unplaced": unplaced,
        "later": None if is_whole else url("rounds/assign", show=shown, places=1),
        "inspector_names": staff.addresses | staff.names,
    }
    return form.handle(save)


def _matching(request: PageRequest, every: list[Candidate]) -> list[Candidate]:
    calendar = request.town.rules.calendar
    if request.query("to"):
        last = calendar.end(read_day(request, request.query("to"), "to"))
        every = [one for one in every if one.reinspection or one.owed.deadline <= last]
    words = words_of(request.query("q"))

    def has_words(one: Candidate) -> bool:
        text = folded(f"{one.place.name} {one.place.address or ''} {one.owed.task} {one.party}")
        return all(word in text for word in words)

    return list(filter(has_words, every)) if words else every


def _area(text: str) -> Area | None:
    if not text:
        return None
    try:
        south, west, north, east = map(float, text.split(","))
        if all(map(isfinite, (south, west, north, east))):
            return Area(min(south, north), min(west, east), max(south, north), max(west, east))
    except ValueError:
        pass
    raise BadInput("The area should be four numbers: south, west, north and east. Choose it on the map again.")


def _dot(one: Candidate, is_late: bool) -> dict[str, object]:
    tone = "plain" if one.assignment else "warn" if one.reinspection else "bad" if is_late else "wet"
    return {"name": one.place.name, "status": one.owed.task, "tone": tone, "at": one.place.point}
