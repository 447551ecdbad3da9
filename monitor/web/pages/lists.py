"""The list of each kind of record."""

from collections import Counter

from fastapi import Response

from monitor.model.messages import NOBODY
from monitor.model.records import Agreement, Permit
from monitor.reports import gauges
from monitor.reports.enforcement import permit_status
from monitor.reports.facilities import STATUSES, standings
from monitor.store import context, heard, histories, obligations, readings
from monitor.web.guard import ANY_ROLE, Here, Pages
from monitor.web.listing import Cell, Listing, Row, dated, number, status
from monitor.web.templating import spaced, url
from monitor.web.visit import Visit

router = Pages()


@router.page("/sites", ANY_ROLE)
def list_sites(here: Here) -> Response:
    with here.town.view() as (db, rules, now):
        names, late = context.whole(db, rules), Counter(o.site for o in obligations.overdue(db, now))
    rows = [
        (
            Cell(names.site(name), url("site", name)),
            site.address,
            ", ".join(site.parcels),
            site.gauge and names.source(site.gauge),
            number(late[name]),
        )
        for name, site in names.sites.items()
    ]
    columns = ("Name", "Address", "Parcels", "Gauge", "Overdue")
    return Listing(here, "Sites", columns, rows, ["Gauge"], actions=_add(here, "a site"), by_name=True).show()


@router.page("/facilities", ANY_ROLE)
def list_facilities(here: Here) -> Response:
    with here.town.view() as session:
        names = context.whole(session.db, session.rules)
        rows = [
            (
                Cell(names.facility(facility.id) or "", url("facility", facility.id)),
                Cell(names.site(facility.site or ""), url("site", facility.site)),
                facility.id,
                spaced(facility.type),
                dated(owed.due if owed else None, session.rules.calendar),
                status(state)._replace(order=STATUSES.index(state)),
            )
            for facility, state, owed in standings(session, names)
        ]
    columns = ("Name", "Site", "Id", "Type", "Next due", "Status")
    return Listing(here, "Facilities", columns, rows, ("Status", "Type"), actions=_add(here, "a facility")).show()


@router.page("/parties", ANY_ROLE)
def list_parties(here: Here) -> Response:
    with here.town.view() as session:
        names, owed = context.whole(session.db, session.rules), obligations.overdue(session.db, session.now)
    late = Counter(obligation.party for obligation in owed)
    rows = [
        (
            Cell(names.party(name), url("party", name)),
            spaced(party.kind),
            ", ".join(party.emails_on(session.today)),
            party.address,
            number(late[name]),
        )
        for name, party in names.parties.items()
    ]
    columns = ("Name", "Kind", "Email", "Address", "Overdue")
    return Listing(here, "Parties", columns, rows, ["Kind"], actions=_add(here, "a party"), by_name=True).show()


@router.page("/agreements", ANY_ROLE)
def list_agreements(here: Here) -> Response:
    rows, successors = [], set()
    with here.town.view() as session:
        names, today = context.whole(session.db, session.rules), session.today
        for history in histories.each(session.db, session.rules, names.agreements, visits=False):
            one = names.agreements[history.record.id]
            successors.add(one.supersedes)
            rows.append(
                [
                    Cell(one.id, url(Agreement.noun, one.id)),
                    Cell(names.site(one.site), url("site", one.site)),
                    Cell(names.party(history.responsible(today, one))),
                    Cell(one.document or ""),
                    dated(one.effective, session.rules.calendar),
                    number(len(one.duties)),
                    status("ended" if one.has_ended(today) else "active"),
                ]
            )
    for row in rows:
        if row[0].text in successors and row[-1] == status("ended"):
            row[-1] = status("superseded")
    columns = ("Id", "Site", "Responsible", "Document", "Effective", "Duties", "Status")
    return Listing(
        here, "Agreements", columns, rows, ["Status"], actions=_add(here, "an agreement"), by_name=True
    ).show()


@router.page("/permits", ANY_ROLE)
def list_permits(here: Here) -> Response:
    with here.town.view() as session:
        names = context.whole(session.db, session.rules)
        found = histories.load(session.db, session.rules, names.permits)
    rows = [
        (
            Cell(name, url(Permit.noun, name)),
            Cell(names.site(permit.site), url("site", permit.site)),
            names.party(found[name].responsible(session.today, permit)),
            spaced(permit.type),
            status(permit_status(found[name], session.now).replace("_", " ")),
        )
        for name, permit in names.permits.items()
    ]
    columns = ("Id", "Site", "Holder", "Type", "Status")
    return Listing(
        here, "Permits", columns, rows, ("Status", "Type"), actions=_add(here, "a permit"), by_name=True
    ).show()


@router.page("/gauges", ANY_ROLE)
def list_gauges(here: Here) -> Response:
    with here.town.view() as session:
        names = context.whole(session.db, session.rules)
        waiting, refused = Counter(row.source for row in readings.waiting(session.db)), gauges.refusal_counts(session)
        health = gauges.healths(session, names.sources.values())
        strays = heard.latest(session.db, NOBODY)
        rows: list[Row] = [
            (
                Cell(names.source(name), url("gauge", name)),
                f"{spaced(source.measures)}, {source.unit}",
                dated(health[name].last, session.rules.calendar),
                session.rules.devices.of(source).name if source.device else "",
                number(refused[name]),
                number(waiting[name]),
                status(health[name].state.replace("ok", "OK")),
            )
            for name, source in names.sources.items()
        ]
    columns = ("Name", "Measures", "Last reading", "Device", "Refused", "Corrections waiting", "Health")
    return Listing(here, "Gauges", columns, rows, actions=_add(here, "a gauge"), by_name=True).show(
        "gauges.html", strays=strays, stray_count=refused[NOBODY]
    )


def _add(here: Visit, what: str) -> dict[str, str]:
    return {f"Add {what}": f"/{what.split()[1]}/edit"} if here.may("staff", "director") else {}
