"""The audit trail."""

from fastapi import Response

from monitor.model.access.roster import Roster
from monitor.reports.records.references import reference_of
from monitor.store.access import audit
from monitor.store.access.roster import roster
from monitor.store.database import AnyRow
from monitor.web.guard import DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row, dated
from monitor.web.templating import url

router = Pages()


_WITH_PAGES = ("site", "facility", "party", "agreement", "permit", "guarantee", "source", "event", "submission")


@router.page("/audit", DIRECTOR)
def list_audit(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, now = session
        staff = roster(db)

        def draw(row: AnyRow) -> Row:
            return (
                dated(row.at, rules.calendar),
                Cell(staff.label(row.who, row.at), style="long"),
                row.action,
                _kind(row.kind),
                _which(row.kind, row.subject),
                Cell(_detail(row, staff), style="long"),
            )

        labels = {
            name: {staff.label(name, at) for at in staff.handovers(name) or [now]}
            for name in audit.values_of(db, "who")
        }
        # An address that has passed from one person to another does not say by itself who it was.
        is_plain = all(len(own) == 1 for own in labels.values())
        people = {name: min(own) for name, own in labels.items()} if is_plain else None
        kinds = {kind: _kind(kind) for kind in audit.values_of(db, "kind")}
        rows = Paged(session, audit.listed(session, people, kinds), lambda batch: map(draw, batch), is_cut=True)
        columns = ("When", "Who", "Did", "Kind", "Which", "Detail")
        lead = "Nothing here can be changed or removed."
        choices = {"Who": sorted(set().union(*labels.values())), "Kind": sorted(kinds.values())}
        listing = Listing(request, "Audit trail", columns, rows, list(choices), "When", lead=lead, choices=choices)
    return listing.show()


def _detail(row: AnyRow, staff: Roster) -> str:
    then = f"as {row.who}" if staff.label(row.who, row.at) != row.who else ""
    return "; ".join(filter(None, [row.detail, then]))


def _which(kind: str, subject: str) -> Cell:
    text = reference_of(subject) if kind in ("event", "submission") else subject
    return Cell(text, url(kind, subject) if kind in _WITH_PAGES else None, "long")


def _kind(stored: str) -> str:
    return stored.replace("source", "gauge")
