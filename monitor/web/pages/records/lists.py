"""The lists of sites, facilities, parties and agreements."""

from collections import Counter

from fastapi import Response

from monitor.model.records.agreements import Agreement
from monitor.reports.records.facilities import STATUSES, standings
from monitor.store.obligations import obligations
from monitor.store.records import context, histories
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, add_action, dated, number, status
from monitor.web.templating import spaced, url

router = Pages()


@router.page("/sites", ANY_ROLE)
def list_sites(request: CurrentRequest) -> Response:
    with request.town.view() as (db, rules, now):
        names = context.whole(db, rules)
        late = Counter(o.site for o in obligations.overdue(db, now))
    rows = [
        (
            Cell(names.site(site_id), url("site", site_id)),
            site.address,
            ", ".join(site.parcels),
            site.gauge and names.source(site.gauge),
            number(late[site_id]),
        )
        for site_id, site in names.sites.items()
    ]
    columns = ("Name", "Address", "Parcels", "Gauge", "Overdue")
    return Listing(
        request, "Sites", columns, rows, ["Gauge"], actions=add_action(request, "a site"), by_name=True
    ).show()


@router.page("/facilities", ANY_ROLE)
def list_facilities(request: CurrentRequest) -> Response:
    with request.town.view() as session:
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
    return Listing(
        request, "Facilities", columns, rows, ("Status", "Type"), actions=add_action(request, "a facility")
    ).show()


@router.page("/parties", ANY_ROLE)
def list_parties(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
        owed = obligations.overdue(session.db, session.now)
    late = Counter(obligation.party for obligation in owed)
    rows = [
        (
            Cell(names.party(party_id), url("party", party_id)),
            spaced(party.kind),
            ", ".join(party.emails_on(session.today)),
            party.address,
            number(late[party_id]),
        )
        for party_id, party in names.parties.items()
    ]
    columns = ("Name", "Kind", "Email", "Address", "Overdue")
    return Listing(
        request, "Parties", columns, rows, ["Kind"], actions=add_action(request, "a party"), by_name=True
    ).show()


@router.page("/agreements", ANY_ROLE)
def list_agreements(request: CurrentRequest) -> Response:
    rows = []
    successors = set()
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
        today = session.today
        for history in histories.each(session.db, session.rules, names.agreements, visits=False):
            agreement = names.agreements[history.record.id]
            successors.add(agreement.supersedes)
            rows.append(
                [
                    Cell(agreement.id, url(Agreement.noun, agreement.id)),
                    Cell(names.site(agreement.site), url("site", agreement.site)),
                    Cell(names.party(history.responsible(today, agreement))),
                    Cell(agreement.document or ""),
                    dated(agreement.effective, session.rules.calendar),
                    number(len(agreement.duties)),
                    status("ended" if agreement.has_ended(today) else "active"),
                ]
            )
    for row in rows:
        if row[0].text in successors and row[-1] == status("ended"):
            row[-1] = status("superseded")
    columns = ("Id", "Site", "Responsible", "Document", "Effective", "Duties", "Status")
    return Listing(
        request, "Agreements", columns, rows, ["Status"], actions=add_action(request, "an agreement"), by_name=True
    ).show()
