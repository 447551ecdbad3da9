"""Puts the routes together behind the guard, and turns errors into answers."""

import logging
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic.json_schema import models_json_schema
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from monitor.model.errors import BadInput, Forbidden, TooOften
from monitor.model.fields import sentence
from monitor.web import api, devices, metrics
from monitor.web.backend import Backend
from monitor.web.guard import LinkSpent, SignInNeeded, guard
from monitor.web.headers import SecurityHeaders
from monitor.web.pages import (
    agreements,
    annual,
    connections,
    details,
    enforcement,
    events,
    exhibits,
    export,
    facility_map,
    fees,
    files,
    finance,
    gaps,
    gauge_readings,
    gauges,
    history,
    holder,
    importing,
    inspection,
    letters,
    lists,
    mail,
    owner,
    owner_links,
    packet,
    permits,
    public,
    records,
    review,
    settings,
    sign_in,
    site_log,
    templates,
    today,
    tokens,
    users,
)
from monitor.web.templating import STATIC, url
from monitor.web.visit import Visit

log = logging.getLogger(__name__)
_PROGRAMS = (api, devices, metrics)
_STAFF = (
    today,
    lists,
    facility_map,
    site_log,
    history,
    details,
    records,
    agreements,
    events,
    inspection,
    review,
    mail,
    settings,
    users,
    tokens,
    owner_links,
)
_GAUGES = (gauges, gauge_readings, connections)
_OFFICE = (finance, enforcement, letters, annual, packet, export)
_STARTING = (importing, exhibits, templates, gaps)
_PERMITS = (permits, fees, holder)
_TITLES = {403: "Not allowed", 404: "Not found", 413: "Too large", 429: "Too many tries", 503: "Try again shortly"}


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        _, bodies = models_json_schema(
            [(model, "validation") for model in api.BODY_MODELS], ref_template="#/components/schemas/{model}"
        )
        document["components"]["schemas"] |= bodies["$defs"]
        return document


def create_app(backend: Backend) -> FastAPI:
    base_url = backend.town.rules.settings.base_url
    app = _App(
        title="stormwater-monitor",
        version=version("stormwater-monitor"),
        servers=[{"url": base_url}] if base_url else None,
        docs_url=None,  # Both of these pages load scripts from other hosts.
        redoc_url=None,
        redirect_slashes=False,  # It would build an address from the request's Host header.
        telemetry={"tracing": False, "metrics": False, "logs": False},  # An address can hold a secret.
        dependencies=[Depends(guard)],
        exception_handlers={
            BadInput: _refuse,
            RequestValidationError: _refuse_parameter,
            HTTPException: _plain_error,
            SignInNeeded: _ask_to_sign_in,
            LinkSpent: _offer_a_new_link,
            OperationalError: _unavailable,
            OSError: _unavailable,
            ClientDisconnect: _cut_short,
        },
    )
    app.state.backend = backend
    app.add_middleware(SecurityHeaders, town=backend.town)
    for module in (*_PROGRAMS, sign_in, files, owner, public, *_STAFF, *_GAUGES, *_OFFICE, *_STARTING, *_PERMITS):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _visit(request: Request) -> Visit:
    return getattr(request.state, "visit", None) or Visit(request, request.app.state.backend)


def _error(request: Request, status: int, detail: str) -> Response:
    visit = _visit(request)
    if visit.wants_json or request.url.path.startswith(("/api/", "/stations/", "/weatherstation/", "/metrics")):
        return JSONResponse({"detail": detail}, status)
    return visit.page("message.html", _TITLES.get(status, "That did not work"), status, text=sentence(detail))


async def _refuse(request: Request, error: BadInput) -> Response:
    return _error(
        request, 403 if isinstance(error, Forbidden) else 429 if isinstance(error, TooOften) else 422, str(error)
    )


async def _refuse_parameter(request: Request, error: RequestValidationError) -> Response:
    return _error(request, 422, "\n".join(f"{found['loc'][-1]}: {found['msg']}" for found in error.errors()))


async def _plain_error(request: Request, error: HTTPException) -> Response:
    response = _error(
        request, error.status_code, error.detail.replace("Not Found", "There is nothing at this address.")
    )
    response.headers.update(error.headers or {})
    return response


async def _ask_to_sign_in(request: Request, _: Exception) -> Response:
    visit, wanted = _visit(request), f"{request.url.path}?{request.url.query}".rstrip("?")
    if visit.wants_json:
        return _error(request, 401, "Sign in first.")
    if request.method == "GET":
        return visit.go(url("sign-in", next=wanted if wanted != "/" else None))
    return visit.go("/sign-in", "You were signed out, so that was not saved.")


async def _offer_a_new_link(request: Request, _: Exception) -> Response:
    text = "This link has expired or was withdrawn. We can mail you a new one."
    return _visit(request).page(
        "message.html", "This link no longer works", 404, text=text, onward=("/owner", "Get a new link")
    )


async def _unavailable(request: Request, error: Exception) -> Response:
    log.error("The database or disk is unavailable: %s", getattr(error, "orig", error))
    return _error(request, 503, "the database or disk is unavailable, and nothing was saved; send this again later")


async def _cut_short(request: Request, _: Exception) -> Response:
    return _error(request, 400, "the body was cut short")
