"""Runs a route in a thread of its own. If it is quick it answers as any other, and otherwise it becomes a job."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import wraps
from hashlib import file_digest, sha256
from io import BytesIO
from threading import Event, Lock, Semaphore, Thread
from time import monotonic, sleep
from typing import Any

from fastapi import Response
from starlette.datastructures import FormData, UploadFile

from monitor import progress
from monitor.store.operations import jobs
from monitor.store.operations.jobs import Job
from monitor.web.jobs import answers
from monitor.web.page_request import PageRequest
from monitor.web.templating import url

Route = Callable[[PageRequest], Response]
AT_A_TIME = 3
_NOTED_EVERY = 0.5
_places = {only_reads: Semaphore(AT_A_TIME) for only_reads in (True, False)}
"""Apart, so that a report never waits for a change."""
log = logging.getLogger(__name__)


def may_take_long(title: str, to_open: bool = False) -> Callable[[Route], Route]:
    """For a route that needs a session. `title` names the work. With `to_open`, a GET may take long too."""

    def wrap(route: Route) -> Route:
        @wraps(route)
        def answer(request: PageRequest) -> Response:
            may_be_long = (to_open or request.http.method == "POST") and not request.wants_json
            return answers.kept_page(request) or (_start(request, route, title) if may_be_long else route(request))

        return answer

    return wrap


def _start(request: PageRequest, route: Route, title: str) -> Response:
    own = answers.jobs_of(request)
    key = _key(request)
    onward = request.redirect(url("job", key))
    until = monotonic() + request.backend.answers_within
    held = ExitStack()
    has_waited = False
    try:
        jobs.tidy(request.town.home, request.town.clock())
        while not held.enter_context(own.lock(key)):
            held.close()
            has_waited = True
            if own.as_saved(key):
                return onward
            sleep(0.05)
        if has_waited and own.as_saved(key):
            held.close()
            return onward
        own.start_afresh(key)
    except OSError:  # A full disk must not keep anyone from reading.
        held.close()
        return route(request)
    return _Run(request, route, _new_job(request, key, title), held).answer_by(until) or onward


def _key(request: PageRequest) -> str:
    """The same for a request that is sent again, as by a double click."""
    sent: list[object] = [request.http.method, answers.own_address(request)]
    for name, value in request.form.multi_items():
        if isinstance(value, UploadFile):
            content: Any = value.file
            sent.append((name, value.filename, file_digest(content, sha256).digest()))
            content.seek(0)
        elif name not in ("csrf", "drawn"):
            sent.append((name, value))
    return sha256(repr(sent).encode()).hexdigest()[:24]


def _new_job(request: PageRequest, key: str, title: str) -> Job:
    scope = request.http.scope
    return Job(
        key=key,
        title=title,
        roles=scope["endpoint"].access.roles,
        address=answers.own_address(request) if "GET" in scope["route"].methods else None,
        only_reads=request.http.method == "GET",
        started=request.town.clock(),
    )


class _Run:
    def __init__(self, request: PageRequest, route: Route, job: Job, held: ExitStack) -> None:
        self._request = request
        self._route = route
        self._job = job
        self._jobs = answers.jobs_of(request)
        self._held = held
        self._watch = progress.Watch()
        self._outcome: Response | Exception | None = None
        self._ended = Event()
        self._is_left = False
        """Whether the request has gone, and left the answer to be kept."""
        self._noting = Lock()

    def answer_by(self, until: float) -> Response | None:
        _take_uploads(self._request, self._held)
        Thread(target=self._work, name="job", daemon=True).start()
        self._ended.wait(until - monotonic())
        with self._noting, suppress(OSError):
            if not self._ended.is_set():
                self._note()
                self._is_left = True
                Thread(target=self._keep_noting, name="job progress", daemon=True).start()
                return None
        self._ended.wait()  # At once, unless the disk is too full to keep a job.
        self._held.close()
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def _work(self) -> None:
        with progress.watched(self._watch), ExitStack() as place:
            with progress.step("Waiting for other long work to finish"):
                place.enter_context(_places[self._job.only_reads])
            try:
                outcome: Response | Exception = self._route(self._request)
            except Exception as error:
                outcome = error
            with self._noting:
                if not self._is_left:
                    self._outcome = outcome
                    self._ended.set()
                    return
            with self._held:
                self._keep(outcome)

    def _keep(self, outcome: Response | Exception) -> None:
        try:
            answer = answers.keep(self._request, self._job.key, outcome)
            with self._noting:
                self._job.answer = answer
                self._note()
        except Exception:
            log.exception("%s failed", self._job.title)
        finally:
            with self._noting:
                self._ended.set()
            self._request.backend.wake()

    def _keep_noting(self) -> None:
        while not self._ended.wait(_NOTED_EVERY):
            with self._noting, suppress(OSError):
                if not self._ended.is_set():
                    self._note()

    def _note(self) -> None:
        self._job.step = self._watch.step
        self._jobs.save(self._job)


def _take_uploads(request: PageRequest, held: ExitStack) -> None:
    """The request closes its own when it ends."""
    items: list[tuple[str, str | UploadFile]] = []
    for name, value in request.form.multi_items():
        if isinstance(value, UploadFile):
            file = held.enter_context(value.file)
            items.append((name, UploadFile(file, size=value.size, filename=value.filename, headers=value.headers)))
            value.file = BytesIO()
        else:
            items.append((name, value))
    request.form = FormData(items)
