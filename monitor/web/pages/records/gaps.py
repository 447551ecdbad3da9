"""The list of gaps."""

from collections.abc import Iterator, Sequence

from fastapi import Response

from monitor.actions.gauges.radar.locating import locatable
from monitor.reports.records.gaps import KINDS, Gap, TownsGaps
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Drawn, Listing, Row
from monitor.web.page_request import PageRequest
from monitor.web.templating import url

router = Pages()


@router.page("/gaps", ANY_ROLE)
@may_take_long("Gaps", to_open=True)
def list_gaps(request: CurrentRequest) -> Response:
    def draw(batch: Sequence[Gap]) -> Iterator[Row]:
        for gap in batch:
            yield Cell(gap.name, _link(request, gap)), Cell(gap.kind, order=KINDS.index(gap.kind)), gap.detail

    columns = ("Where", "Gap", "What is missing")
    lead = "What could let upkeep go unnoticed or unenforced, the most pressing first."
    with request.town.view() as session:
        found = TownsGaps(session)
        lacks_rain = "No gauge" in found.counts or "No forecast" in found.counts
        can_locate = lacks_rain and request.may("staff", "director") and bool(locatable(session))
        choices = {"Gap": sorted(found.counts)}
        listing = Listing(request, "Gaps", columns, Drawn(found, draw), ["Gap"], lead=lead, choices=choices)
    return listing.show("records/gaps.html", counts=found.counts, can_locate=can_locate)


def _link(request: PageRequest, gap: Gap) -> str | None:
    if gap.noun == "import":
        return url("import/mend", gap.id) if request.may("staff", "director") else None
    return url("site/applies" if gap.kind == "Fact missing" else gap.noun, gap.id)
