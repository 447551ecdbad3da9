"""The second step of signing in with a password: setting it up, passing it, and the way back from a lost phone."""

import re
from secrets import choice

from monitor.actions.access import accounts, code_check, throttle
from monitor.actions.access.accounts import Person
from monitor.actions.town import Town
from monitor.model.errors import BadInput, Forbidden, quoted
from monitor.store.access import audit, codes, credentials
from monitor.store.session import Session

RECOVERY_CODES = 10
START_AGAIN = "That took too long. Sign in again."
MONEY_ROLES = frozenset({"director", "finance", "admin"})
_CLEAR_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"


def are_required(session: Session, person: Person) -> bool:
    return session.rules.settings.require_codes and not person.roles.isdisjoint(MONEY_ROLES)


def must_set_up(town: Town, person: Person, session_secret: str) -> bool:
    """Asked at every request, so that a new rule or role binds a session that is already open."""
    if not town.rules.settings.require_codes:
        return False
    with town.view() as session:
        found = credentials.find(session, "session", session_secret)
        is_vouched_for = bool(found and found.is_vouched_for)
        return are_required(session, person) and not is_vouched_for and not codes.of(session.db, person.id)


def waiting_for_code(session: Session, secret: str) -> Person | None:
    found = credentials.find(session, "code", secret)
    return accounts.user(session, found.email) if found else None


def finish_sign_in(
    town: Town, secret: str, code: str, client: str, device: str, remember: bool
) -> tuple[str, int | None]:
    """Returns the session's secret and, after a recovery code, how many are left."""
    with town.view() as session:
        person = waiting_for_code(session, secret)
    if not person:
        raise BadInput(START_AGAIN)
    left = code_check.spend_code(town, person.id, person.email, code, f"someone at {client}")
    with town.change(about=throttle.tries) as session:
        if waiting_for_code(session, secret) != person:
            raise BadInput(START_AGAIN)
        credentials.revoke(session, "code", email=person.email)
        lasts = accounts.REMEMBERED_FOR if remember else accounts.SESSION_LASTS
        return accounts.start_session(session, person.email, device, lasts), left


def new_key() -> str:
    from pyotp import random_base32

    return random_base32()


def is_key(text: str) -> bool:
    return bool(re.fullmatch("[A-Z2-7]{32}", text))


def address_for_app(key: str, email: str, office: str) -> str:
    from pyotp import TOTP

    issuer = office.replace(":", " ")[:60]  # A colon parts the office from the user.
    return TOTP(key, name=email, issuer=issuer).provisioning_uri()


def set_up(town: Town, person: Person, key: str, first: str, password: str, code: str, this: str) -> list[str]:
    """Returns the recovery codes. `first` comes from the new key, `code` from any present one. `this` session stays."""
    with town.view() as session:
        before = codes.of(session.db, person.id)
        has_password = bool(credentials.password_of(session.db, person.email))
        step = code_check.step_of(key, first, session.now) if is_key(key) else None
    if not step:
        raise BadInput(code_check.WRONG, "first")
    if before:
        code_check.spend_code(town, person.id, person.email, code, person.email)
    elif has_password:
        accounts.check_password(town, person.email, password)
    with town.change() as session:
        kept = credentials.find(session, "session", this)
        if not kept:
            raise BadInput(START_AGAIN)
        if not before and codes.of(session.db, person.id):
            raise BadInput("One-time codes have just been set up in another window.")
        codes.set_key(session, person.id, key, step)
        for other in credentials.live(session, "session", email=person.email):
            if other.digest != kept.digest:
                credentials.revoke(session, "session", digest=other.digest)
        action = "replaced the one-time codes of" if before else "set up one-time codes for"
        audit.add(session, person.email, action, "user", person.email)
        return _new_recovery_codes(session, person)


def renew_recovery_codes(town: Town, person: Person, code: str) -> list[str]:
    code_check.spend_code(town, person.id, person.email, code, person.email)
    with town.change() as session:
        audit.add(session, person.email, "made new recovery codes for", "user", person.email)
        return _new_recovery_codes(session, person)


def turn_off(town: Town, person: Person, code: str) -> None:
    with town.view() as session:
        if are_required(session, person):
            raise Forbidden("Your role needs one-time codes, so they cannot be turned off.")
    code_check.spend_code(town, person.id, person.email, code, person.email)
    with town.change() as session:
        codes.remove(session.db, person.id)
        audit.add(session, person.email, "turned off the one-time codes of", "user", person.email)


def reset(town: Town, email: str, by: str) -> Person:
    """For a lost phone, which may still be signed in."""
    with town.change() as session:
        person = accounts.people(session).get(email.strip().lower())
        if not person:
            raise BadInput(f"{quoted(email)} is not a user")
        if person.email == by:
            raise Forbidden("Your own codes are changed from your account, which asks for one.")
        if not codes.remove(session.db, person.id):
            raise BadInput(f"{person.email} has no one-time codes")
        code_check.forget_tries(session, person.id, everything=True)
        credentials.revoke(session, "session", email=person.email)
        credentials.revoke(session, "code", email=person.email)
        credentials.revoke(session, "password", email=person.email)  # Such a link would now ask for no code.
        audit.add(session, by, "reset the one-time codes of", "user", person.email)
        return person


def _new_recovery_codes(session: Session, person: Person) -> list[str]:
    made = ["".join(choice(_CLEAR_LETTERS) for _ in range(16)) for _ in range(RECOVERY_CODES)]
    codes.set_recovery(session.db, person.id, made)
    return ["-".join(re.findall("....", code)) for code in made]
