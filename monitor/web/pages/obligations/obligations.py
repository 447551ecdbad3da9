"""The list of obligations, and the page of each."""

from collections.abc import Iterator, Sequence
from typing import Any

from fastapi import Response

from monitor.model.obligations.obligation import Obligation
from monitor.model.records.parties import Party
from monitor.model.records.places import Site
from monitor.reports.gauges.rain_chart import RainChart, rain_chart
from monitor.reports.inspections.before_and_after import looks_at
from monitor.reports.obligations.explain import explain
from monitor.reports.records import dossier
from monitor.store.database import AnyRow
from monitor.store.obligations import listed, obligations
from monitor.store.records import histories
from monitor.store.records.listed import Names
from monitor.store.session import Session
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row, dated, status
from monitor.web.page_request import found
from monitor.web.templating import url

router = Pages()
_KINDS = {
    "calendar": "Calendar",
    "rain": "After rain",
    "forecast": "Before a storm",
    "follow_up": "After other work",
    "sensor": "Sensor",
    "finding": "Repair",
    "permit": "Permit",
    "program": "City program",
}
_STATUSES = ["Open", "Overdue", "Done", "Late", "Missed", "Waived", "Withdrawn"]


@router.page("/obligations", ANY_ROLE)
def list_obligations(request: CurrentRequest) -> Response:
    only = {field: request.query(field) for field in ("under", "site", "party") if request.query(field)}
    lead = f"Of {next(iter(only.values()))} alone." if only else ""
    with request.town.view() as session:
        sites = Names(session.db, Site)
        parties = Names(session.db, Party)

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            sites.load(row.site for row in rows)
            parties.load(row.party for row in rows)
            for obligation_id, task, site, party, under, kind, due, state in rows:
                yield (
                    Cell(task, url("obligation", obligation_id)),
                    Cell(sites[site], url("site", site)),
                    parties[party],
                    under,
                    _KINDS[kind],
                    dated(due, session.rules.calendar),
                    status(state),
                )

        rows = Paged(
            session, listed.every(session, only, _KINDS, request.query("status").casefold()), draw, is_cut=True
        )
        columns = ("What", "Site", "Owed by", "Under", "Kind", "Due", "Status")
        choices = {"Status": _STATUSES, "Kind": sorted(_KINDS.values())}
        listing = Listing(request, "Obligations", columns, rows, list(choices), "Due", lead=lead, choices=choices)
    return listing.show()


@router.page("/obligation", ANY_ROLE)
def show_obligation(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        owed = found(obligations.one(session.db, request.query("id")))
        why = explain(session, owed.id)
        about = dossier.of_obligation(session, owed, (event["id"] for event in why["events"]))
        values: dict[str, Any] = {
            "owed": owed,
            "why": why,
            "chart": storm_chart(session, about, owed),
            "looks": looks_at(session, owed),
        }
        history = histories.one(session.db, session.rules, owed.under)
        values["clock"] = history.clock(owed.duty)
        values["is_fee"] = owed.duty in history.recurring_fees
    return request.render("obligations/obligation.html", owed.task, about=about, names=about.context, **values)


def storm_chart(session: Session, about: dossier.Dossier, owed: Obligation | None) -> RainChart | None:
    history = next((one for one in about.instruments if owed and one.record.id == owed.under), None)
    return rain_chart(session, owed, history) if owed and history else None
