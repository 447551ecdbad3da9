"""Reads the mailbox for mail that came back, and takes back the word that it was delivered."""

import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from time import monotonic
from typing import Literal

from monitor.actions.mail.attempts import queue_for_reconcile
from monitor.actions.mail.directory import directory
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.model.mail.notices import Announcement
from monitor.model.settings import Settings
from monitor.notify.bounces.graph import GraphMailbox
from monitor.notify.bounces.imap import Imap
from monitor.notify.bounces.mailbox import Mailbox, MailboxError
from monitor.notify.bounces.reports import Report, read_report
from monitor.notify.replies import is_senders_fault
from monitor.store.access import audit
from monitor.store.database import AnyRow
from monitor.store.mail import announcements, bounces, outbox
from monitor.store.records import events
from monitor.store.session import Session

# Mail that keeps coming back harms the sender's name, so these are far longer than after a refusal.
FIRST_PAUSE = timedelta(hours=1)
LONGEST_PAUSE = timedelta(days=1)
_REMEMBERED = 2000
_SECONDS_FOR_A_PAGE = 10
log = logging.getLogger(__name__)


def mailbox_of(settings: Settings) -> Mailbox | None:
    if settings.bounces_way == "graph":
        return GraphMailbox(settings)
    return Imap(settings) if settings.imap_url else None


def read_bounces(town: Town, stopping: Callable[[], bool] = lambda: False) -> int:
    """Returns how many mails came back. A mailbox that cannot be read is noted, and stops nothing else."""
    mailbox = mailbox_of(town.rules.settings)
    if not mailbox:
        return 0
    with town.view() as session:
        before = bounces.reading(session.db, mailbox.name)
    if 0 < before.rests_until - session.now.timestamp() <= LONGEST_PAUSE.total_seconds():
        return 0
    count = 0
    try:
        with closing(mailbox.read(before.place, session.now)) as batches:
            for mails, place in batches:
                reports = list(filter(None, map(read_report, mails)))
                if reports or before.trouble or place != before.place:
                    with town.change() as session:
                        taken, is_early = _take(session, mailbox.name, reports, place)
                    count += taken
                    if is_early:
                        break
                if stopping():
                    break
    except MailboxError as error:
        _note_trouble(town, mailbox, error, before.trouble)
    return count


def try_mailbox(town: Town) -> int:
    """For someone who has just set it up. Returns how many mails came back."""
    if not mailbox_of(town.rules.settings):
        raise BadInput("No mailbox is set. Save one first.")
    until = monotonic() + _SECONDS_FOR_A_PAGE
    count = read_bounces(town, lambda: monotonic() > until)
    with town.view() as session:
        trouble = why_unread(session)
    if trouble:
        raise BadInput(f"The mailbox cannot be read: {trouble}")
    return count


def examine_mailbox(settings: Settings) -> tuple[Literal["ok", "warning", "failed"], str]:
    """For the doctor."""
    mailbox = mailbox_of(settings)
    if not mailbox:
        return "warning", "No mailbox is set, so mail that bounces goes unnoticed"
    try:
        mailbox.try_reading()
    except MailboxError as error:
        return "failed", f"Cannot read {mailbox.name}: {error}"
    return "ok", f"They are read from {mailbox.name}"


def alerts(session: Session, for_admin: bool) -> list[tuple[str, str | None]]:
    """For Today, each with the page on which to put it right."""
    found: list[tuple[str, str | None]] = []
    returned = why_returned(session)
    if returned:
        found.append((returned, "/mail"))
    trouble = why_unread(session)
    if trouble:
        page = "/settings/bounces" if for_admin else None
        found.append((f"Bounces go unnoticed, since the mailbox cannot be read: {trouble}", page))
    return found


def why_unread(session: Session) -> str:
    mailbox = mailbox_of(session.rules.settings)
    return bounces.reading(session.db, mailbox.name).trouble if mailbox else ""


def why_returned(session: Session) -> str | None:
    returned = bounces.returned(session.db)
    if not returned:
        return None
    again = session.rules.calendar.words(returned[0].next_try)
    return (
        f"Mail is coming back through a fault on the city's side. The next try is on {again}. "
        f"Show this to whoever runs the mail: {returned[-1].error}"
    )


def record_bounce(town: Town, report: Report) -> None:
    """One that came from no mailbox, as in the demo."""
    with town.change() as session:
        _take_bounces(session, [report], [])


def _take_bounces(session: Session, reports: Sequence[Report], seen: list[str]) -> int:
    """Returns how many mails came back, and adds to `seen`."""
    carried = bounces.notices_in(session.db, {report.mail for report in reports})
    count = 0
    for report in reports:
        mail = outbox.message(session.db, report.mail)
        if mail and mail.state == "sent" and not mail.error and report.digest not in seen:
            _take_back(session, mail, report, carried[mail.id], seen)
            count += 1
    return count


def _take(session: Session, mailbox: str, reports: Sequence[Report], place: str) -> tuple[int, bool]:
    """Also says whether a report has overtaken the record that its mail went. If so, it is read again next time."""
    reading = bounces.reading(session.db, mailbox)
    count = _take_bounces(session, reports, reading.seen)
    mails = filter(None, (outbox.message(session.db, report.mail) for report in reports))
    is_early = any(mail.state == "sending" and mail.next_try > session.now for mail in mails)
    reached = reading.place if is_early else place
    bounces.keep(session.db, bounces.Reading(mailbox, reached, seen=reading.seen[-_REMEMBERED:]))
    return count, is_early


def _take_back(session: Session, mail: AnyRow, report: Report, carried: Sequence[AnyRow], seen: list[str]) -> None:
    db, _, now = session
    address, cause = report.failure_for(mail.recipient)
    is_forwarded = address not in (mail.recipient.lower(), "")
    # Forwarding breaks SPF, and nothing that the city does can mend that.
    if is_senders_fault(cause) and not is_forwarded:
        pause = min(FIRST_PAUSE * 2 ** min(mail.attempts - 1, 10), LONGEST_PAUSE)
        change = {"state": "returned", "error": cause, "next_try": now + pause, "sent_at": None}
        outcome: dict[str, object] = {"state": "waiting", "told_at": None}
        seen.append(report.digest)  # It goes again under the same id, and this report is not about that time.
        _alert_channels(session, cause)
    else:
        change = {"error": f"{cause} (it was forwarded to {address})" if is_forwarded else cause, "next_try": now}
        outcome = {"state": "failed"}
    outbox.update_messages(db, [{"name": mail.id, **change}])
    # What was voided after it went must not go again.
    announced = [notice for notice in carried if notice.topic == announcements.TOPIC]
    voided = {f"event {event}" for event in events.voided(db)} if announced else set()
    dropped = {notice.seq for notice in announced if notice.subject in voided}
    outbox.update_notices(db, [{"notice": seq, "state": "dropped"} for seq in dropped])
    outbox.update_notices(db, [{"notice": notice.seq, **outcome} for notice in carried if notice.seq not in dropped])
    queue_for_reconcile(session, carried)
    audit.add(session, "the mailbox", "reported a bounce of", "mail", mail.recipient, str(change["error"]))


def _alert_channels(session: Session, cause: str) -> None:
    """Once a day, however many mails come back."""
    if session.rules.settings.channels and bounces.is_first_alert(session.db, session.today):
        lead = f"{cause}. The fault is on the city's side. Each mail is tried again, and Today says when."
        news = Announcement("mail_held", "Mail is coming back", "Our mail is not being delivered", lead)
        announcements.queue(session, news, directory(session).channels)


def _note_trouble(town: Town, mailbox: Mailbox, error: MailboxError, known: str) -> None:
    if not known:
        log.warning("Cannot read %s for bounces: %s", mailbox.name, error)
    if error.wait or str(error) != known:
        with town.change() as session:
            until = (session.now + min(error.wait, LONGEST_PAUSE)).timestamp() if error.wait else 0
            reading = bounces.reading(session.db, mailbox.name)
            bounces.keep(session.db, replace(reading, trouble=str(error), rests_until=until))
