"""A visit to the provider, and what its answer is worth. It says who someone is, and never gives a role."""

import json
from collections.abc import Mapping
from datetime import timedelta
from hashlib import sha256
from typing import Literal, NamedTuple

from monitor.actions.access import accounts, throttle, work_accounts
from monitor.actions.access.accounts import Person
from monitor.actions.mail.links import base_url
from monitor.actions.town import Town
from monitor.ingest import openid
from monitor.model.access.provider import Provider
from monitor.model.errors import BadInput, Forbidden
from monitor.store.access import audit, credentials
from monitor.store.access import work_accounts as stored
from monitor.store.session import Session

RETURN_PATH = "/sign-in/return"
_VISIT_LASTS = timedelta(minutes=20)
_VISITS_FROM_CLIENT = throttle.Limit("provider from", 30, timedelta(minutes=15), "15 minutes")


class Proof(NamedTuple):
    """The secret of a session or an invitation, which shows whose the account is to be."""

    purpose: Literal["session", "password"]
    secret: str


class Arrival(NamedTuple):
    label: str
    session_secret: str | None = None
    """None while the account waits for an admin."""
    wanted: str = "/"
    is_newly_tied: bool = False


def redirect_address(session: Session) -> str:
    return f"{base_url(session) or ''}{RETURN_PATH}"


def fingerprint(session: Session) -> str:
    """Changes with any setting that could stop single sign-on from working."""
    provider = _provider(session)
    return _digest(repr(provider), provider.client_secret, redirect_address(session))


def leave(town: Town, browser: str, client: str, wanted: str, proof: Proof | None = None) -> str:
    """Returns the provider's address. `browser` is a cookie's secret, and only its holder can come back."""
    with town.change(about=throttle.tries) as session:
        provider = _provider(session)
        _VISITS_FROM_CLIENT.count(session, client)
        visit = {"browser": _digest(browser, fingerprint(session)), "wanted": wanted}
        if proof:
            found = credentials.find(session, proof.purpose, proof.secret)
            if not found:
                raise BadInput(accounts.SPENT)
            visit |= {"purpose": proof.purpose, "digest": found.digest}
        credentials.forget_expired(session, "provider")
        trip = _trip(session, browser, credentials.issue(session, "provider", _VISIT_LASTS, label=json.dumps(visit)))
    return openid.sign_in_address(provider, openid.discover(provider), trip)


def come_back(town: Town, answer: Mapping[str, str], browser: str, client: str, device: str) -> Arrival:
    state = answer.get("state", "")
    with town.change(about=throttle.tries) as session:
        provider = _provider(session)
        found = credentials.find(session, "provider", state)
        visit = json.loads(found.label) if found else {}
        if not found or visit["browser"] != _digest(browser, fingerprint(session)):
            raise BadInput(
                "This sign-in has been used, took too long, or began in another browser or at another address. "
                f"Start again at {base_url(session)}."
            )
        credentials.revoke(session, "provider", digest=found.digest)
        trip = _trip(session, browser, state)
    try:
        if "error" in answer or not answer.get("code"):
            raise BadInput(openid.refusal(provider, answer.get("error"), answer.get("error_description")))
        account = openid.account_for(provider, trip, answer["code"], town.clock())
        with town.change(about=throttle.tries) as session:
            if session.rules.settings.provider != provider:
                raise BadInput("The settings for signing in have just changed. Start again.")
            return _admit(session, account, visit, client, device)
    except BadInput as error:
        with town.change(about=throttle.tries) as session:
            audit.add(session, f"someone at {client}", "failed to sign in through", "user", provider.name, str(error))
        raise


def ask_in_demo(town: Town, account: openid.Account) -> None:
    """As if the provider had vouched for an account that is nobody's yet."""
    with town.change() as session:
        _admit(session, account, {}, "City Hall", "")


def _admit(session: Session, account: openid.Account, visit: dict[str, str], client: str, device: str) -> Arrival:
    known = stored.find(session, account.subject)
    person_id = known.person if known else None
    claimant = _claimant(session, visit)
    is_newly_tied = False
    if claimant and claimant.id != person_id:
        if visit["purpose"] == "password" and not work_accounts.can_tie_by_link(session, claimant):
            raise Forbidden("This link cannot tie an account to a user who already has a safer way in. Ask an admin.")
        stored.note_use(session, account.subject, account.label, person_id, fingerprint(session))
        work_accounts.tie(session, account.subject, claimant, claimant.email)
        person_id = claimant.id
        is_newly_tied = True
    stored.note_use(session, account.subject, account.label, person_id, fingerprint(session))
    if not person_id:
        if not known:
            audit.add(session, f"someone at {client}", "asked for access as", "user", account.label, account.subject)
        return Arrival(account.label)
    person = accounts.user_by_id(session, person_id)
    if not person:
        raise Forbidden(f"{account.label} no longer has a role here. An admin can give one.")
    if visit.get("purpose") == "session":  # The new one takes its place in this browser.
        credentials.revoke(session, "session", digest=visit["digest"])
    credentials.forget_attempts(session.db, _VISITS_FROM_CLIENT.key(client), only_last=True)
    device = f"{device}, through {_provider(session).name}"
    secret = accounts.start_session(session, person.email, device, is_vouched_for=True)
    return Arrival(account.label, secret, visit["wanted"], is_newly_tied)


def _claimant(session: Session, visit: dict[str, str]) -> Person | None:
    """The session or link must still be good now."""
    if "purpose" not in visit:
        return None
    found = credentials.live(
        session, "session" if visit["purpose"] == "session" else "password", digest=visit["digest"]
    )
    person = accounts.user(session, found[0].email) if found else None
    if not person:
        raise BadInput("The session or link with which this began has ended, so no account was tied.")
    return person


def _provider(session: Session) -> Provider:
    provider = session.rules.settings.provider
    if not provider:
        raise BadInput("Single sign-on is not set up.")
    return provider


def _trip(session: Session, browser: str, state: str) -> openid.Trip:
    """Worked out from the cookie, so that neither the database nor an address holds the verifier."""
    nonce = _digest("nonce", browser, state)
    return openid.Trip(redirect_address(session), state, nonce, _digest("verifier", browser, state))


def _digest(*parts: str) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()
