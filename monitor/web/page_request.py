"""One request to a page: who is asking, what they sent, and the ways of answering."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from hashlib import sha256
from ipaddress import ip_address
from secrets import token_urlsafe
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from fastapi import HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData

from monitor.actions.access import throttle
from monitor.actions.access.accounts import Person
from monitor.actions.owners.links import Owner
from monitor.actions.town import Town
from monitor.model.errors import inside
from monitor.model.events.entries import Entry
from monitor.model.fields import Role
from monitor.model.records.base import Named, Version
from monitor.model.times import When, parse_when
from monitor.store.access.roster import roster
from monitor.store.records import records
from monitor.store.session import Session
from monitor.web.backend import Backend
from monitor.web.headers import map_policy
from monitor.web.templating import templates

N = TypeVar("N", bound=Named)
T = TypeVar("T")
SESSION_COOKIE = "monitor_session"
VISITOR_COOKIE = "monitor_visitor"
_SAID_COOKIE = "monitor_said"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def found(thing: T | None) -> T:
    if thing is None:
        raise HTTPException(404, "There is nothing at this address.")
    return thing


@dataclass
class PageRequest:
    http: Request
    backend: Backend
    signed_in: Person | None = None
    holder: Owner | None = None
    form: FormData = field(default_factory=FormData)
    is_turned_away: bool = False
    """Whether a stranger's try could not be counted, so that nothing may be done with it."""

    @property
    def town(self) -> Town:
        return self.backend.town

    @property
    def person(self) -> Person:
        assert self.signed_in
        return self.signed_in

    @property
    def owner(self) -> Owner:
        assert self.holder
        return self.holder

    @property
    def by(self) -> str:
        if self.is_stranger:
            return f"a resident, {self.csrf[:16]}"  # So that only their own browser can attach what it uploaded.
        return self.holder.name if self.holder else self.person.email

    @property
    def is_stranger(self) -> bool:
        return not self.signed_in and not self.holder

    @property
    def home(self) -> str:
        if not self.holder:
            return "/"
        return f"/{'engineer' if self.holder.invited_for else 'owner'}/{self.http.path_params['secret']}"

    @property
    def wants_json(self) -> bool:
        return self.http.headers.get("accept") == "application/json"

    @property
    def client(self) -> str:
        """Only a proxy on this machine, or a listed one, is believed about whom it speaks for."""
        peer = self.http.client.host if self.http.client else ""
        try:
            forwarded = ip_address(self.http.headers.get("x-forwarded-for", "").rpartition(",")[2].strip())
            is_listed = any(ip_address(peer) in network for network in self.town.rules.settings.trusted_proxies)
        except ValueError:
            return peer
        return str(forwarded) if is_listed or is_loopback(peer) else peer

    @property
    def _is_direct(self) -> bool:
        # The Host header keeps out another site's script; the proxy headers, whatever is passed on from outside.
        return is_loopback(self.http.url.hostname) and not any(h in self.http.headers for h in _PROXY_HEADERS)

    @property
    def offers_demo_sign_in(self) -> bool:
        return self.backend.is_demo and is_loopback(self.client) and self._is_direct

    @cached_property
    def _visitor(self) -> str:
        return self.http.cookies.get(VISITOR_COOKIE) or token_urlsafe(24)

    @property
    def csrf(self) -> str:
        secret = self.http.cookies[SESSION_COOKIE] if self.signed_in else self._visitor
        return sha256(f"csrf {secret}".encode()).hexdigest()

    @cached_property
    def drawn(self) -> str:
        """Tells the forms on this page from those on any other, or on the same one drawn again."""
        return token_urlsafe(12)

    def refuse_reload(self, what: str) -> None:
        """For a page that shows a new secret. Reloading it sends its form again, and must not make another."""
        if self.posted("drawn") and not throttle.is_first_sending(self.town, self.posted("drawn")):
            raise HTTPException(
                409,
                f"The {what} was shown once, and cannot be shown again. Nothing has changed, so if you copied it, "
                "use it. If not, open the page that you came from afresh, and make another.",
            )

    def may(self, *roles: Role) -> bool:
        return bool(self.signed_in and not self.signed_in.roles.isdisjoint({*roles, "admin"}))

    def require(self, roles: Collection[Role]) -> None:
        if not self.may(*roles):
            raise HTTPException(403, f"This is for the role {' or '.join(sorted(roles))}. An admin can give you one.")

    def query(self, name: str) -> str:
        return "".join(filter(str.isprintable, self.http.query_params.get(name, "")[:1000]))

    def posted(self, name: str) -> str:
        return "".join(self.all_posted(name)[-1:])

    def all_posted(self, name: str) -> list[str]:
        return [value.replace("\x00", "") for value in self.form.getlist(name) if isinstance(value, str)]

    def version(self, session: Session, kind: type[N], parameter: str = "id") -> Version[N]:
        """The latest version of the record that the address names."""
        record_id = self.query(parameter)
        return found(records.versions(session.db, [kind], [record_id]).get(record_id))[-1]

    def record(self, kind: type[N]) -> N:
        """The same, for a page that has no session open."""
        with self.town.view() as session:
            return self.version(session, kind).record

    def read_when(self, text: str, field: str) -> When:
        with inside(field):
            return parse_when(text, self.town.rules.calendar.zone)

    def credit(self, fact: Entry) -> str:
        """Who recorded it."""
        with self.town.view() as session:
            return roster(session.db).credit(fact.recorded_by, fact.recorded_at)

    def render(self, template: str, title: str, status: int = 200, /, **values: Any) -> Response:
        rules = self.town.rules
        said = self.http.cookies.get(_SAID_COOKIE, "")
        shared = {"request": self, "settings": rules.settings, "calendar": rules.calendar, "now": self.town.clock()}
        text = templates.get_template(template).render(shared | values, title=title, said=unquote(said))
        has_map = 'data-tiles="' in text  # Users' text cannot say so, as its quotes are escaped.
        response = HTMLResponse(text, status, map_policy(rules.settings.map_tiles) if has_map else None)
        if said:
            response.delete_cookie(_SAID_COOKIE)
        if not self.signed_in and not self.holder:
            self.set_cookie(response, VISITOR_COOKIE, self._visitor)
        return response

    def redirect(self, url: str, saying: str = "") -> Response:
        response = RedirectResponse(url, 303)
        if saying:
            self.set_cookie(response, _SAID_COOKIE, quote(saying[:400], safe=""), timedelta(minutes=1))
        return response

    def set_cookie(self, response: Response, name: str, value: str, lasts: timedelta | None = None) -> None:
        # Someone at the machine itself can still sign in when the public address does not work.
        https = (self.town.rules.settings.base_url or "").startswith("https:") or self.http.url.scheme == "https"
        seconds = int(lasts.total_seconds()) if lasts else None
        response.set_cookie(name, value, seconds, secure=https and not self._is_direct, httponly=True, samesite="lax")
