"""The audit trail."""

from fastapi import Response

from monitor.reports.records.references import reference_of
from monitor.store.access import audit
from monitor.web.guard import DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, dated
from monitor.web.templating import url

router = Pages()


_WITH_PAGES = ("site", "facility", "party", "agreement", "permit", "guarantee", "source", "event", "submission")


@router.page("/audit", DIRECTOR)
def list_audit(request: CurrentRequest) -> Response:
    with request.town.view() as (db, rules, _):
        rows = (
            (
                dated(row.at, rules.calendar),
                row.who,
                row.action,
                _kind(row.kind),
                Cell(_which(row.kind, row.subject), url(row.kind, row.subject) if row.kind in _WITH_PAGES else None),
                row.detail,
            )
            for row in audit.newest_first(db)
        )
        columns = ("When", "Who", "Did", "Kind", "Which", "Detail")
        lead = "Nothing here can be changed or removed."
        choices = {"Who": audit.values_of(db, "who"), "Kind": sorted(map(_kind, audit.values_of(db, "kind")))}
        return Listing(request, "Audit trail", columns, rows, list(choices), "When", lead=lead, choices=choices).show()


def _which(kind: str, subject: str) -> str:
    return reference_of(subject) if kind in ("event", "submission") else subject


def _kind(stored: str) -> str:
    return stored.replace("source", "gauge")
