"""Sends what waits in the outbox. The promise is at least once: a mail is marked only after it was accepted."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import count
from time import sleep
from uuid import uuid4

from sqlalchemy.exc import InterfaceError, OperationalError

from monitor.actions.mail.directory import directory
from monitor.actions.mail.links import base_url, links_for
from monitor.actions.obligations.reconcile import catch_up
from monitor.actions.town import Town
from monitor.guarantees.ledger import Ledger
from monitor.model.errors import BadInput
from monitor.model.mail.notices import Announcement
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.context import Context
from monitor.notify.mail import Mail, compose
from monitor.notify.transport import SendError, Transport
from monitor.notify.wording import Item, silence_facts, spike_facts
from monitor.reports.gauges.gauge_status import sites_on
from monitor.schedules.storms import last_spell
from monitor.store.access import audit
from monitor.store.database import AnyRow, batches, cause_of
from monitor.store.gauges import rain, readings
from monitor.store.mail import announcements, notices, outbox
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import context, histories, records
from monitor.store.session import Session

FIRST_PAUSE = timedelta(seconds=15)
LONGEST_PAUSE = timedelta(hours=1)
MAX_ATTEMPTS = 32  # With those pauses, about a day.
_SETTLE_SECONDS = 0.5
log = logging.getLogger(__name__)


@dataclass
class _Attempt:
    mail: Mail
    notices: list[int]
    number: int
    claimed_at: datetime
    sent_at: datetime | None = None
    error: SendError | None = None

    @property
    def state(self) -> str:
        if not self.error:
            return "sent"
        return "failed" if self.error.permanent or self.number >= MAX_ATTEMPTS else "retrying"


def tick(town: Town, transport: Transport | None, stopping: Callable[[], bool] | None = None) -> Counter[str]:
    """Reconcile, then send each person at most one mail. Returns how many were sent, retrying or failed.

    The service gives `stopping`. It works out new readings elsewhere, or a burst of them would hold up each mail.
    """
    tally: Counter[str] = Counter()
    with town.change() as session:
        catch_up(session, with_readings=not stopping)
        if not transport:
            return tally
        turns = batches(filter(transport.reaches, outbox.ready(session)), transport.at_once)
        attempts = _claim(session, next(turns, []))
    with closing(transport):
        while attempts:
            for attempt in attempts:
                _send(attempt, transport, town)
                tally[attempt.state] += 1
            try:
                with town.change() as session:
                    _settle(session, attempts)
                    following = [] if stopping and stopping() else _claim_next(session, turns, not stopping)
            except Exception:
                _settle_at_last(town, attempts, stopping)
                raise
            attempts = following
    return tally


def has_mail_ready(town: Town, transport: Transport) -> bool:
    with town.view() as session:
        return any(map(transport.reaches, outbox.ready(session)))


def retry_now(town: Town, by: str) -> int:
    """Give failed and paused notices a fresh start. Those that have gone stale are dropped at the next reconcile."""
    with town.change() as session:
        stuck = [row for row in notices.in_state(session.db, "failed", "waiting") if row.error]
        fresh = {"state": "waiting", "told_at": None, "message": None}
        outbox.update_notices(session.db, [{"notice": row.seq, **fresh} for row in stuck])
        _queue_for_reconcile(session, stuck)
        audit.add(session, by, "retried", "mail", detail=f"{len(stuck)} notices")
        return len(stuck)


def resume_sending(town: Town, by: str) -> bool:
    """Returns whether it was paused."""
    with town.change() as session:
        was_paused = bool(outbox.paused_because(session.db))
        if was_paused:
            outbox.resume(session.db)
            audit.add(session, by, "resumed", "mail")
        return was_paused


def send_test(town: Town, transport: Transport, to: str, by: str) -> None:
    """At once and past the outbox, so that the server's answer can be shown."""
    announcement = Announcement(
        "test", "Test message", "Messages are getting through", f"{by} sent this to try the settings."
    )
    with town.change() as session:
        items = [Item(announcement.stage, "", announcement=announcement)]
        names = context.load(session.db, session.rules, [])
        mail = compose(uuid4().hex, to, items, [], names, directory(session), session.now)
        audit.add(session, by, "sent a test", "mail", to)
    with closing(transport):
        try:
            transport.send(mail)
        except SendError as error:
            raise BadInput(f"The message was not sent: {error}") from None


def _send(attempt: _Attempt, transport: Transport, town: Town) -> None:
    try:
        transport.send(attempt.mail)
        attempt.sent_at = town.clock()
    except SendError as error:
        attempt.error = error
        log.warning("Mail to %s was not sent: %s", attempt.mail.to, error)


def _claim_next(session: Session, turns: Iterable[list[str]], with_readings: bool) -> list[_Attempt]:
    for recipients in turns:
        catch_up(session, with_readings)  # The last check: whatever has been closed meanwhile is dropped.
        attempts = _claim(session, outbox.ready(session, recipients))
        if attempts:
            return attempts
    return []


def _claim(session: Session, recipients: list[str]) -> list[_Attempt]:
    if not recipients:
        return []
    db, _, now = session
    waiting = outbox.waiting_for(session, recipients)
    items, names = _items(session, [row for rows in waiting.values() for row in rows])
    people = replace(directory(session), parties=names.parties)
    attempts = []
    replaced = set()
    start = base_url(session)
    for to, rows in waiting.items():
        earlier = {row.message for row in rows}
        # A retry keeps its Message-ID, unless it now says something else: mail programs hide a repeated id.
        same = len(earlier) == 1 and rows[0].notices == len(rows)
        message_id = rows[0].message if same else uuid4().hex
        replaced |= earlier - {message_id, None}
        own = [items[row.seq] for row in rows]
        links = links_for(session, start, to, own, people) if start else []
        mail = compose(message_id, to, own, links, names, people, now)
        attempts.append(_Attempt(mail, [row.seq for row in rows], rows[0].attempts + 1 if same else 1, now))
    leased = [
        {
            "id": attempt.mail.id,
            "recipient": attempt.mail.to,
            "subject": attempt.mail.subject,
            "body": attempt.mail.text_to_keep,
            "notices": len(attempt.notices),
            "state": "sending",
            "attempts": attempt.number,
            "next_try": now + outbox.LEASE,
            "error": None,
            "sent_at": None,
        }
        for attempt in attempts
    ]
    outbox.lease(db, leased, replaced)
    due = {seq: item.obligation.due for seq, item in items.items() if item.obligation}
    claimed = [{"notice": seq, "message": a.mail.id, "due": due.get(seq)} for a in attempts for seq in a.notices]
    outbox.update_notices(db, claimed)
    return attempts


def _items(session: Session, rows: Sequence[AnyRow]) -> tuple[dict[int, Item], Context]:
    db, rules, _ = session
    owed = obligations.named(db, {row.obligation for row in rows if row.obligation})
    sources = {row.subject for row in rows if row.topic == "source"}
    guarantees = records.named(db, Guarantee, (row.subject for row in rows if row.topic == "guarantee")).values()
    secured = histories.load(db, rules, (guarantee.under for guarantee in guarantees))
    kept = [Ledger.of(history, today=session.today) for history in secured.values()]
    ledgers = {guarantee_id: ledger for ledger in kept for guarantee_id in ledger.guarantees}
    balances = [balance for ledger in kept for balance in ledger.balances()]
    written = announcements.named(db, (row.subject for row in rows if row.topic == announcements.TOPIC))
    parties = [guarantee.posted_by for guarantee in guarantees]
    parties += [announcement.party for announcement in written.values()]
    names = context.load(db, rules, owed.values(), secured, sources, parties)
    items = {
        row.seq: Item(
            row.stage,
            row.subject,
            owed.get(row.obligation),
            [b for b in balances if b.guarantee.id == row.subject] if row.topic == "guarantee" else (),
            written.get(row.subject),
            _about_source(session, row.stage, row.subject, names) if row.topic == "source" else (),
            ledgers[row.subject].expiry(row.subject, session.today) if row.stage in ("expiring", "expired") else None,
        )
        for row in rows
    }
    return items, names


def _about_source(session: Session, stage: str, source_id: str, names: Context) -> list[tuple[str, str]]:
    db = session.db
    if stage == "suspect":
        spikes = rain.spikes(db, [source_id])[source_id]
        return spike_facts(source_id, last_spell(spikes, session.rules.pack.rain), names)
    sites = sites_on(session, source_id) if stage == "silent" else []
    return silence_facts(readings.last_before(db, source_id), sites, names)


def _settle_at_last(town: Town, attempts: Sequence[_Attempt], stopping: Callable[[], bool] | None) -> None:
    """Only this process knows that they went, so the service waits until it is stopped, and a command for the lease."""
    for tries in count():
        try:
            with town.change() as session:
                _settle(session, attempts)
            return
        except (OperationalError, InterfaceError, OSError) as error:
            if stopping() if stopping else tries * _SETTLE_SECONDS > outbox.LEASE.total_seconds():
                return
            if not tries:
                log.warning("Waiting to record the mail to %s: %s", attempts[0].mail.to, cause_of(error))
            sleep(_SETTLE_SECONDS)


def _settle(session: Session, attempts: Sequence[_Attempt]) -> None:
    db, _, now = session
    outbox.update_messages(
        db,
        [
            {
                "name": attempt.mail.id,
                "state": attempt.state,
                "sent_at": attempt.sent_at,
                "error": str(attempt.error) if attempt.error else None,
                "next_try": now + min(FIRST_PAUSE * 2 ** (attempt.number - 1), LONGEST_PAUSE),
            }
            for attempt in attempts
        ],
    )
    over = {seq: attempt for attempt in attempts if attempt.state != "retrying" for seq in attempt.notices}
    # One that was dropped while it was on its way has been read all the same, and may need taking back.
    _queue_for_reconcile(session, outbox.dropped_among(db, over))
    # The clock may have gone back since the claim.
    told = [{"notice": seq, "state": a.state, "told_at": min(a.claimed_at, now)} for seq, a in over.items()]
    outbox.update_notices(db, told)


def _queue_for_reconcile(session: Session, rows: Iterable[AnyRow]) -> None:
    for row in rows:
        if row.topic != announcements.TOPIC:
            reconcile_queue.mark(session.db, row.topic, [row.subject])
        reconcile_queue.mark(session.db, "obligation", [row.obligation] if row.obligation else [])
