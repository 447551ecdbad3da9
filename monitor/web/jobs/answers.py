"""Keeps what a job's route answered, and gives it to its person later, from any process."""

import asyncio
from datetime import timedelta
from urllib.parse import urlencode

from fastapi import Response
from fastapi.responses import FileResponse
from starlette.types import Message

from monitor.store.operations.jobs import Answer, Job, Jobs
from monitor.web.page_request import PageRequest

FRESH_FOR = timedelta(minutes=10)
_CSRF = b"\0csrf\0"
"""Stands for the session's token, since the person may have signed in again by the time that they look."""


def jobs_of(request: PageRequest) -> Jobs:
    return Jobs.of(request.town.home, request.person.id)


def own_address(request: PageRequest) -> str:
    query = urlencode([pair for pair in request.http.query_params.multi_items() if pair[0] != "job"])
    return f"{request.http.url.path}?{query}".removesuffix("?")


def is_download(answer: Answer) -> bool:
    return answer.header("content-disposition").startswith("attachment")


def is_page(answer: Answer) -> bool:
    return answer.header("content-type").startswith("text/html") and not is_download(answer)


def keep(request: PageRequest, key: str, outcome: Response | Exception) -> Answer:
    path = jobs_of(request).body(key)
    answer = Answer(status=0, headers=[], at=request.town.clock())

    async def receive() -> Message:
        return await asyncio.Future[Message]()  # Nobody hangs up.

    async def write() -> None:
        response = await _as_response(request, outcome)
        await response({"type": "http", "method": "GET", "headers": []}, receive, send)

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            answer.status = message["status"]
            headers = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in message["headers"]]
            answer.headers = [pair for pair in headers if pair[0] not in ("content-length", "etag", "last-modified")]
        else:
            file.write(message["body"].replace(request.csrf.encode(), _CSRF) if is_page(answer) else message["body"])

    with path.open("wb") as file:
        asyncio.run(write())
    return answer


async def _as_response(request: PageRequest, outcome: Response | Exception) -> Response:
    """A refusal gets the page that it would have got at once."""
    if isinstance(outcome, Response):
        return outcome
    handlers = request.http.app.exception_handlers
    handler = next((handlers[kind] for kind in type(outcome).__mro__ if kind in handlers), None)
    if not handler:
        raise outcome
    response: Response = await handler(request.http, outcome)
    return response


def give(request: PageRequest, job: Job, answer: Answer) -> Response:
    own = jobs_of(request)
    own.mark_seen(job.key)
    if is_download(answer):
        return FileResponse(own.body(job.key), headers=dict(answer.headers))
    response = Response(own.body(job.key).read_bytes().replace(_CSRF, request.csrf.encode()), answer.status)
    for name, value in answer.headers:
        response.headers.append(name, value)
    return response


def kept_page(request: PageRequest) -> Response | None:
    """A page is given at its own address, where its forms and links lead on as usual."""
    job = jobs_of(request).as_saved(request.query("job")) if request.http.method == "GET" else None
    if not job or not job.answer or job.address != own_address(request):
        return None
    if job.only_reads and (job.is_seen or job.answer.at + FRESH_FOR < request.town.clock()):
        return None  # A report must not pass for newer than it is.
    return give(request, job, job.answer)
