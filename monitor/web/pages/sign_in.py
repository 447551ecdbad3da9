"""Signing in and out, the first admin, and forgotten passwords."""

import re
from datetime import timedelta

from fastapi import Response

from monitor.actions import accounts, owners
from monitor.model.records import Party
from monitor.store import obligations, passes, records
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import ANY_ROLE, OPEN, Here, Pages
from monitor.web.visit import SESSION_COOKIE, Visit, found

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
def sign_in(here: Here) -> Response:
    def save(entered: Entered) -> Response:
        email, password, remember = entered["email"], entered["password"], entered["remember"]
        secret = accounts.sign_in(here.town, email, password, here.client, device(here), remember)
        return enter(here, secret, _wanted(here), lasts=accounts.REMEMBERED_FOR if remember else None)

    fields = [
        EMAIL,
        Field("password", "Password", "password", required=True),
        Field("remember", f"Stay signed in on this device for {accounts.REMEMBERED_FOR.days} days", "check"),
    ]
    with here.town.view() as session:
        extra = {"is_new": not here.backend.is_demo and not accounts.has_admin(session)}
    return Form(here, "Sign in", fields, submit="Sign in", template="sign_in.html", extra=extra).handle(save)


@router.button("/sign-in/demo", OPEN)
def sign_in_to_demo(here: Here) -> Response:
    found(here.offers_demo_sign_in or None)
    if here.posted("role") != "association":
        return enter(here, accounts.sign_in_to_demo(here.town, here.posted("role"), device(here)), _wanted(here))
    with here.town.view() as session:
        associations = [name for name, p in records.every(session.db, Party).items() if p.kind == "association"]
        busiest = max(associations, key=[owed.party for owed in obligations.unclosed(session.db)].count)
    return here.go(owners.hand_over_link(here.town, busiest, "the demo"))


@router.button("/sign-out", ANY_ROLE)
def sign_out(here: Here) -> Response:
    accounts.sign_out(here.town, here.request.cookies[SESSION_COOKIE])
    response = here.go("/sign-in", "You are signed out.")
    response.delete_cookie(SESSION_COOKIE)
    return response


@router.form("/setup/{secret}", OPEN)
def create_admin(here: Here, secret: str) -> Response:
    def save(entered: Entered) -> Response:
        name, email, password = entered["name"], entered["email"], entered["password"]
        return enter(here, accounts.create_admin(here.town, secret, name, email, password, device(here)), "/")

    with here.town.view() as session:
        if not passes.find(session, "setup", secret) or accounts.has_admin(session):
            return _spent(here, "/sign-in", "Sign in")
    fields = [Field("name", "Your name", required=True), EMAIL, NEW_PASSWORD]
    lead = "An admin can do everything, and adds the other users."
    return Form(here, "Create the admin", fields, submit="Create the admin", lead=lead).handle(save)


@router.form("/forgot", OPEN)
def forgot(here: Here) -> Response:
    def save(entered: Entered) -> Response:
        accounts.ask_for_reset(here.town, entered["email"], here.client)
        return here.go("/sign-in", "If that address is a user's, a link is on its way to it.")

    lead = "We will mail you a link. If none comes, an admin can make one for you."
    return Form(here, "Reset your password", [EMAIL], submit="Mail me a link", lead=lead, back="/sign-in").handle(save)


@router.form("/password/{secret}", OPEN)
def choose_password(here: Here, secret: str) -> Response:
    def save(entered: Entered) -> Response:
        session_secret = accounts.choose_password(here.town, secret, entered["password"], device(here))
        return enter(here, session_secret, "/", "Your password is set.")

    with here.town.view() as session:
        person = accounts.holder_of_password_link(session, secret)
    if not person:
        return _spent(here, "/forgot", "Get a new link")
    return Form(here, "Choose a password", [NEW_PASSWORD], lead=f"For {person.email}.").handle(save)


def enter(here: Visit, secret: str, url: str, saying: str = "", lasts: timedelta | None = None) -> Response:
    response = here.go(url, saying)
    here.set_cookie(response, SESSION_COOKIE, secret, lasts)
    return response


def device(here: Visit) -> str:
    """Enough for people to tell their own sessions apart."""
    agent = here.request.headers.get("user-agent", "")
    system = next(
        (name for name in ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux") if name in agent), "A device"
    )
    return f"{system} at {here.client}"


def _wanted(here: Visit) -> str:
    """Never another site."""
    wanted = here.query("next")
    return wanted if re.fullmatch(r"/[a-z][!-~]*", wanted) else "/"


def _spent(here: Visit, *onward: str) -> Response:
    return here.page("message.html", "This link no longer works", 404, text=accounts.SPENT, onward=onward)
