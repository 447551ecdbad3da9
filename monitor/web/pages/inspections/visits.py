"""The list of inspections and other work."""

from collections.abc import Iterator, Sequence

from fastapi import Response

from monitor.model.events.obligations import Work
from monitor.reports.records import event_words
from monitor.store.database import AnyRow
from monitor.store.inspections import listed
from monitor.store.records import context
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row, dated, status
from monitor.web.templating import url

router = Pages()


@router.page("/inspections", ANY_ROLE)
def list_inspections(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, _ = session
        places: dict[tuple[str, str | None], str] = {}

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            visits = {row.id: Work.model_validate_json(row.body) for row in rows}
            new = {(work.under, work.facility) for work in visits.values()} - places.keys()
            names = context.load(db, rules, [], (under for under, _ in new), facilities=(one for _, one in new))
            places.update({place: names.place(*place) for place in new})
            for event_id, work in visits.items():
                yield (
                    Cell(places[work.under, work.facility], url("event", event_id)),
                    dated(work.at, rules.calendar),
                    event_words.title_of(work),
                    work.by,
                    work.under,
                    status(event_words.result_of(work)),
                )

        kinds = [*event_words.KINDS.values(), event_words.TITLES["work"]]
        rows = Paged(session, listed.visits(session, kinds, event_words.VISIT_RESULTS), draw, is_cut=True)
        columns = ("Where", "When", "Kind", "By", "Under", "Result")
        lead = "To start one, open a facility or permit."
        choices = {"Kind": event_words.VISITS, "Result": event_words.VISIT_RESULTS}
        listing = Listing(
            request, "Inspections and work", columns, rows, list(choices), "When", lead=lead, choices=choices
        )
    return listing.show()
