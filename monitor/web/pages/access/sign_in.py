"""Signing in and out, the first admin, and forgotten passwords."""

import re
from datetime import timedelta

from fastapi import Response

from monitor.actions.access import accounts
from monitor.actions.owners import links
from monitor.model.records.parties import Party
from monitor.store.access import credentials
from monitor.store.obligations import obligations
from monitor.store.records import records
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import ANY_ROLE, OPEN, CurrentRequest, Pages
from monitor.web.page_request import SESSION_COOKIE, PageRequest, found

router = Pages()
EMAIL = Field("email", "Email address", "email", required=True)
NEW_PASSWORD = Field(
    "password",
    "New password",
    "new-password",
    f"At least {accounts.SHORTEST_PASSWORD} characters. A few unrelated words make a good one.",
    required=True,
)


@router.form("/sign-in", OPEN)
def sign_in(request: CurrentRequest) -> Response:
    def save(entered: Entered) -> Response:
        remember = entered["remember"]
        secret = accounts.sign_in(
            request.town, entered["email"], entered["password"], request.client, device(request), remember
        )
        return enter(request, secret, _wanted(request), lasts=accounts.REMEMBERED_FOR if remember else None)

    fields = [
        EMAIL,
        Field("password", "Password", "password", required=True),
        Field("remember", f"Stay signed in on this device for {accounts.REMEMBERED_FOR.days} days", "check"),
    ]
    with request.town.view() as session:
        extra = {"is_new": not request.backend.is_demo and not accounts.has_admin(session)}
    return Form(request, "Sign in", fields, submit="Sign in", template="access/sign_in.html", extra=extra).handle(save)


@router.button("/sign-in/demo", OPEN)
def sign_in_to_demo(request: CurrentRequest) -> Response:
    found(request.offers_demo_sign_in or None)
    if request.posted("role") != "association":
        return enter(
            request, accounts.sign_in_to_demo(request.town, request.posted("role"), device(request)), _wanted(request)
        )
    with request.town.view() as session:
        associations = [
            party_id for party_id, party in records.every(session.db, Party).items() if party.kind == "association"
        ]
        busiest = max(associations, key=[owed.party for owed in obligations.unclosed(session.db)].count)
    return request.redirect(links.hand_over_link(request.town, busiest, "the demo"))


@router.button("/sign-out", ANY_ROLE)
def sign_out(request: CurrentRequest) -> Response:
    accounts.sign_out(request.town, request.http.cookies[SESSION_COOKIE])
    response = request.redirect("/sign-in", "You are signed out.")
    response.delete_cookie(SESSION_COOKIE)
    return response


@router.form("/setup/{secret}", OPEN)
def create_admin(request: CurrentRequest, secret: str) -> Response:
    def save(entered: Entered) -> Response:
        session_secret = accounts.create_admin(
            request.town, secret, entered["name"], entered["email"], entered["password"], device(request)
        )
        return enter(request, session_secret, "/")

    with request.town.view() as session:
        if not credentials.find(session, "setup", secret) or accounts.has_admin(session):
            return _spent(request, "/sign-in", "Sign in")
    fields = [Field("name", "Your name", required=True), EMAIL, NEW_PASSWORD]
    lead = "An admin can do everything, and adds the other users."
    return Form(request, "Create the admin", fields, submit="Create the admin", lead=lead).handle(save)


@router.form("/forgot", OPEN)
def forgot(request: CurrentRequest) -> Response:
    def save(entered: Entered) -> Response:
        accounts.ask_for_reset(request.town, entered["email"], request.client)
        return request.redirect("/sign-in", "If that address is a user's, a link is on its way to it.")

    lead = "We will mail you a link. If none comes, an admin can make one for you."
    return Form(request, "Reset your password", [EMAIL], submit="Mail me a link", lead=lead, back="/sign-in").handle(
        save
    )


@router.form("/password/{secret}", OPEN)
def choose_password(request: CurrentRequest, secret: str) -> Response:
    def save(entered: Entered) -> Response:
        session_secret = accounts.choose_password(request.town, secret, entered["password"], device(request))
        return enter(request, session_secret, "/", "Your password is set.")

    with request.town.view() as session:
        person = accounts.holder_of_password_link(session, secret)
    if not person:
        return _spent(request, "/forgot", "Get a new link")
    return Form(request, "Choose a password", [NEW_PASSWORD], lead=f"For {person.email}.").handle(save)


def enter(request: PageRequest, secret: str, url: str, saying: str = "", lasts: timedelta | None = None) -> Response:
    response = request.redirect(url, saying)
    request.set_cookie(response, SESSION_COOKIE, secret, lasts)
    return response


def device(request: PageRequest) -> str:
    """Enough for people to tell their own sessions apart."""
    agent = request.http.headers.get("user-agent", "")
    system = next(
        (name for name in ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux") if name in agent), "A device"
    )
    return f"{system} at {request.client}"


def _wanted(request: PageRequest) -> str:
    """Never another site."""
    wanted = request.query("next")
    return wanted if re.fullmatch(r"/[a-z][!-~]*", wanted) else "/"


def _spent(request: PageRequest, *onward: str) -> Response:
    return request.render("message.html", "This link no longer works", 404, text=accounts.SPENT, onward=onward)
