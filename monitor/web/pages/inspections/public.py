"""Inspection results for anyone to read, once the setting is on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fastapi import Response

from monitor.ingest.facility_types import read_checklists
from monitor.model.records.places import Facility
from monitor.reports.inspections.public_results import PublicRecord
from monitor.store.database import AnyRow
from monitor.store.records import context, listed, retirements
from monitor.web.guard import OPEN, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row
from monitor.web.page_request import found
from monitor.web.templating import spaced, url

router = Pages()


@router.page("/public", OPEN)
def list_facilities(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, _ = session
        found(rules.settings.public_results or None)

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            names = context.load(db, rules, [], facilities=(row.id for row in rows))
            for facility in (names.facilities[row.id] for row in rows):
                name = Cell(names.facility(facility.id) or "", url("public/facility", facility.id))
                site = names.sites[facility.site or ""]
                yield name, names.site(site.id), site.address, spaced(facility.type)

        not_active = [*retirements.every(db, rules.calendar).facilities, *listed.planned(db)]
        types = {kind: spaced(kind) for kind in listed.categories(db, Facility)}
        selection = replace(listed.facilities(without=not_active), filters={"Type": listed.labelled(types)})
        choices = {shown for shown in types.values() if shown}
        choices = {one for one in choices if selection.where(selection.filters["Type"](one.casefold())).count(db, 1)}
        listing = Listing(
            request,
            "Inspection results",
            ("Facility", "Site", "Address", "Type"),
            Paged(session, selection, draw),  # With no kind, as the town's own columns are not public.
            ["Type"],
            lead="Choose a stormwater facility to see its inspections.",
            choices={"Type": sorted(choices)},
        )
    return listing.show()


@router.page("/public/facility", OPEN)
def show_results(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        found(session.rules.settings.public_results or None)
        facility = request.version(session, Facility).record
        record = PublicRecord(session, facility, read_checklists(request.town.home))
        values: dict[str, Any] = {"results": record.visits, "open_repairs": record.open_repairs}
        names = context.load(session.db, session.rules, [], facilities=[facility.id])
    return request.render("inspections/public.html", names.place_of(facility.id), **values)
