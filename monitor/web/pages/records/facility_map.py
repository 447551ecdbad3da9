"""The map of the facilities, and the rows that it shares with their list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from fastapi import Response
from fastapi.responses import JSONResponse

from monitor.model.records.places import Facility
from monitor.reports.records.facilities import STATUSES, Listed, in_order
from monitor.store.obligations import facility_states
from monitor.store.obligations.listed import never_inspected
from monitor.store.records import listed, retirements
from monitor.store.selection import Selection
from monitor.store.session import Session
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row, dated, status
from monitor.web.listing.places import MAX_SENT_WITH_PAGE, wants_places
from monitor.web.page_request import PageRequest
from monitor.web.templating import tone, url

router = Pages()
NEVER = {"Last inspected": ["Never"]}
"""A more pressing status hides "Never inspected", so this filter finds them all."""


def paged_facilities(
    request: PageRequest, session: Session, selection: Selection, draw: Callable[[Listed, Cell, Cell | None], Row]
) -> Paged:
    """`draw` is also given the cells for the status and the last inspection."""
    wanted = request.query("status").casefold()
    statuses = [one for one in STATUSES if wanted in ("", one)]
    if request.query("last-inspected").casefold() == "never":
        selection = replace(selection, filters={**selection.filters, "Last inspected": lambda _: never_inspected()})

    def draw_all(batch: Sequence[Listed]) -> Iterator[Row]:
        inspected = {
            one.facility: dated(one.last_inspected, session.rules.calendar) if one.last_inspected else Cell("Never")
            for one in facility_states.named(session.db, (one.id for one in batch)).values()
            if one.last_inspected or one.status == "active"
        }
        for one in batch:
            state = one.standing.status
            yield draw(one, status(state)._replace(order=STATUSES.index(state)), inspected.get(one.id))

    return Paged(session, selection, draw_all, Facility, lambda among: in_order(session, among, statuses))


@router.page("/map", ANY_ROLE)
def show_map(request: CurrentRequest) -> Response:
    spots = {}
    legend = [one for one in STATUSES if one != "retired"]

    def draw(one: Listed, state: Cell, inspected: Cell | None) -> Row:
        link = url("facility", one.id)
        spots[link] = one.standing.facility.point or one.site.point
        return Cell(one.place, link), state, inspected

    with request.town.view() as session:
        selection = listed.facilities(without=list(retirements.every(session.db, session.rules.calendar).facilities))
        rows = paged_facilities(request, session, selection, draw)
        rows.is_whole = wants_places(request) or selection.count(session.db) <= MAX_SENT_WITH_PAGE
        columns = ("Facility", "Status", "Last inspected")
        choices = NEVER | {"Status": sorted(one.capitalize() for one in legend)}
        listing = Listing(request, "Map", columns, rows, columns[1:], choices=choices)
    markers = [
        {"name": name.text, "url": name.link, "status": state.text, "tone": tone(state.text), "at": spots[name.link]}
        for name, state, *_ in (listing.rows if rows.is_whole else ())
        if name.link and spots[name.link]
    ]
    missing = listing.count - len(markers) if rows.is_whole else 0
    if wants_places(request):
        return JSONResponse({"markers": markers, "missing": missing})
    later = None if rows.is_whole else listing.link(places=1)
    return listing.show("records/map.html", markers=markers, missing=missing, later=later, statuses=legend)
