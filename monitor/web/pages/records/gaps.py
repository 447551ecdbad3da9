"""The list of gaps."""

from collections import Counter

from fastapi import Response

from monitor.actions.gauges.radar.locating import locatable
from monitor.reports.records.gaps import KINDS, Gap, gaps
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Drawn, Listing
from monitor.web.page_request import PageRequest
from monitor.web.templating import url

router = Pages()


@router.page("/gaps", ANY_ROLE)
@may_take_long("Gaps", to_open=True)
def list_gaps(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        found = gaps(session)
        lacks_rain = any(gap.kind in ("No gauge", "No forecast") for gap in found)
        can_locate = lacks_rain and request.may("staff", "director") and bool(locatable(session))
    counts = Counter(gap.kind for gap in found)
    rows = Drawn(
        found,
        lambda batch: (
            (Cell(gap.name, _link(request, gap)), Cell(gap.kind, order=KINDS.index(gap.kind)), gap.detail)
            for gap in batch
        ),
    )
    lead = "What could let upkeep go unnoticed or unenforced, the most pressing first."
    listing = Listing(
        request, "Gaps", ("Where", "Gap", "What is missing"), rows, ["Gap"], lead=lead, choices={"Gap": sorted(counts)}
    )
    return listing.show("records/gaps.html", counts=counts, can_locate=can_locate)


def _link(request: PageRequest, gap: Gap) -> str | None:
    if gap.noun == "import":
        return url("import/mend", gap.id) if request.may("staff", "director") else None
    return url("site/applies" if gap.kind == "Fact missing" else gap.noun, gap.id)
