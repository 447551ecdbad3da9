"""The list of gaps."""

from collections import Counter

from fastapi import Response

from monitor.reports.records.gaps import KINDS, gaps
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing
from monitor.web.templating import url

router = Pages()


@router.page("/gaps", ANY_ROLE)
def list_gaps(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        found = gaps(session)
    rows = [
        (Cell(gap.name, url(gap.noun, gap.id)), Cell(gap.kind, order=KINDS.index(gap.kind)), gap.detail)
        for gap in found
    ]
    lead = "What could let upkeep go unnoticed or unenforced, the most pressing first."
    listing = Listing(request, "Gaps", ("Where", "Gap", "What is missing"), rows, ["Gap"], lead=lead)
    return listing.show("records/gaps.html", counts=Counter(gap.kind for gap in found))
