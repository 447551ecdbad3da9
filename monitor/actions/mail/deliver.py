"""Sends what waits in the outbox. The promise is at least once: a mail is marked only after it was accepted."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from time import monotonic
from uuid import uuid4

from monitor.actions.mail import pacing
from monitor.actions.mail.attempts import queue_for_reconcile
from monitor.actions.mail.directory import directory
from monitor.actions.mail.gathering import LONGEST_SECONDS
from monitor.actions.mail.rounds import Round
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.model.mail.notices import CHANNEL, Announcement
from monitor.notify.mail import compose
from monitor.notify.transport import SendError, Transport
from monitor.notify.wording import Item
from monitor.store import locks
from monitor.store.access import audit
from monitor.store.mail import bounces, notices, outbox
from monitor.store.operations import installation
from monitor.store.records import context


def tick(town: Town, transport: Transport | None, stopping: Callable[[], bool] | None = None) -> Counter[str]:
    """Reconcile, then send each person at most one mail. Returns how many were sent, retrying or failed.

    The service gives `stopping`. It reconciles elsewhere, and this sends what is ready for as long as there is any.
    """
    if not stopping:
        with town.change(about=locks.nothing) as session:  # Any change also checks the clock.
            if transport:  # Whoever runs a command wants a try now.
                pacing.try_now(session)
    if not stopping or not transport:
        reconcile(town, stopping, lambda _: None)
    if not transport:
        return Counter()
    sending = Round(town, transport, stopping)
    with pacing.turn_to_connect(town, transport) as is_ours:
        if is_ours:
            sending.run()
        until = monotonic() + LONGEST_SECONDS
        while sending.put_off and not stopping and monotonic() < until:
            reconcile(town, after_slice=lambda _: None)
            sending.run()
    return sending.tally


def has_mail_ready(town: Town, transport: Transport) -> bool:
    with town.view() as session:
        first = outbox.first_ready(session, transport.reaches)
        return bool(first and pacing.allowed(session, [first]))


def retry_now(town: Town, by: str) -> int:
    """Give failed and paused notices a fresh start. Those that have gone stale are dropped at the next reconcile."""
    with town.change() as session:
        stuck = [row for row in notices.in_state(session.db, "failed", "waiting") if row.error]
        bounces.keep_history(session.db, stuck)
        fresh = {"state": "waiting", "told_at": None, "message": None}
        outbox.update_notices(session.db, [{"notice": row.seq, **fresh} for row in stuck])
        queue_for_reconcile(session, stuck)
        pacing.try_now(session)
        audit.add(session, by, "retried", "mail", detail=f"{len(stuck)} notices")
        return len(stuck)


def resume_sending(town: Town, by: str, take_over: bool = False) -> bool:
    """Returns whether it was paused. Only a person can know that the original is gone, so that is never assumed."""
    with town.change() as session:
        was_paused = bool(outbox.paused_because(session.db))
        if was_paused:
            outbox.resume(session.db)
            if not take_over:
                installation.part_from_original(session.db)
            audit.add(session, by, "resumed", "mail", detail="in the original's place" if take_over else "")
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
    if not to.startswith(CHANNEL):
        with town.change() as session:
            pacing.end_rest(session)
