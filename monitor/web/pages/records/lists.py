"""The lists of sites, facilities, parties and agreements."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fastapi import Response
from sqlalchemy import false

from monitor.model.gauges.radar import is_cell
from monitor.model.gauges.sources import Source
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import as_gauge
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.reports.gauges.rain_cover import RainCover
from monitor.reports.records.facilities import STATUSES, Listed
from monitor.store.database import AnyRow
from monitor.store.obligations.listed import overdue_counts, overdue_order
from monitor.store.records import histories, listed, records
from monitor.store.records.listed import Names
from monitor.store.selection import Key
from monitor.store.session import Session
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row, add_action, dated, number, status
from monitor.web.pages.records.facility_map import NEVER, paged_facilities
from monitor.web.templating import spaced, url

router = Pages()


@router.page("/sites", ANY_ROLE)
def list_sites(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, _, now = session
        gauges = _gauges(session)

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            late = overdue_counts(db, "site", (row.id for row in rows), now)
            for row, site in zip(rows, records.parsed(Site, rows), strict=True):
                name = Cell(site.name or site.id, url("site", site.id))
                yield name, site.address, ", ".join(site.parcels), gauges[row.category], number(late[site.id])

        sorts = _sorts(session, "site")
        selection = replace(listed.by_name(Site), filters={"Gauge": listed.labelled(gauges)}, sorts=sorts)
        listing = Listing(
            request,
            "Sites",
            ("Name", "Address", "Parcels", "Gauge", "Overdue"),
            Paged(session, selection, draw, Site),
            ["Gauge"],
            actions=add_action(request, "a site"),
            choices={"Gauge": sorted(set(gauges.values()) - {""})},
        )
    return listing.show()


def _sorts(session: Session, noun: str) -> dict[str, list[Key]]:
    """Of the list of sites, or of parties."""
    address = listed.field_order(session.db, "address")
    return {"Name": listed.name_order(), "Address": address, "Overdue": overdue_order(noun, session.now)}


def _gauges(session: Session) -> dict[str, str]:
    """What the sites of each category get their rain from."""
    db = session.db
    cover = RainCover(session)
    sources = {}
    for category in listed.categories(db, Site):
        if category and not is_cell(category):
            sources[category] = category
        else:
            found = cover.sources(records.parsed(Site, listed.first_in(db, Site, category))[0])
            sources[category] = found.gauge if found else ""
    names = Names(db, Source).load(sources.values())
    return {one: (as_gauge(gauge).name or "") if is_cell(gauge) else names[gauge] for one, gauge in sources.items()}


@router.page("/facilities", ANY_ROLE)
def list_facilities(request: CurrentRequest) -> Response:
    calendar = request.town.rules.calendar

    def draw(one: Listed, state: Cell, inspected: Cell | None) -> Row:
        facility, _, owed = one.standing
        return (
            Cell(one.name, url("facility", one.id)),
            Cell(one.site.name or one.site.id, url("site", one.site.id)),
            one.id,
            spaced(facility.type),
            dated(owed.due if owed else None, calendar),
            state,
            inspected,
        )

    with request.town.view() as session:
        types = {kind: spaced(kind) for kind in listed.categories(session.db, Facility)}
        sorts = {"Name": listed.name_order(), "Site": listed.site_order(session.db), "Id": listed.id_order(session.db)}
        selection = replace(listed.facilities(), filters={"Type": listed.labelled(types)}, sorts=sorts)
        choices = {"Status": sorted(one.capitalize() for one in STATUSES), "Type": sorted(set(types.values()) - {""})}
        listing = Listing(
            request,
            "Facilities",
            ("Name", "Site", "Id", "Type", "Next due", "Status", "Last inspected"),
            paged_facilities(request, session, selection, draw),
            ("Status", "Type", "Last inspected"),
            actions=add_action(request, "a facility"),
            choices=NEVER | choices,
        )
    return listing.show("records/facilities.html")


@router.page("/parties", ANY_ROLE)
def list_parties(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, _, now = session
        kinds = {kind: spaced(kind) for kind in listed.categories(db, Party)}

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            names = Names(db, Party).load(row.id for row in rows)
            late = overdue_counts(db, "party", names, now)
            for party in records.parsed(Party, rows):
                name = Cell(names[party.id], url("party", party.id))
                emails = ", ".join(party.emails_on(session.today))
                yield name, spaced(party.kind), emails, party.address, number(late[party.id])

        sorts = _sorts(session, "party")
        selection = replace(listed.by_name(Party), filters={"Kind": listed.labelled(kinds)}, sorts=sorts)
        listing = Listing(
            request,
            "Parties",
            ("Name", "Kind", "Email", "Address", "Overdue"),
            Paged(session, selection, draw, Party),
            ["Kind"],
            actions=add_action(request, "a party"),
            choices={"Kind": sorted(set(kinds.values()) - {""})},
        )
    return listing.show()


@router.page("/agreements", ANY_ROLE)
def list_agreements(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, _ = session
        today = session.today
        ended = listed.has_ended(today)
        replaced = listed.is_superseded(db)
        states = {"active": ~ended, "ended": ended & ~replaced, "superseded": ended & replaced}

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            agreements = records.parsed(Agreement, rows)
            found = histories.load(db, rules, (one.id for one in agreements), visits=False)
            responsible = {one.id: found[one.id].responsible(today, one) for one in agreements}
            sites = Names(db, Site).load(one.site for one in agreements)
            parties = Names(db, Party).load(responsible.values())
            superseded = listed.superseded_among(db, (one.id for one in agreements if one.has_ended(today)))
            for one in agreements:
                yield (
                    Cell(one.id, url(Agreement.noun, one.id)),
                    Cell(sites[one.site], url("site", one.site)),
                    parties[responsible[one.id]],
                    one.document,
                    dated(one.effective, rules.calendar),
                    number(len(one.duties)),
                    status("superseded" if one.id in superseded else "ended" if one.has_ended(today) else "active"),
                )

        sorts = {
            "Id": listed.name_order(),
            "Site": listed.site_order(db),
            "Document": listed.field_order(db, "document"),
        }
        filters = {"Status": lambda wanted: states.get(wanted, false())}
        selection = replace(listed.by_name(Agreement), filters=filters, sorts=sorts)
        actions = add_action(request, "an agreement")
        listing = Listing(
            request,
            "Agreements",
            ("Id", "Site", "Responsible", "Document", "Effective", "Duties", "Status"),
            Paged(session, selection, draw, Agreement),
            ["Status"],
            actions=actions | ({"Read many exhibits": "/exhibits"} if actions else {}),
            choices={"Status": [state.capitalize() for state in states]},
        )
    return listing.show()
