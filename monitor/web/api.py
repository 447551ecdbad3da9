"""The routes that programs call."""

from collections.abc import AsyncIterator, Iterable
from time import monotonic, sleep
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel

from monitor.actions.access import tokens
from monitor.actions.mail.letters import batch_pdf, print_batch
from monitor.actions.records.events import record_event
from monitor.ingest.documents import parse_json
from monitor.ingest.readings import LARGEST_BODY, TOO_LARGE, Posted
from monitor.ingest.uploads import PDF
from monitor.model.events.any_event import EVENT_TYPES
from monitor.model.fields import Value
from monitor.reports import status, status_schema
from monitor.store.obligations import reconcile_queue
from monitor.web.backend import Served
from monitor.web.busy.turns import turn
from monitor.web.downloads import spooled
from monitor.web.guard import BY_BEARER, OPEN, allow, limited

router = APIRouter()
BODY_MODELS: list[type[Value]] = [Posted, *dict.fromkeys(EVENT_TYPES.values())]
Credentials = HTTPAuthorizationCredentials | None

_CATCH_UP_SECONDS = 1
_token = HTTPBearer(scheme_name="token", description="From `monitor token --role ROLE`.", auto_error=False)
_ERRORS = {
    401: "The key or token is missing or wrong.",
    403: "The token's role may not record this.",
    413: "The body is over 1 MB.",
    422: "Refused. Nothing was stored.",
    429: "The source has sent too many messages. Nothing was stored.",
    503: "The database is busy or unavailable. Nothing was stored. Send it again after `Retry-After` seconds.",
}


class Failure(BaseModel):
    detail: str


class EventReceipt(BaseModel):
    id: str
    obligations: list[status_schema.ObligationRow]


class Health(BaseModel):
    ok: bool
    failing: dict[str, str]
    live: list[str]


def errors(*codes: int) -> dict[int | str, dict[str, Any]]:
    return {code: {"model": Failure, "description": _ERRORS[code]} for code in codes}


def takes(schemas: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Bodies are read by our own parser, which keeps numbers exact, so FastAPI has to be told their shape."""
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": {"anyOf": list(schemas)}}}}}


def schema_of(model: type[Value]) -> dict[str, Any]:
    return {"$ref": f"#/components/schemas/{model.__name__}"}


def caller_of(served: Served, given: Annotated[Credentials, Depends(_token)]) -> tokens.Caller:
    caller = tokens.caller_with(served.town, given.credentials) if given else None
    if caller:
        return caller
    raise HTTPException(401, "send 'Authorization: Bearer <token>' with a valid token", {"WWW-Authenticate": "Bearer"})


async def _body(request: Request) -> bytes:
    return await limited(request, LARGEST_BODY, TOO_LARGE).body()


Body = Annotated[bytes, Depends(_body)]


async def _in_turn(
    request: Request, _: Annotated[tokens.Caller, Depends(caller_of)], body: Body
) -> AsyncIterator[None]:
    async with turn(request):
        yield


_IN_TURN = Depends(_in_turn, scope="function")


@router.post(
    "/api/v1/events",
    status_code=201,
    responses={200: {"model": EventReceipt, "description": "Already recorded."}} | errors(401, 403, 413, 422, 503),
    openapi_extra=takes(map(schema_of, BODY_MODELS[1:])),
    dependencies=[_IN_TURN],
)
@allow(BY_BEARER)
def post_event(
    served: Served, caller: Annotated[tokens.Caller, Depends(caller_of)], body: Body, response: Response
) -> EventReceipt:
    """Record one event. The answer lists the obligations that it closed, extended or found."""
    recorded = record_event(served.town, parse_json(body), caller.name, [caller.role])
    served.wake()
    response.status_code = 201 if recorded.is_new else 200
    calendar = served.town.rules.calendar
    now = served.town.clock()
    rows = [status.obligation_row(obligation, calendar, now) for obligation in recorded.obligations]
    return EventReceipt(id=recorded.id, obligations=rows)


@router.get(
    "/api/v1/status", response_model=status_schema.Report, responses=errors(401, 503), dependencies=[Depends(caller_of)]
)
@allow(BY_BEARER)
def get_status(served: Served) -> Response:
    """The report, as of now, unless the header `Catching-Up` says that work is still due. Any role may read it."""
    headers = {} if _catches_up(served) else {"Catching-Up": "true"}
    with served.town.view() as session:
        return spooled(status.report_as_json(session), "application/json", headers)


def _catches_up(served: Served) -> bool:
    """The service does the work, so that a reader never takes a turn to write."""
    until = monotonic() + _CATCH_UP_SECONDS
    while True:
        with served.town.view() as session:
            if not reconcile_queue.kinds_due(session.db, session.now):
                return True
        if monotonic() > until:
            return False
        served.wake()
        sleep(0.05)


@router.post(
    "/api/v1/letters",
    response_class=Response,
    responses={200: {"content": {PDF: {}}}, 204: {"description": "None is waiting."}, **errors(401, 422, 503)},
)
@allow(BY_BEARER)
def post_letters(served: Served, caller: Annotated[tokens.Caller, Depends(caller_of)]) -> Response:
    """Make the letters that are waiting, and return them as one PDF to print. Each is returned once."""
    batch = print_batch(served.town, None, caller.name)
    return Response(batch_pdf(served.town, batch), media_type=PDF) if batch else Response(status_code=204)


@router.head("/healthz", include_in_schema=False)  # As uptime monitors ask.
@router.get("/healthz", responses={503: {"model": Health, "description": "`failing` says which part is not live."}})
@allow(OPEN)
def get_health(served: Served, response: Response) -> Health:
    """Whether the database, the scheduler and (if set) the MQTT subscription are live."""
    troubles = served.troubles()
    failing = {part: trouble for part, trouble in troubles.items() if trouble}
    response.status_code = 503 if failing else 200
    return Health(ok=not failing, failing=failing, live=[part for part in troubles if part not in failing])
