"""Limits on how often something may be tried. They are kept in the database, so they outlast a restart."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from monitor.actions.town import Town
from monitor.model.errors import TooOften, inside
from monitor.model.fields import parse_email
from monitor.store import locks
from monitor.store.access import credentials
from monitor.store.session import Session


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    within: timedelta
    wait: str

    def key(self, who: str) -> str:
        return f"{self.name}\n{who}"

    def count(self, session: Session, who: str) -> None:
        if credentials.attempts(session, self.key(who)) >= self.most:
            raise TooOften(f"That is too many tries. Wait {self.wait}, then try again.")
        credentials.note_attempt(session, self.key(who), self.within)


SIGN_INS_TO_ACCOUNT = Limit("sign-in", 5, timedelta(minutes=15), "15 minutes")
SIGN_INS_FROM_CLIENT = Limit("sign-in from", 30, timedelta(minutes=15), "15 minutes")
CODES_IN_A_ROW = Limit("code", 5, timedelta(minutes=15), "15 minutes")
CODES_IN_A_DAY = Limit("code today", 20, timedelta(days=1), "a day")
LINKS_TO_ADDRESS = Limit("link", 3, timedelta(hours=1), "an hour")
LINKS_FROM_CLIENT = Limit("link from", 20, timedelta(hours=1), "an hour")
OWNER_SUBMISSIONS = Limit("submission", 50, timedelta(days=1), "a day")
OWNER_UPLOADS = Limit("upload", 100, timedelta(days=1), "a day")
_FORMS_REMEMBERED = timedelta(days=30)
"""As long as a session can last."""


def tries(db: Connection) -> None:
    """What a change is `about` if it only counts tries, or starts or ends a session. They go one at a time."""
    locks.job(db, "tries")


def is_first_sending(town: Town, form: str) -> bool:
    with town.change(about=tries) as session:
        key = f"form\n{form}"
        is_first = not credentials.attempts(session, key)
        credentials.note_attempt(session, key, _FORMS_REMEMBERED)
        return is_first


def count_link_request(session: Session, email: str, client: str) -> str:
    """Returns the address as it is stored."""
    with inside("email"):
        email = parse_email(email.strip())
    LINKS_FROM_CLIENT.count(session, client)
    LINKS_TO_ADDRESS.count(session, email)
    return email
