"""The overview page. It has no sign-in, so it is shown only on the machine that serves it."""

from datetime import timedelta
from ipaddress import ip_address

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from monitor.actions.reconcile.run import reconcile
from monitor.model.money import as_dollars
from monitor.reports.overview import overview
from monitor.web.backend import Served

router = APIRouter()
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def roughly(length: timedelta) -> str:
    for unit, noun in ((timedelta(days=1), "day"), (timedelta(hours=1), "hour")):
        if length >= 2 * unit:
            return counted(length // unit, noun)
    return counted(length // timedelta(minutes=1), "minute")


_templates = Environment(
    loader=PackageLoader("monitor.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"dollars": as_dollars, "roughly": roughly, "counted": counted}


@router.get("/", include_in_schema=False)
def get_overview(served: Served, request: Request) -> Response:
    # The Host header keeps out another site's script; the proxy headers, whatever is passed on from outside.
    local = is_loopback(request.client and request.client.host) and is_loopback(request.url.hostname)
    if not served.shows_page or not local or any(name in request.headers for name in _PROXY_HEADERS):
        return PlainTextResponse("This page has no sign-in, so it is served on loopback only.", 403)
    reconcile(served.town)
    with served.town.view() as session:
        today = overview(session)
    page = _templates.get_template("overview.html").render(
        today=today,
        names=today.context,
        calendar=session.rules.calendar,
        settings=session.rules.settings,
        pack=session.rules.pack,
        is_demo=served.is_demo,
        troubles={part: trouble for part, trouble in served.troubles().items() if trouble},
    )
    return HTMLResponse(page, headers=_HEADERS)
