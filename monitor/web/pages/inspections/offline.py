"""What a phone needs from the server in order to be installed, and to work with no signal."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from fastapi import Response
from fastapi.responses import JSONResponse

from monitor.actions.records.uploads import MAX_FILES
from monitor.ingest.uploads import FEWER_MEGAPIXELS, LARGEST_MB, LONGEST_SIDE, MAX_MEGAPIXELS
from monitor.model.depth import LARGEST_NUMBER, NUMBER_PATTERN
from monitor.model.fields import LONGEST_TEXT
from monitor.model.inspections.cure_periods import cure_periods
from monitor.model.inspections.qualified import held_by
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.agreements import Agreement
from monitor.model.records.history import History
from monitor.model.times import CLOCK_DRIFT, FIRST_YEAR, LAST_YEAR
from monitor.reports.inspections.credentials import Credentials
from monitor.web.guard import OPEN, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.templating import static

router = Pages()


@router.page("/manifest.webmanifest", OPEN)
def manifest(request: CurrentRequest) -> Response:
    """Browsers fetch it without cookies."""
    icons = [
        {"src": static(f"icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    names = {"id": "/", "name": request.town.rules.settings.office, "short_name": "Inspections"}
    opening = {"start_url": "/my-day", "scope": "/", "display": "standalone", "theme_color": "#123f4e"}
    return JSONResponse({**names, **opening, "icons": icons}, media_type="application/manifest+json")


@router.page("/inspect/no-signal", STAFF_OR_DIRECTOR)
def no_signal(request: CurrentRequest) -> Response:
    """Stored on the phone, where it stands in for any page that is not."""
    return request.render("inspections/no_signal.html", "No signal")


def form_limits(
    history: History, owed: Sequence[Obligation], cover: Sequence[Agreement], today: date = date.max
) -> dict[str, object]:
    """What static/inspection-checks.js needs in order to refuse, at the site, what the server would refuse later.

    `cover` holds the facility's agreements, if the form is under the facility itself.
    """
    cures = cure_periods(history, today)
    unclosed = [one for one in owed if not one.outcome]
    return {
        "zone": history.calendar.zone.key,
        "drift": CLOCK_DRIFT // timedelta(milliseconds=1),
        "years": [FIRST_YEAR, LAST_YEAR],
        "longest": LONGEST_TEXT,
        "number": NUMBER_PATTERN,
        "largest": LARGEST_NUMBER,
        "photos": MAX_FILES,
        "photo_mb": LARGEST_MB,
        "megapixels": MAX_MEGAPIXELS,
        "fewer_megapixels": FEWER_MEGAPIXELS,
        "longest_side": LONGEST_SIDE,
        "cures": {one.id: str(one.within) for one in (cures.usual, *cures.kinds.values()) if one.within.is_elapsed},
        "agreement": cover[0].id if cover else "",
        "programs": [one.id for one in unclosed if one.kind == "program"],
        "obligations": {one.id: _times_of(one, unclosed, history) for one in unclosed},
    }


def credential_limits(credentials: Credentials | None) -> dict[str, object]:
    """For each name, the first and last day of each credential."""
    if not credentials:
        return {}
    held = ((one, held_by(one, credentials.asked.kinds, credentials.calendar)) for one in credentials.inspectors)
    days = {key: [(str(h.first), str(h.last)) for h in own] for one, own in held for key in one.name_keys}
    return {"credentials": days}


def _times_of(obligation: Obligation, unclosed: Sequence[Obligation], history: History) -> dict[str, object]:
    """When a visit can first meet it, and the days on which `why_time_is_needed` asks for the time of day."""
    calendar = history.calendar
    first_minute = (calendar.start(obligation.opens) + timedelta(seconds=59)).astimezone(calendar.zone)
    by_hours = [one for one in unclosed if one.duty == obligation.duty and isinstance(one.due, datetime)]
    return {
        "opens": f"{first_minute:%Y-%m-%d %H:%M}",
        "words": calendar.words(obligation.opens),
        "timed": [str(calendar.day(when)) for one in by_hours for when in (one.opens, one.due)],
    }
