"""The routes that gauges and sensors call. Each answers 2xx only after its commit."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path, Request
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool

from monitor.actions.gauges import http_messages
from monitor.actions.gauges.intake import Tally
from monitor.ingest.devices import split_key
from monitor.ingest.readings import LARGEST_BODY, TOO_LARGE, Posted
from monitor.model.gauges.devices import Way
from monitor.model.gauges.messages import NotStored
from monitor.web.api import Credentials, errors, schema_of, takes
from monitor.web.backend import Backend, Served
from monitor.web.busy.turns import turn
from monitor.web.guard import BY_BEARER, allow, limited

router = APIRouter(responses=errors(401, 413, 422, 429, 503))
Name = Annotated[str, Path(alias="id")]
Key = Annotated[Credentials, Depends(HTTPBearer(scheme_name="key", description="The source's key.", auto_error=False))]
_STATUSES = {"too large": 413, "too many": 429, "malformed": 422, "retired": 422}
_FIELDS = {
    "dateutc": {"type": "string", "description": "In UTC, or `now`.", "examples": ["2026-06-01 19:30:00"]},
    "dailyrainin": {"type": "string", "description": "Or whichever the source's `field` names.", "examples": ["0.52"]},
}
_IN_QUERY = {"parameters": [{"name": name, "in": "query", "schema": schema} for name, schema in _FIELDS.items()]}
_FORM = {"application/x-www-form-urlencoded": {"schema": {"type": "object", "properties": _FIELDS}}}
_IN_FORM = {"requestBody": {"content": _FORM}}


@router.post(
    "/api/v1/sources/{id}/readings",
    openapi_extra=takes([schema_of(Posted), {"type": "array", "items": schema_of(Posted)}]),
)
@allow(BY_BEARER)
async def post_readings(request: Request, served: Served, name: Name, key: Key) -> Tally:
    """Store one reading or a list, all or nothing."""
    return await _receive(request, served, "json", name, key.credentials if key else "")


@router.post("/api/v1/sources/{id}/webhook", openapi_extra=takes([{"type": "object"}]))
@allow(BY_BEARER)
async def post_webhook(request: Request, served: Served, name: Name, key: Key) -> Tally:
    """A LoRaWAN server's uplink, or any JSON in which the source's `field` picks the value."""
    return await _receive(request, served, "lorawan", name, key.credentials if key else "")


@router.get("/stations/{id}/{key:path}", operation_id="get_station", openapi_extra=_IN_QUERY)
@router.post("/stations/{id}/{key:path}", operation_id="post_station", openapi_extra=_IN_FORM)
@allow(BY_BEARER)
async def station_upload(request: Request, served: Served, name: Name, key: str) -> Tally:
    """An Ecowitt or Ambient upload, in which the source's `field` picks the value."""
    key, run_on = split_key("".join(request.scope["raw_path"].decode(errors="replace").split("/", 3)[3:]))
    return await _receive(
        request, served, "station", name, key, run_on, request.scope["query_string"].decode(errors="replace")
    )


@router.get("/weatherstation/updateweatherstation.php", response_class=PlainTextResponse, openapi_extra=_IN_QUERY)
@allow(BY_BEARER)
async def wunderground_upload(request: Request, served: Served, ID: str = "", PASSWORD: str = "") -> str:
    """A Weather Underground upload. `ID` is the source and `PASSWORD` its key."""
    await _receive(
        request, served, "wunderground", ID, PASSWORD, request.scope["query_string"].decode(errors="replace")
    )
    return "success"


async def _receive(request: Request, served: Backend, way: Way, source_id: str, key: str, *fields: str) -> Tally:
    """`fields` are those that came in the address."""
    town = served.town
    try:
        caller = await run_in_threadpool(http_messages.admit, town, source_id, key, way)
        try:  # The body is read only now, so that a stranger cannot make us hold a large one.
            body = await limited(request, LARGEST_BODY, TOO_LARGE).body()
        except HTTPException:
            raise await run_in_threadpool(
                http_messages.refuse, town, source_id, way, NotStored("too large", TOO_LARGE)
            ) from None
        message = b"&".join(filter(None, [*(part.encode() for part in fields), body]))
        async with turn(request, "device"):
            tally = await run_in_threadpool(http_messages.receive_request, town, caller, message)
    except NotStored as refusal:
        status = _STATUSES.get(refusal.fate)
        if status:
            raise HTTPException(status, str(refusal), {"Retry-After": "60"} if status == 429 else None) from None
        # An unknown source gets the same answer as a wrong key, so that ids cannot be fished for.
        how = "" if fields else "; send it as 'Authorization: Bearer <key>'"
        raise HTTPException(401, f"this is not the key of this source{how}", {"WWW-Authenticate": "Bearer"}) from None
    served.wake()
    return tally
