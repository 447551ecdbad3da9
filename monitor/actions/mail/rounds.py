"""One round of sending: it goes through those whose mail is ready, over a few connections at once."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from itertools import count, islice, takewhile
from time import monotonic, sleep
from typing import NamedTuple

from sqlalchemy.exc import InterfaceError, OperationalError

from monitor import progress
from monitor.actions.mail import attempts, pacing
from monitor.actions.mail.attempts import Attempt
from monitor.actions.mail.gathering import Gathering
from monitor.actions.town import Town
from monitor.model.mail.notices import CHANNEL
from monitor.notify.transport import SenderFault, SendError, SlowDown, Transport
from monitor.store import locks
from monitor.store.database import Busy, cause_of
from monitor.store.mail import outbox
from monitor.store.mail.outbox import Turn, Urgency
from monitor.store.session import Session

_SLOW_SECONDS = 2
"""After this a mail is left to finish by itself, and the service looks whether something more urgent has come."""
_TOGETHER_SECONDS = 0.02
"""Mails that end within this of each other are recorded in one transaction."""
_CLAIM_SECONDS = 0.05
_SETTLE_SECONDS = 0.5
_LONG_MAIL = 50
"""One with more notices is drafted outside the transaction that claims it."""
_REFUSED_IN_A_ROW = 3
log = logging.getLogger(__name__)


class _Sending(NamedTuple):
    attempts: Sequence[Attempt]
    urgency: int
    began: float


class Round:
    """Each connection's mail is recorded before it takes another, so a crash repeats at most one for each."""

    def __init__(self, town: Town, transport: Transport, stopping: Callable[[], bool] | None) -> None:
        self.tally: Counter[str] = Counter()
        self.put_off: set[str] = set()
        """Those whose mail had to wait for reconcile, or for another process."""
        self._town = town
        self._transport = transport
        self._stopping = stopping
        self._connections: int = getattr(transport, "connections", 1)
        self._most_at_once = self._connections * transport.at_once
        self._gathering = Gathering(town.database)
        self._queue: deque[Turn] = deque()
        self._listed_at = monotonic()
        self._done: set[str] = set()
        """They get no further mail: from a command at all, and from the service for a moment."""
        self._on_its_way: dict[Future[None], _Sending] = {}
        self._to_record: list[Attempt] = []
        self._is_taking_mail = False
        """Until the server has accepted a mail, it is offered one at a time."""
        self._has_mailed = False
        self._refused = 0

    def run(self) -> None:
        self.put_off.clear()
        self._list()
        if not self._queue or (self._stopping and self._stopping()):
            return
        with (
            closing(self._transport),
            ThreadPoolExecutor(self._connections, "Mail") as threads,
            progress.step("Sending mail", len(self._queue)) as step,
        ):
            try:
                while self._queue or self._on_its_way or self._to_record:
                    claimed, urgency = self._record_and_claim()
                    for first in range(0, len(claimed), self._transport.at_once):
                        some = claimed[first : first + self._transport.at_once]
                        self._on_its_way[threads.submit(self._send, some)] = _Sending(some, urgency, monotonic())
                    step.done += len(claimed)
                    self._wait()
                    self._list_again()
            except Exception:
                self._record_at_last()
                raise

    def _list(self) -> None:
        began = monotonic()
        with self._town.view() as session:
            turns = [turn for turn in outbox.turns(session) if self._transport.reaches(turn.to)]
            turns = [turn for turn in turns if turn.to not in self._done]
            has_room = pacing.allowed(session, [turn.to for turn in turns])
            self._queue = deque(self._gathered(session, turns)[0] if has_room else ())
        if self._gathering.has_to_hurry:
            with suppress(Busy), self._town.change(about=locks.giving_way) as session:
                self._gathering.hurry(session)
        if self.put_off and not self._queue and not self._on_its_way and not self._to_record:
            sleep(min(3 * (monotonic() - began), _SETTLE_SECONDS))  # To look again at once would slow reconcile.

    def _list_again(self) -> None:
        if self._stopping and self._stopping():
            self._queue.clear()
        elif self._stopping and monotonic() - self._listed_at >= _SLOW_SECONDS:
            self._done.clear()
            self._list()
            self._listed_at = monotonic()
        elif self._stopping and not self._queue:
            self._list()

    def _gathered(self, session: Session, turns: Sequence[Turn]) -> tuple[list[Turn], set[str]]:
        """Those whose mail need not wait, and those of them who get only the link that they asked for."""
        kept = self._gathering.kept_back(session, turns)
        self.put_off |= kept
        free = [turn for turn in turns if turn.to not in kept or turn.urgency == Urgency.ASKED_FOR]
        return free, kept

    def _next_up(self, unrecorded: int) -> list[Turn]:
        """As many as can go now. None goes alongside a more urgent one, unless that is slow."""
        prompt = [one.urgency for one in self._on_its_way.values() if monotonic() - one.began < _SLOW_SECONDS]
        idle = self._connections - len(self._on_its_way)
        if not self._is_taking_mail:
            idle = 0 if prompt else min(idle, 1)
        first = list(islice(self._queue, max(idle * self._transport.at_once - unrecorded, 0)))
        if not first or (prompt and first[0].urgency > min(prompt)):
            return []
        if first[0].notices > _LONG_MAIL:
            return first[:1]
        return list(takewhile(lambda turn: turn.urgency == first[0].urgency and turn.notices <= _LONG_MAIL, first))

    def _record_and_claim(self) -> tuple[list[Attempt], int]:
        """Returns the mails that are now ours to send, and their urgency."""
        urgency = self._queue[0].urgency if self._queue else 0
        long = self._draft_long()
        with self._town.change(about=locks.nothing) as session:
            recorded = self._record(session)
            unrecorded = len(self._to_record) - sum(attempt.is_last_piece for attempt in recorded)
            claimed = self._secure_long(session, long) if long else self._draft_short(session, unrecorded, urgency)
            attempts.claim(session, claimed)
            if self._on_its_way:
                attempts.renew(session, (attempt for one in self._on_its_way.values() for attempt in one.attempts))
            if self._has_mailed and not (claimed or self._queue or self._on_its_way):
                pacing.end_hold(session)
        self._note_recorded(recorded)
        recipients = {attempt.mail.to for attempt in claimed}
        self._gathering.release(recipients)
        if self._stopping:
            self._done -= recipients
        return claimed, urgency

    def _draft_short(self, session: Session, unrecorded: int, urgency: int) -> list[Attempt]:
        until = monotonic() + _CLAIM_SECONDS
        while self._queue and self._queue[0].urgency == urgency and monotonic() < until:
            recipients = [turn.to for turn in self._next_up(unrecorded) if turn.notices <= _LONG_MAIL]
            if not recipients:
                break
            turns = self._take(session, pacing.take_room(session, recipients))
            self._queue.extendleft(turn for turn in turns if turn.notices > _LONG_MAIL)  # It has grown.
            waiting = self._what_to_say(session, [turn for turn in turns if turn.notices <= _LONG_MAIL])
            ours = self._secure(session, {to: [row.seq for row in rows] for to, rows in waiting.items()})
            if ours:
                return attempts.draft(session, {to: rows for to, rows in waiting.items() if to in ours})
        return []

    def _draft_long(self) -> list[Attempt]:
        first = self._next_up(len(self._to_record))
        if not first or first[0].notices <= _LONG_MAIL:
            return []
        with self._town.view() as session:
            turns = self._take(session, pacing.allowed(session, [first[0].to]))
            return attempts.draft(session, self._what_to_say(session, turns))

    def _secure_long(self, session: Session, long: list[Attempt]) -> list[Attempt]:
        to = long[0].mail.to
        return long if pacing.take_room(session, [to]) and self._secure(session, {to: long[0].notices}) else []

    def _take(self, session: Session, recipients: list[str]) -> list[Turn]:
        """Takes them off the queue, and gives their turns as they now stand. With none, only channels have room."""
        if not recipients:
            self._queue = deque(turn for turn in self._queue if turn.to.startswith(CHANNEL))
            return []
        for turn in [turn for turn in islice(self._queue, self._most_at_once) if turn.to in recipients]:
            self._queue.remove(turn)
        self._done.update(recipients)
        return outbox.turns(session, recipients)

    def _what_to_say(self, session: Session, turns: Sequence[Turn]) -> attempts.Waiting:
        free, kept = self._gathered(session, turns)
        found = attempts.what_to_say(session, [turn.to for turn in free], only_links=kept)
        self._put_off({turn.to for turn in turns} - found.keys())
        return {turn.to: found[turn.to] for turn in free if turn.to in found}

    def _secure(self, session: Session, notices: dict[str, list[int]]) -> set[str]:
        ours = attempts.secure(session, notices)
        self._put_off(notices.keys() - ours)
        return ours

    def _put_off(self, recipients: set[str]) -> None:
        self.put_off |= recipients
        if not self._stopping:  # A command lists again only after it has reconciled.
            self._done -= recipients

    def _send(self, some: Sequence[Attempt]) -> None:
        for attempt in some:
            try:
                self._transport.send(attempt.mail)
                attempt.sent_at = self._town.clock()
            except SendError as error:
                attempt.error = error
                log.warning("Mail to %s was not sent: %s", attempt.mail.to, error)
            except Exception as error:  # A fault in one mail must not stop the others.
                attempt.error = SendError(f"it could not be written: {type(error).__name__}")
                log.exception("Mail to %s could not be written", attempt.mail.to)

    def _wait(self) -> None:
        has_more = self._to_record or self._next_up(0)
        if wait(self._on_its_way, 0 if has_more else _SLOW_SECONDS, FIRST_COMPLETED).done:
            self._collect(_TOGETHER_SECONDS)

    def _collect(self, seconds: float | None) -> None:
        over = wait(self._on_its_way, seconds).done
        for future in [future for future in self._on_its_way if future in over]:
            for attempt in self._on_its_way.pop(future).attempts:
                self._to_record.append(attempt)
                self.tally[attempt.state.replace("held", "retrying")] += 1
                if isinstance(attempt.error, SenderFault):
                    self._refused += 1
                    self._is_taking_mail = False
                    attempt.number -= 1  # It brings the mail no nearer to failing.
                elif not attempt.error:
                    self._refused = 0
                    self._is_taking_mail = True
                    self._has_mailed |= not attempt.mail.to.startswith(CHANNEL)
                if attempt.error:
                    self._done.add(attempt.mail.to)

    def _record(self, session: Session) -> list[Attempt]:
        for attempt in self._to_record:
            if isinstance(attempt.error, SenderFault) and not attempt.again:
                rest = self._refused >= _REFUSED_IN_A_ROW or isinstance(attempt.error, SlowDown)
                attempt.again = pacing.hold_mail(session, attempt.error, rest)
        return attempts.settle(session, self._to_record) if self._to_record else []

    def _note_recorded(self, recorded: Sequence[Attempt]) -> None:
        """Once that is committed."""
        for attempt in recorded:
            attempt.recorded += len(attempt.piece)
        self._to_record = [attempt for attempt in self._to_record if attempt.piece]
        if self._to_record and not recorded:
            sleep(_TOGETHER_SECONDS)  # Reconcile has their notices.

    def _record_at_last(self) -> None:
        """Only we know that they went, so the service waits until it is stopped, and a command for the lease."""
        self._collect(None)
        failures = count()
        while self._to_record:
            try:
                with self._town.change(about=locks.nothing) as session:
                    recorded = attempts.settle(session, self._to_record)
                self._note_recorded(recorded)
            except (OperationalError, InterfaceError, OSError) as error:
                tries = next(failures)
                if self._stopping() if self._stopping else tries * _SETTLE_SECONDS > outbox.LEASE.total_seconds():
                    return
                if not tries:
                    log.warning("Waiting to record %s mails: %s", len(self._to_record), cause_of(error))
                sleep(_SETTLE_SECONDS)
