"""The map of the facilities."""

from fastapi import Response

from monitor.reports.records.facilities import STATUSES, standings
from monitor.store.records import context
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, status
from monitor.web.templating import tone, url

router = Pages()


@router.page("/map", ANY_ROLE)
def show_map(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
        found = standings(session, names)
    rows = []
    spots = {}
    for facility, state, _ in found:
        if state == "retired":
            continue
        link = url("facility", facility.id)
        rows.append((Cell(names.place_of(facility.id), link), status(state)._replace(order=STATUSES.index(state))))
        for place in (names.sites[facility.site or ""], facility):
            if place.latitude is not None:
                spots[link] = [place.latitude, place.longitude]
    listing = Listing(request, "Map", ("Facility", "Status"), rows, ["Status"])
    markers = [
        {"name": name.text, "url": name.link, "status": state.text, "tone": tone(state.text), "at": spots[name.link]}
        for name, state in listing.rows
        if name.link in spots
    ]
    legend = [one for one in STATUSES if one != "retired"]
    return listing.show("records/map.html", markers=markers, statuses=legend)
