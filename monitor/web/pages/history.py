"""The lists that grow with every year. Their rows are read only as far as the list needs them."""

from itertools import chain

from fastapi import Response

from monitor.model.events import Work
from monitor.reports import event_words
from monitor.store import audit, context, events, obligations
from monitor.web.guard import ANY_ROLE, OVERSEERS, Here, Pages
from monitor.web.listing import Cell, Listing, dated, status
from monitor.web.templating import url

router = Pages()
_KINDS = {"calendar": "Calendar", "rain": "After rain", "sensor": "Sensor", "finding": "Repair", "permit": "Permit"}
_UNCLOSED, _CLOSED = ["Open", "Overdue"], ["Done", "Late", "Missed", "Waived", "Withdrawn"]
_WITH_PAGES = ("site", "facility", "party", "agreement", "permit", "guarantee", "source", "event", "submission")


@router.page("/obligations", ANY_ROLE)
def list_obligations(here: Here) -> Response:
    only = {field: here.query(field) for field in ("under", "site", "party") if here.query(field)}
    lead, wanted = "".join(f"Of {name} alone." for name in list(only.values())[:1]), here.query("status").capitalize()
    with here.town.view() as (db, rules, now):
        names = context.whole(db, rules)
        unclosed = () if wanted in _CLOSED else obligations.in_turn(db, False, only)
        closed = () if wanted in _UNCLOSED else obligations.in_turn(db, True, only)
        rows = (
            (
                Cell(o.task, url("obligation", o.id)),
                Cell(names.site(o.site), url("site", o.site)),
                names.party(o.party),
                o.under,
                _KINDS[o.kind],
                dated(o.due, rules.calendar),
                status(o.status(now)),
            )
            for o in chain(unclosed, closed)
        )
        columns = ("What", "Site", "Owed by", "Under", "Kind", "Due", "Status")
        choices = {"Status": _UNCLOSED + _CLOSED, "Kind": sorted(_KINDS.values())}
        return Listing(here, "Obligations", columns, rows, list(choices), "Due", lead=lead, choices=choices).show()


@router.page("/inspections", ANY_ROLE)
def list_inspections(here: Here) -> Response:
    with here.town.view() as (db, rules, _):
        names = context.whole(db, rules)
        rows = (
            (
                Cell(names.place(work.under, work.facility), url("event", entry.id)),
                dated(work.at, rules.calendar),
                event_words.title_of(work),
                work.by,
                work.under,
                status(event_words.result_of(work)),
            )
            for entry in events.visits_latest_first(db)
            if isinstance(work := entry.event, Work)
        )
        columns, lead = ("Where", "When", "Kind", "By", "Under", "Result"), "To start one, open a facility or permit."
        choices = {"Kind": event_words.VISITS, "Result": event_words.VISIT_RESULTS}
        listing = Listing(
            here, "Inspections and work", columns, rows, list(choices), "When", lead=lead, choices=choices
        )
        return listing.show()


@router.page("/audit", OVERSEERS)
def list_audit(here: Here) -> Response:
    with here.town.view() as (db, rules, _):
        rows = (
            (
                dated(row.at, rules.calendar),
                row.who,
                row.action,
                _kind(row.kind),
                Cell(row.subject, url(row.kind, row.subject) if row.kind in _WITH_PAGES else None),
                row.detail,
            )
            for row in audit.newest_first(db)
        )
        columns, lead = ("When", "Who", "Did", "Kind", "Which", "Detail"), "Nothing here can be changed or removed."
        choices = {"Who": audit.values_of(db, "who"), "Kind": sorted(map(_kind, audit.values_of(db, "kind")))}
        return Listing(here, "Audit trail", columns, rows, list(choices), "When", lead=lead, choices=choices).show()


def _kind(stored: str) -> str:
    return stored.replace("source", "gauge")
