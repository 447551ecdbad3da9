"""A storm's page, which maps the depth at each site."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import pairwise

from fastapi import Response
from fastapi.responses import JSONResponse

from monitor.model.depth import NANOMETRES, in_unit, in_words
from monitor.model.gauges.radar import is_cell
from monitor.reports.gauges.amounts import Amount
from monitor.reports.gauges.town_storm import AtSite, basis_of, town_storm
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Drawn, Listing, Row
from monitor.web.listing.places import MAX_SENT_WITH_PAGE, wants_places
from monitor.web.templating import counted, url

router = Pages()
_BANDS = [1, *(NANOMETRES["in"] * quarters // 4 for quarters in (1, 2, 4))]
"""Where each shade on the map begins."""
_MAX_LABELS = 40


@router.page("/storm", ANY_ROLE)
def show_storm(request: CurrentRequest) -> Response:
    calendar = request.town.rules.calendar
    asked = request.read_when(request.query("at"), "at") if request.query("at") else None
    with request.town.view() as session:
        storm = town_storm(session, asked)
    if not storm:
        return Listing(request, "Storms", (), [], lead="No rain is on record yet, from a gauge or from radar.").show()
    has_radar = any(row.by_radar for row in storm.sites)
    columns = ["Site", "Rain", "Basis", "From", *(["By radar"] if has_radar else []), "Triggered"]
    names = {gauge.id: gauge.name or gauge.id for gauge in storm.gauges}
    drawn = Drawn(storm.sites, lambda batch: (_row(row, names, storm.unit, has_radar) for row in batch))
    is_whole = wants_places(request) or len(storm.sites) <= MAX_SENT_WITH_PAGE
    rows = list(drawn.rows()) if is_whole else drawn
    span = " to ".join(map(calendar.words, dict.fromkeys([storm.start, storm.end])))
    title = f"Storm of {calendar.words(calendar.day(storm.start))}"
    listing = Listing(
        request, title, columns, rows, ["Basis"], lead=span, choices={"Basis": sorted(set(map(basis_of, storm.sites)))}
    )
    later = None if is_whole or listing.count == len(listing.rows) <= MAX_SENT_WITH_PAGE else listing.link(places=1)
    shown = set() if later else {row[0].link for row in listing.rows}
    dots = [
        {
            "name": row.site.name or row.site.id,
            "url": url("site", row.site.id),
            "status": f"{row.amount.words(storm.unit)}, {basis_of(row).lower()}",
            "label": _label(row, storm.unit) if len(shown) <= _MAX_LABELS else None,
            "tone": "depth-unknown" if row.amount.depth is None else f"depth-{bisect_right(_BANDS, row.amount.depth)}",
            "at": row.place,
        }
        for row in reversed(storm.sites)  # So that the wettest are drawn on top.
        if shown and row.place and url("site", row.site.id) in shown
    ]
    missing = len(shown) - len(dots)
    if wants_places(request):
        return JSONResponse({"dots": dots, "missing": missing})
    is_elsewhere = asked and not (storm.start <= calendar.end(asked) and calendar.start(asked) <= storm.end)
    return listing.show(
        "gauges/storm.html",
        storm=storm,
        dots=dots,
        later=later,
        missing=missing,
        is_owed=any(not one.outcome for row in storm.sites for one in row.owed),
        legend=_legend(storm.unit),
        dry_at=asked if is_elsewhere else None,
    )


def _row(row: AtSite, names: Mapping[str, str], unit: str, has_radar: bool) -> Row:
    sources = " and ".join("Radar" if is_cell(one) else names.get(one, one) for one in row.sources)
    owed = [one for one in row.owed if one.outcome != "withdrawn"]
    link = url("obligation", owed[0].id) if len(owed) == 1 else url("site", row.site.id)
    return [
        Cell(row.site.name or row.site.id, url("site", row.site.id)),
        _depth(row.amount, unit) if row.sources else Cell("", style="sum", order=-1),
        basis_of(row),
        sources or "No gauge",
        *([_depth(row.by_radar or Amount(None), unit)] if has_radar else []),
        Cell(counted(len(owed), "obligation") if owed else "", link, order=len(owed)),
    ]


def _depth(amount: Amount, unit: str) -> Cell:
    """An export holds a number only where it is the whole of the rain."""
    if amount.depth is None:
        return Cell(amount.words(unit), style="sum", order=-1)
    plain = None if amount.has_gaps else in_unit(amount.depth, unit)
    return Cell(amount.words(unit), style="sum", plain=plain, order=amount.depth)


def _label(row: AtSite, unit: str) -> str:
    return "?" if row.amount.depth is None else in_words(row.amount.depth, unit)


def _legend(unit: str) -> dict[str, str]:
    limits = [in_words(depth, unit) for depth in _BANDS[1:]]
    bands = [
        "Dry",
        f"Under {limits[0]}",
        *(f"{low} to {high}" for low, high in pairwise(limits)),
        f"{limits[-1]} or more",
    ]
    return {f"depth-{n}": words for n, words in enumerate(bands)} | {"depth-unknown": "Not known"}
