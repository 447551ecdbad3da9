"""Puts the routes together, and turns errors into answers."""

import logging
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic.json_schema import models_json_schema
from sqlalchemy.exc import OperationalError
from starlette.requests import ClientDisconnect

from monitor.model.errors import BadInput, Forbidden
from monitor.web import api, page
from monitor.web.backend import Backend

log = logging.getLogger(__name__)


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
        exception_handlers={BadInput: _refuse, OperationalError: _unavailable, ClientDisconnect: _cut_short},
    )
    app.state.backend = backend
    app.include_router(api.router)
    app.include_router(page.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error)}, 403 if isinstance(error, Forbidden) else 422)


async def _unavailable(_: Request, error: OperationalError) -> Response:
    log.error("The database is unavailable: %s", error.orig)
    return JSONResponse({"detail": "the database is unavailable; send this again later"}, 503)


async def _cut_short(_: Request, error: Exception) -> Response:
    return JSONResponse({"detail": "the body was cut short"}, 400)
