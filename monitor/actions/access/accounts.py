"""Staff's passwords and sessions. A user is whoever has an active staff record."""

from datetime import timedelta
from functools import cache
from threading import Semaphore
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from monitor.actions.access import code_check, throttle
from monitor.actions.mail.links import PASSWORD_LINK_LASTS, base_url, password_path
from monitor.actions.operations.rules.first_run import ask_to_choose
from monitor.actions.records.imports import store_records
from monitor.actions.town import Town
from monitor.model.access.roster import present_ids
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput, quoted
from monitor.model.fields import Role
from monitor.model.mail.notices import Announcement
from monitor.store.access import audit, codes, credentials, work_accounts
from monitor.store.mail import announcements
from monitor.store.records import records
from monitor.store.session import Session

SHORTEST_PASSWORD = 12
LONGEST_PASSWORD = 256
SESSION_LASTS = timedelta(hours=12)
REMEMBERED_FOR = timedelta(days=30)
SETUP_LASTS = timedelta(days=1)
WAIT_FOR_CODE = timedelta(minutes=10)
SPENT = "This link has been used or has expired."
PASSWORDS_OFF = "Passwords are switched off. Sign in with your work account, or ask an admin."
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)  # Argon2id.
_hashing = Semaphore(2)


class CodeNeeded(Exception):
    """The password is right, and a one-time code must follow. `secret` is no session: it only shows that much."""

    def __init__(self, secret: str) -> None:
        super().__init__()
        self.secret = secret


class Person(NamedTuple):
    email: str
    name: str
    roles: frozenset[Role]
    id: str = ""
    """It outlasts the address, and is never another person's."""


def people(session: Session) -> dict[str, Person]:
    """Former users too, who have no role. An address that was corrected is nobody's."""
    found: dict[str, Person] = {}
    every = records.every(session.db, Staff).values()
    ids = present_ids(every)
    for staff in every:
        if staff.has_left:
            continue
        known = found.get(staff.email, Person(staff.email, staff.email, frozenset()))
        roles = known.roles | {staff.role} if staff.active else known.roles
        found[staff.email] = Person(staff.email, staff.name or known.name, roles, ids[staff.email])
    return found


def user(session: Session, email: str) -> Person | None:
    person = people(session).get(email.strip().lower())
    return person if person and person.roles else None


def user_by_id(session: Session, person_id: str) -> Person | None:
    return next((person for person in people(session).values() if person.id == person_id and person.roles), None)


def signed_in(town: Town, secret: str) -> Person | None:
    with town.view() as session:
        found = credentials.find(session, "session", secret)
        return user(session, found.email) if found else None


def sign_in(town: Town, email: str, password: str, client: str, device: str, remember: bool = False) -> str:
    """Returns the session's secret, or raises `CodeNeeded`."""
    email = email.strip().lower()
    # Counted first, so that guesses sent together cannot outrun the limit.
    with town.change(about=throttle.tries) as session:
        require_passwords(session)
        throttle.SIGN_INS_FROM_CLIENT.count(session, client)
        throttle.SIGN_INS_TO_ACCOUNT.count(session, email)
        person = user(session, email)
        stored = credentials.password_of(session.db, email) if person else None
    fits = _fits(stored, password)
    waiting = None
    with town.change(about=throttle.tries) as session:
        if person and fits and stored == credentials.password_of(session.db, email):
            credentials.forget_attempts(session.db, throttle.SIGN_INS_FROM_CLIENT.key(client), only_last=True)
            if not codes.of(session.db, person.id):
                return start_session(session, email, device, REMEMBERED_FOR if remember else SESSION_LASTS)
            credentials.forget_attempts(session.db, throttle.SIGN_INS_TO_ACCOUNT.key(email), only_last=True)
            audit.add(session, f"someone at {client}", "was asked for a code, after the password of", "user", email)
            waiting = credentials.issue(session, "code", WAIT_FOR_CODE, email=email)
        elif person:
            audit.add(session, f"someone at {client}", "failed to sign in as", "user", email)
    raise CodeNeeded(waiting) if waiting else BadInput("The email address or password is wrong.")


def start_session(
    session: Session, email: str, device: str, lasts: timedelta = SESSION_LASTS, is_vouched_for: bool = False
) -> str:
    """One that is vouched for, by a provider or the demo, needs no one-time code."""
    credentials.forget_attempts(session.db, throttle.SIGN_INS_TO_ACCOUNT.key(email))
    audit.add(session, email, "signed in", "user", email, device)
    return credentials.issue(session, "session", lasts, email=email, label=device, is_vouched_for=is_vouched_for)


def sign_in_to_demo(town: Town, role: str, device: str) -> str:
    with town.change(about=throttle.tries) as session:
        for person in people(session).values():
            if person.roles == {role}:
                return start_session(session, person.email, device, is_vouched_for=True)
    raise BadInput(f"nobody has only the role {quoted(role)}")


def sign_out(town: Town, secret: str) -> None:
    with town.change(about=throttle.tries) as session:
        found = credentials.find(session, "session", secret)
        if found:
            credentials.revoke(session, "session", digest=found.digest)
            audit.add(session, found.email, "signed out", "user", found.email)


def end_sessions(town: Town, email: str, by: str, only: str | None = None) -> None:
    with town.change() as session:
        count = credentials.revoke(session, "session", email=email, **({} if only is None else {"digest": only}))
        audit.add(session, by, "ended sessions of", "user", email, str(count))


def setup_link(town: Town) -> str | None:
    """Where the first admin is made, for as long as no admin can sign in. Each new link spends the last."""
    with town.change() as session:
        credentials.revoke(session, "setup")
        if has_admin(session):
            return None
        return f"{base_url(session) or ''}/setup/{credentials.issue(session, 'setup', SETUP_LASTS)}"


def has_admin(session: Session) -> bool:
    able = able_to_sign_in(session)
    return any("admin" in person.roles and email in able for email, person in people(session).items())


def able_to_sign_in(session: Session) -> set[str]:
    """The addresses that have a work account, or a password that counts."""
    tied = work_accounts.tied(session)
    able = {person.email for person in people(session).values() if person.id in tied}
    return able | credentials.with_passwords(session.db) if session.rules.settings.takes_passwords else able


def require_passwords(session: Session) -> None:
    if not session.rules.settings.takes_passwords:
        raise BadInput(PASSWORDS_OFF)


def create_admin(town: Town, secret: str, name: str, email: str, password: str, device: str) -> str:
    admin = Staff.parse({"email": email, "name": name, "role": "admin"})
    digest = _hash(password, admin.email)
    with town.change() as session:
        if not credentials.find(session, "setup", secret) or has_admin(session):
            raise BadInput(SPENT)
        credentials.revoke(session, "setup")
        ask_to_choose(session)
        store_records(session, [((), admin)], admin.email)
        if codes.of(session.db, people(session)[admin.email].id):
            raise BadInput("is that of a user with one-time codes. Run `monitor reset-codes` first", "email")
        return _set_password(session, admin.email, digest, device)


def ask_for_reset(town: Town, email: str, client: str) -> None:
    """Does the same to the eye whether or not the address is a user's."""
    with town.change() as session:
        require_passwords(session)
        email = throttle.count_link_request(session, email, client)
        if user(session, email):
            lead = "Someone asked to reset this password. If it was not you, there is nothing to do."
            announcement = Announcement(
                "reset", "Reset your password", email, lead, (), "The link works once, for two hours."
            )
            announcements.queue(session, announcement, [email])
            audit.add(session, f"someone at {client}", "asked to reset the password of", "user", email)


def password_link(town: Town, email: str, by: str) -> str:
    """To be handed over in person, where mail does not work."""
    with town.change() as session:
        person = user(session, email)
        if not person:
            raise BadInput(f"{quoted(email)} is not an active user")
        audit.add(session, by, "made a password link for", "user", person.email)
        return (base_url(session) or "") + password_path(session, person.email, PASSWORD_LINK_LASTS["invited"])


def holder_of_password_link(session: Session, secret: str) -> Person | None:
    found = credentials.find(session, "password", secret)
    return user(session, found.email) if found else None


def choose_password(town: Town, secret: str, password: str, device: str, code: str = "") -> str:
    """The link does not stand in for a one-time code, or a mailbox alone would be enough to get in."""
    with town.view() as session:
        require_passwords(session)
        person = holder_of_password_link(session, secret)
        had_codes = bool(person and codes.of(session.db, person.id))
    if not person:
        raise BadInput(SPENT)
    digest = _hash(password, person.email)
    if had_codes:
        code_check.spend_code(town, person.id, person.email, code, "someone with a password link")
    with town.change() as session:
        if holder_of_password_link(session, secret) != person or (codes.of(session.db, person.id) and not had_codes):
            raise BadInput(SPENT)
        return _set_password(session, person.email, digest, device)


def change_password(town: Town, email: str, current: str, password: str, device: str) -> str:
    digest = _hash(password, email)
    check_password(town, email, current)
    with town.change() as session:
        return _set_password(session, email, digest, device)


def check_password(town: Town, email: str, current: str) -> None:
    with town.change() as session:
        require_passwords(session)
        throttle.SIGN_INS_TO_ACCOUNT.count(session, email)
        stored = credentials.password_of(session.db, email)
    if not _fits(stored, current):
        raise BadInput("is wrong", "current")
    with town.change() as session:
        credentials.forget_attempts(session.db, throttle.SIGN_INS_TO_ACCOUNT.key(email), only_last=True)


def _set_password(session: Session, email: str, digest: str, device: str) -> str:
    """Whoever had the old password, or a link, is shut out."""
    credentials.set_password(session.db, email, digest)
    credentials.revoke(session, "session", email=email)
    credentials.revoke(session, "password", email=email)
    credentials.revoke(session, "code", email=email)
    audit.add(session, email, "set the password of", "user", email)
    return start_session(session, email, device)


def _hash(password: str, email: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise BadInput(f"should be {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters long", "password")
    if password.lower() == email or len(set(password)) < 5:
        raise BadInput("is too easy to guess", "password")
    with _hashing:
        return _hasher.hash(password)


def _fits(stored: str | None, password: str) -> bool:
    """Takes as long for an address that is nobody's."""
    try:
        with _hashing:
            return _hasher.verify(stored or _decoy(), password[: LONGEST_PASSWORD + 1]) and bool(stored)
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    return _hasher.hash("")
