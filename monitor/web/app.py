"""Puts the routes together behind the guard, and turns errors into answers."""

from collections.abc import Iterator
from importlib import import_module
from importlib.metadata import version
from pkgutil import walk_packages
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic.json_schema import models_json_schema
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from monitor.model.errors import BadInput, Forbidden, TooOften
from monitor.model.fields import sentence
from monitor.web import api, devices, metrics, pages
from monitor.web.backend import Backend
from monitor.web.busy.answers import RETRY_AFTER, why_unavailable
from monitor.web.busy.turns import new_lines
from monitor.web.guard import LinkSpent, SetUpCodesFirst, SignInNeeded, guard
from monitor.web.headers import SecurityHeaders
from monitor.web.page_request import PageRequest
from monitor.web.templating import STATIC, url

_FOR_PROGRAMS = ("/api/", "/stations/", "/weatherstation/", "/metrics", "/layer/")
_TITLES = {
    403: "Not allowed",
    404: "Not found",
    409: "Already made",
    413: "Too large",
    429: "Too many tries",
    503: "Try again shortly",
}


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
            SetUpCodesFirst: _lead_to_codes,
            LinkSpent: _offer_a_new_link,
            OperationalError: _unavailable,
            OSError: _unavailable,
            MemoryError: _unavailable,
            PoolTimeout: _unavailable,
            ClientDisconnect: _cut_short,
        },
    )
    app.state.backend = backend
    app.state.lines = new_lines()
    app.add_middleware(SecurityHeaders, town=backend.town)
    for router in (api.router, devices.router, metrics.router, *_page_routers()):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _page_routers() -> Iterator[APIRouter]:
    """So that a new page touches only its own folder."""
    for found in walk_packages(pages.__path__, f"{pages.__name__}."):
        module = import_module(found.name)
        if "router" in vars(module):
            yield module.router


def _page_request(request: Request) -> PageRequest:
    return getattr(request.state, "page_request", None) or PageRequest(request, request.app.state.backend)


def _error(request: Request, status: int, detail: str) -> Response:
    page_request = _page_request(request)
    if page_request.wants_json or request.url.path.startswith(_FOR_PROGRAMS):
        return JSONResponse({"detail": detail}, status)
    return page_request.render("message.html", _TITLES.get(status, "That did not work"), status, text=sentence(detail))


async def _refuse(request: Request, error: BadInput) -> Response:
    status = 403 if isinstance(error, Forbidden) else 429 if isinstance(error, TooOften) else 422
    return _error(request, status, str(error))


async def _refuse_parameter(request: Request, error: RequestValidationError) -> Response:
    return _error(request, 422, "\n".join(f"{found['loc'][-1]}: {found['msg']}" for found in error.errors()))


async def _plain_error(request: Request, error: HTTPException) -> Response:
    response = _error(
        request, error.status_code, error.detail.replace("Not Found", "There is nothing at this address.")
    )
    response.headers.update(error.headers or {})
    return response


async def _ask_to_sign_in(request: Request, _: Exception) -> Response:
    page_request = _page_request(request)
    wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
    if page_request.wants_json:
        return _error(request, 401, "Sign in first.")
    if request.method == "GET":
        return page_request.redirect(url("sign-in", next=wanted if wanted != "/" else None))
    return page_request.redirect("/sign-in", "You were signed out, so that was not saved.")


async def _lead_to_codes(request: Request, _: Exception) -> Response:
    page_request = _page_request(request)
    if page_request.wants_json:  # On a 401 a phone keeps its inspection, and sends it later.
        return _error(request, 401, "Set up one-time codes first.")
    return page_request.redirect("/account/codes", "" if request.method == "GET" else "That was not saved.")


async def _offer_a_new_link(request: Request, _: Exception) -> Response:
    text = "This link has expired or was withdrawn. We can mail you a new one."
    return _page_request(request).render(
        "message.html", "This link no longer works", 404, text=text, onward=("/owner", "Get a new link")
    )


async def _unavailable(request: Request, error: Exception) -> Response:
    page_request = _page_request(request)
    why = why_unavailable(error)
    sent = page_request.form.multi_items()
    # A button has no form to come back to. A form hands itself back, and may hold a password.
    is_button = getattr(request.scope.get("route"), "methods", None) == {"POST"}
    if is_button and sent and all(isinstance(value, str) for _, value in sent) and not page_request.wants_json:
        response = page_request.render("not_saved.html", _TITLES[503], 503, text=sentence(why), sent=sent)
    else:
        response = _error(request, 503, why)
    response.headers.update(RETRY_AFTER)
    return response


async def _cut_short(request: Request, _: Exception) -> Response:
    return _error(request, 400, "the body was cut short")
