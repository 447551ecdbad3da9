"""When mail may go: within the town's limit for a minute, and not while the fault is the sender's."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import uuid4

from monitor.actions.mail.directory import directory
from monitor.actions.town import Town
from monitor.model.mail.notices import CHANNEL, Announcement
from monitor.notify.graph import Graph
from monitor.notify.transport import SenderFault, SlowDown, Smtp, Transport
from monitor.store import locks
from monitor.store.mail import announcements, holds, outbox
from monitor.store.mail.holds import Hold
from monitor.store.operations.job_lock import turn_at
from monitor.store.session import Session

MINUTE = timedelta(minutes=1)
_PACE = "mail"
_SHORTEST_REST = timedelta(seconds=15)
_LONGEST_REST = timedelta(seconds=50)  # With the scheduler's own delay, still a try in every minute.
_LONGEST_ASKED = timedelta(days=1)
_SLOWED_TOO_LONG = timedelta(minutes=10)  # Being slowed down is usual in a storm, and no news before this.


def allowed(session: Session, recipients: list[str]) -> list[str]:
    """Those of them who may be written to now. Channels do not go through the mail server."""
    by_mail = [to for to in recipients if not to.startswith(CHANNEL)]
    room = _room(session) if by_mail else None
    if room is None:
        return recipients
    waiting = set(by_mail[room:])
    return [to for to in recipients if to not in waiting]


def take_room(session: Session, recipients: list[str]) -> list[str]:
    """The same, for mail that this transaction claims. Under a limit, no other process can count on that room."""
    if session.rules.settings.most_mails_per_minute:
        locks.job(session.db, _PACE)
    return allowed(session, recipients)


@contextmanager
def turn_to_connect(town: Town, transport: Transport) -> Iterator[bool]:
    """Microsoft 365 counts a mailbox's connections, whichever process makes them. So there one sends at a time."""
    if town.rules.settings.is_microsoft_365 and isinstance(transport, Smtp | Graph):
        with turn_at("mail", town.database, wait=False) as is_ours:
            yield is_ours
    else:
        yield True


def next_room(session: Session) -> datetime | None:
    """When the limit next lets a mail go, if it holds one back."""
    if _room(session) == 0 and outbox.ready(session):
        return min(outbox.handed_over(session, MINUTE), default=session.now) + MINUTE
    return None


def _room(session: Session) -> int | None:
    hold = holds.last(session.db)
    longest = _LONGEST_ASKED if hold and hold.is_asked else _LONGEST_REST  # Beyond it, the clock has gone back.
    if hold and session.now < hold.rest_until <= session.now + longest:
        return 0
    limit = session.rules.settings.most_mails_per_minute
    return max(limit - len(outbox.handed_over(session, MINUTE)), 0) if limit else None


def hold_mail(session: Session, fault: SenderFault, rest: bool) -> datetime:
    """Returns when to try the refused mail again. With `rest`, all the others wait until then too."""
    db, _, now = session
    locks.job(db, _PACE)
    earlier = holds.last(db) or Hold("", now, now)
    asked = fault.wait if isinstance(fault, SlowDown) else None
    lasted = now - earlier.since
    again = now + (min(max(lasted, _SHORTEST_REST), _LONGEST_REST) if asked is None else min(asked, _LONGEST_ASKED))
    hold = earlier._replace(cause=str(fault))
    if rest and not (earlier.is_asked and earlier.rest_until > again):
        hold = hold._replace(rest_until=again, is_asked=asked is not None)
    is_news = not isinstance(fault, SlowDown) or again - hold.since > _SLOWED_TOO_LONG
    if is_news and not hold.announcement and session.rules.settings.channels:
        hold = hold._replace(announcement=uuid4().hex)
        lead = f"{hold.cause}. Nobody is being reminded by mail. It waits, and goes once this is mended."
        news = Announcement("mail_held", "Mail cannot go", "The mail server is not taking our mail", lead)
        announcements.queue(session, news, directory(session).channels, hold.announcement)
    holds.keep(db, hold)
    return again


def try_now(session: Session) -> None:
    """Cuts a rest short, unless the server asked for it."""
    locks.job(session.db, _PACE)
    holds.try_now(session.db, session.now)


def end_rest(session: Session) -> None:
    """A test mail has been accepted. A wait that was asked for is over too: it may have been another server's."""
    hold = holds.last(session.db)
    if hold:
        holds.keep(session.db, hold._replace(is_asked=False))
        holds.try_now(session.db, session.now)


def end_hold(session: Session) -> None:
    """Mail has been accepted. A server can take staff's and refuse to relay the rest, so that alone does not end it."""
    if not holds.last(session.db):
        return
    locks.job(session.db, _PACE)
    hold = holds.last(session.db)
    if hold and not holds.is_any_resting(session.db, session.now):
        holds.keep(session.db, None)
        told = announcements.take_back(session.db, hold.announcement)[1] if hold.announcement else []
        if told:
            news = Announcement("mail_going", "Mail is going again", "The mail that waited is being sent")
            announcements.queue(session, news, told)
