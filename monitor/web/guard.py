"""Who may reach a route. The guard runs before every route, and one that is not marked is closed to all."""

from collections.abc import AsyncIterator, Callable
from contextlib import nullcontext
from dataclasses import dataclass
from hmac import compare_digest
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.types import Message

from monitor.actions.access import accounts, one_time_codes
from monitor.actions.owners import engineers, links
from monitor.actions.residents.intake import count_try
from monitor.ingest.text import MB
from monitor.model.fields import FIELD_ROLES, ROLES, Role
from monitor.store.database import Busy
from monitor.web import old_ids
from monitor.web.backend import Served
from monitor.web.busy.turns import turn
from monitor.web.page_request import SESSION_COOKIE, VISITOR_COOKIE, PageRequest, found

F = TypeVar("F", bound=Callable[..., Any])
LARGEST_FORM_MB = 1
LARGEST_WITH_FILES_MB = 100
LARGEST_PUBLIC_MB = 30
MAX_FILES_SENT = 50
MAX_PUBLIC_FILES = 6


@dataclass(frozen=True)
class Access:
    needs: Literal["nothing", "public reports", "session", "owner's link", "engineer's link", "bearer"]
    roles: frozenset[Role] = frozenset()
    before_codes: bool = False


OPEN = Access("nothing")
RESIDENT = Access("public reports")
"""Open to all while that setting is on, but throttled, and for smaller uploads."""
OWNER = Access("owner's link")
ENGINEER = Access("engineer's link")
BY_BEARER = Access("bearer")
"""The route's own dependency checks the key or token."""
ANY_ROLE = Access("session", frozenset(ROLES))
BEFORE_CODES = Access("session", frozenset(ROLES), before_codes=True)
"""Open even to someone who must first set up one-time codes."""
STAFF_OR_DIRECTOR = Access("session", FIELD_ROLES)
DIRECTOR = Access("session", frozenset({"director", "admin"}))
ADMIN = Access("session", frozenset({"admin"}))


class SignInNeeded(Exception):
    pass


class SetUpCodesFirst(Exception):
    pass


class LinkSpent(Exception):
    pass


def allow(access: Access, uploads: bool = False) -> Callable[[F], F]:
    def mark(route: F) -> F:
        vars(route).update(access=access, uploads=uploads)
        return route

    return mark


async def _turn_if_writing(request: Request) -> AsyncIterator[None]:
    async with turn(request) if request.method == "POST" or request.scope["endpoint"].writes else nullcontext():
        yield


_IN_TURN = Depends(_turn_if_writing, scope="function")
"""It comes after the guard, which reads the form, and ends before the answer is sent."""


class Pages(APIRouter):
    """Only a POST changes anything, unless another site has to send the browser back to it."""

    def page(self, path: str, access: Access, writes: bool = False) -> Callable[[F], F]:
        return self._add(path, ["GET"], access, writes=writes)

    def form(self, path: str, access: Access, uploads: bool = False) -> Callable[[F], F]:
        return self._add(path, ["GET", "POST"], access, uploads)

    def button(self, path: str, access: Access, uploads: bool = False) -> Callable[[F], F]:
        return self._add(path, ["POST"], access, uploads)

    def _add(
        self, path: str, methods: list[str], access: Access, uploads: bool = False, writes: bool = False
    ) -> Callable[[F], F]:
        def add(route: F) -> F:
            vars(route)["writes"] = writes
            marked = allow(access, uploads)(route)
            self.add_api_route(path, marked, methods=methods, include_in_schema=False, dependencies=[_IN_TURN])
            return route

        return add


async def guard(request: Request, served: Served) -> AsyncIterator[PageRequest]:
    route = request.scope["endpoint"]
    page_request = PageRequest(request, served)
    request.state.page_request = page_request
    access: Access | None = getattr(route, "access", None)
    if not access:
        raise HTTPException(403, "This address is closed.")
    if access.needs in ("session", "owner's link", "engineer's link"):
        await run_in_threadpool(_identify, page_request, access)
    if access == RESIDENT:
        await _admit_resident(page_request)
    if access != BY_BEARER and old_ids.naming(page_request):
        await run_in_threadpool(old_ids.lead_on, page_request)
    if request.method != "POST" or access == BY_BEARER:
        yield page_request
        return
    # The body is read only now, so that a stranger cannot make us store a large one.
    most_mb = LARGEST_WITH_FILES_MB if route.uploads else LARGEST_FORM_MB
    most_files = MAX_FILES_SENT if route.uploads else 0
    if access == RESIDENT:
        most_mb = LARGEST_PUBLIC_MB
        most_files = MAX_PUBLIC_FILES
    body = limited(request, most_mb * MB, f"That is more than the limit of {most_mb} MB at a time. Nothing was saved.")
    async with body.form(max_files=most_files, max_fields=10_000) as page_request.form:
        if access not in (OWNER, ENGINEER):  # Its secret is in the address, where no other site can borrow it.
            _check_origin(page_request)
        yield page_request
    served.wake()


CurrentRequest = Annotated[PageRequest, Depends(guard)]


async def _admit_resident(page_request: PageRequest) -> None:
    found(page_request.town.rules.settings.public_reports or None)
    if page_request.http.method == "POST":
        try:
            async with turn(page_request.http):
                await run_in_threadpool(count_try, page_request.town, page_request.client)
        except Busy:  # Its form is still read, but only in order to hand it back.
            page_request.is_turned_away = True


def _identify(page_request: PageRequest, access: Access) -> None:
    if access == OWNER:
        page_request.holder = links.owner_with(page_request.town, "owner", page_request.http.path_params["secret"])
        if not page_request.holder:
            raise LinkSpent
        return
    if access == ENGINEER:
        page_request.holder = engineers.engineer_with(page_request.town, page_request.http.path_params["secret"])
        if not page_request.holder:
            raise HTTPException(403, "This invitation has expired or was withdrawn. Ask the owner for another.")
        return
    secret = page_request.http.cookies.get(SESSION_COOKIE, "")
    page_request.signed_in = accounts.signed_in(page_request.town, secret) if secret else None
    if not page_request.signed_in:
        raise SignInNeeded
    if not access.before_codes and one_time_codes.must_set_up(page_request.town, page_request.signed_in, secret):
        raise SetUpCodesFirst
    page_request.require(access.roles)


def _check_origin(page_request: PageRequest) -> None:
    request = page_request.http
    has_cookie = page_request.signed_in or request.cookies.get(VISITOR_COOKIE)
    from_here = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    if not (
        has_cookie and from_here and compare_digest(page_request.posted("csrf").encode(), page_request.csrf.encode())
    ):
        raise HTTPException(
            403, "This form is out of date, or came from another site. Go back, reload it and try again."
        )


def limited(request: Request, most_bytes: int, refusal: str) -> Request:
    """The same request, refused as soon as its body is known to be too large."""
    too_large = HTTPException(413, refusal)
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        size = size + len(message.get("body", b""))
        if size > most_bytes:
            raise too_large
        return message

    return Request(request.scope, receive)
