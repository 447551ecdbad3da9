"""One try at one mail: what it says, claiming it, and recording what became of it.

On PostgreSQL none of this waits for a notice's row. Reconcile locks those that it is checking, and may wait for us.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from uuid import uuid4

from monitor.actions.mail.contents import contents_of
from monitor.actions.mail.directory import directory
from monitor.actions.mail.links import base_url, links_for
from monitor.model.times import When
from monitor.notify.mail import Mail, compose
from monitor.notify.stages import Directory
from monitor.notify.transport import SenderFault, SendError
from monitor.notify.wording import Item
from monitor.store.database import AnyRow
from monitor.store.mail import announcements, outbox
from monitor.store.obligations import reconcile_queue
from monitor.store.session import Session

FIRST_PAUSE = timedelta(seconds=15)
LONGEST_PAUSE = timedelta(hours=1)
MAX_ATTEMPTS = 32  # With those pauses, about a day.
PIECE = 1000
"""The most notices of one mail that one transaction writes. The mail's lease stands for the rest."""

Waiting = dict[str, list[AnyRow]]
"""Each recipient's notices."""


@dataclass
class Attempt:
    mail: Mail
    items: Sequence[Item]
    people: Directory
    notices: list[int]
    due: Mapping[int, When]
    number: int
    replaces: set[str]
    written_at: datetime
    sent_at: datetime | None = None
    error: SendError | None = None
    again: datetime | None = None
    """The next try, if it is not after the usual pause."""
    recorded: int = 0
    """How many of its notices have the outcome."""

    @property
    def state(self) -> str:
        if not self.error:
            return "sent"
        if isinstance(self.error, SenderFault):
            return "held"
        return "failed" if self.error.permanent or self.number >= MAX_ATTEMPTS else "retrying"

    @property
    def piece(self) -> list[int]:
        return self.notices[self.recorded : self.recorded + PIECE]

    @property
    def is_last_piece(self) -> bool:
        return self.recorded + PIECE >= len(self.notices)


def what_to_say(session: Session, recipients: Iterable[str], only_links: Collection[str]) -> Waiting:
    """A notice that reconcile has yet to check again is left for a later mail."""
    found = {}
    for to, rows in outbox.waiting_for(session, recipients).items():
        is_contact = any(row.party_is_stale for row in rows) and not directory(session).is_inside(to)
        rows = [row for row in rows if not row.is_stale and not (is_contact and row.party_is_stale)]
        found[to] = [row for row in rows if row.stage in outbox.ASKED_FOR] if to in only_links else rows
    return {to: rows for to, rows in found.items() if rows}


def secure(session: Session, notices: Mapping[str, Sequence[int]]) -> set[str]:
    """Of these recipients, those whose notices still wait, and whom no other process is writing to."""
    ours, _ = outbox.lock_notices(session.db, [seq for own in notices.values() for seq in own[:PIECE]])
    whole = [to for to, own in notices.items() if all(ours.get(seq) == "waiting" for seq in own[:PIECE])]
    return set(outbox.ready(session, whole)) if whole else set()  # Asked after locking, it sees any other's lease.


def draft(session: Session, waiting: Waiting) -> list[Attempt]:
    """It only reads, so a long mail can be drafted while others write. The links are added when it is claimed."""
    if not waiting:
        return []
    items, due, names, people = contents_of(session, waiting)
    attempts = []
    for to, rows in waiting.items():
        earlier = {row.message for row in rows if row.message}
        # A retry keeps its Message-ID, unless it now says something else: mail programs hide a repeated id.
        same = len(earlier) == 1 and rows[0].notices == len(rows) and all(row.message for row in rows[:PIECE])
        message_id = rows[0].message if same else uuid4().hex
        mail = compose(message_id, to, items[to], [], names, people, session.now)
        number = rows[0].attempts + 1 if same else 1
        seqs = [row.seq for row in rows]
        attempts.append(Attempt(mail, items[to], people, seqs, due, number, earlier - {message_id}, session.now))
    return attempts


def claim(session: Session, attempts: Sequence[Attempt]) -> None:
    """Of drafts whose recipients this transaction has secured."""
    if not attempts:
        return
    start = base_url(session)
    for attempt in attempts:
        links = links_for(session, start, attempt.mail.to, attempt.items, attempt.people) if start else []
        attempt.mail = replace(attempt.mail, links=links)
    leased = [
        {
            "id": attempt.mail.id,
            "recipient": attempt.mail.to,
            "subject": attempt.mail.subject,
            "body": attempt.mail.text_to_keep,
            "notices": len(attempt.notices),
            "state": "sending",
            "attempts": attempt.number,
            "next_try": session.now + outbox.LEASE,
            "error": None,
            "sent_at": None,
        }
        for attempt in attempts
    ]
    outbox.lease(session.db, leased, [message_id for attempt in attempts for message_id in attempt.replaces])
    _tie_notices(session, attempts)


def renew(session: Session, attempts: Iterable[Attempt]) -> None:
    outbox.update_messages(session.db, [{"name": a.mail.id, "next_try": session.now + outbox.LEASE} for a in attempts])


def settle(session: Session, attempts: Sequence[Attempt]) -> list[Attempt]:
    """Records the next piece of each, unless reconcile is checking it. Returns those whose piece was recorded."""
    db, _, now = session
    states, busy = outbox.lock_notices(db, [seq for attempt in attempts for seq in attempt.piece])
    free = [attempt for attempt in attempts if busy.isdisjoint(attempt.piece)]
    outbox.update_messages(db, [_outcome(attempt, now) for attempt in free])
    renew(session, (attempt for attempt in attempts if not busy.isdisjoint(attempt.piece)))
    _tie_notices(session, [attempt for attempt in free if attempt.recorded])
    over = {seq: attempt for attempt in free if attempt.state in ("sent", "failed") for seq in attempt.piece}
    # One that was dropped while it was on its way has been read all the same, and may need taking back.
    queue_for_reconcile(session, outbox.dropped_among(db, (seq for seq in over if states.get(seq) == "dropped")))
    # The clock may have gone back since it was written.
    told = [{"notice": seq, "state": a.state, "told_at": min(a.written_at, now)} for seq, a in over.items()]
    outbox.update_notices(db, told)
    return free


def queue_for_reconcile(session: Session, rows: Iterable[AnyRow]) -> None:
    for row in rows:
        if row.topic != announcements.TOPIC:
            reconcile_queue.mark(session.db, row.topic, [row.subject])
        reconcile_queue.mark(session.db, "obligation", [row.obligation] if row.obligation else [])


def _tie_notices(session: Session, attempts: Iterable[Attempt]) -> None:
    tied = [{"notice": seq, "message": a.mail.id, "due": a.due.get(seq)} for a in attempts for seq in a.piece]
    outbox.update_notices(session.db, tied)


def _outcome(attempt: Attempt, now: datetime) -> dict[str, object]:
    again = attempt.again or now + min(FIRST_PAUSE * 2 ** max(attempt.number - 1, 0), LONGEST_PAUSE)
    return {
        "name": attempt.mail.id,
        "state": attempt.state if attempt.is_last_piece else "sending",
        "sent_at": attempt.sent_at,
        "error": str(attempt.error) if attempt.error else None,
        "attempts": attempt.number,
        "next_try": again if attempt.is_last_piece else now + outbox.LEASE,
    }
