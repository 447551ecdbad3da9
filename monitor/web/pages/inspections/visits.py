"""The list of inspections and other work."""

from fastapi import Response

from monitor.model.events.obligations import Work
from monitor.reports.records import event_words
from monitor.store.records import context, events
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, dated, status
from monitor.web.templating import url

router = Pages()


@router.page("/inspections", ANY_ROLE)
def list_inspections(request: CurrentRequest) -> Response:
    with request.town.view() as (db, rules, _):
        names = context.whole(db, rules)
        visits = ((entry.id, entry.event) for entry in events.visits_latest_first(db) if isinstance(entry.event, Work))
        rows = (
            (
                Cell(names.place(work.under, work.facility), url("event", event_id)),
                dated(work.at, rules.calendar),
                event_words.title_of(work),
                work.by,
                work.under,
                status(event_words.result_of(work)),
            )
            for event_id, work in visits
        )
        columns = ("Where", "When", "Kind", "By", "Under", "Result")
        lead = "To start one, open a facility or permit."
        choices = {"Kind": event_words.VISITS, "Result": event_words.VISIT_RESULTS}
        listing = Listing(
            request, "Inspections and work", columns, rows, list(choices), "When", lead=lead, choices=choices
        )
        return listing.show()
