"""Brings what was issued into line with the facts, by running each step over what is due in the reconcile queue."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from math import inf
from time import monotonic, sleep

from sqlalchemy import Connection
from sqlalchemy.exc import InterfaceError, OperationalError

from monitor.actions.gauges.radar.triggers import reconcile_cells
from monitor.actions.gauges.reconcile import reconcile_sources
from monitor.actions.inspections.inspectors import reconcile_inspectors
from monitor.actions.mail.reconcile import reconcile_duties, reconcile_obligations, reconcile_parties
from monitor.actions.money.reconcile import reconcile_guarantees
from monitor.actions.obligations.issue import reconcile_instruments
from monitor.actions.obligations.storms import reconcile_storms
from monitor.actions.obligations.sweep import NextRuns, Sweep
from monitor.actions.owners.news import reconcile_events
from monitor.actions.residents.reconcile import reconcile_reports
from monitor.actions.town import Town
from monitor.model.calendar import INSTANT
from monitor.model.mail.notices import OF_INSTRUMENTS, OF_RAIN, Topic
from monitor.model.times import LONG_AGO
from monitor.store import locks, rehearsal
from monitor.store.database import Busy, batches, savepoint
from monitor.store.gauges import levels, triggers
from monitor.store.obligations import reconcile_queue
from monitor.store.session import Session

RETRY_AFTER = timedelta(minutes=5)
SLICE_SECONDS = 0.08
"""After this a slice takes no more subjects."""
_TURN_SECONDS = 1
_PAUSE_SECONDS = 0.02
_Kind = tuple[Topic, bool]
"""Of work: its topic, and whether it is urgent."""
log = logging.getLogger(__name__)

# Each step may add to the work of those after it.
STEPS: dict[Topic, Callable[[Sweep, list[str]], NextRuns]] = {
    "source": reconcile_sources,
    "cell": reconcile_cells,
    "storm": reconcile_storms,
    "under": reconcile_instruments,
    "event": reconcile_events,
    "party": reconcile_parties,
    "guarantee": reconcile_guarantees,
    "obligation": reconcile_obligations,
    "duty": reconcile_duties,
    "report": reconcile_reports,
    "inspector": reconcile_inspectors,
}
_AT_ONCE: dict[Topic, int] = {"source": 10, "storm": 50, "under": 10, "party": 50}
"""How many subjects a slice takes before it looks at the time, where that is not `_USUALLY_AT_ONCE`."""
_USUALLY_AT_ONCE = 200
_SPREADING: tuple[Topic, ...] = (*OF_RAIN, "party")
"""One of these can lead to any amount of work, which is left in the queue for later slices."""


def reconcile(
    town: Town, stopping: Callable[[], bool] | None = None, after_slice: Callable[[Sweep], None] | None = None
) -> Sweep | None:
    """Works in slices that commit, until nothing is due. Takes no lock if nothing is.

    Returns all that it changed, unless that went to `after_slice` piece by piece.
    """
    with town.view() as session:
        due = reconcile_queue.kinds_due(session.db, session.now)
    if not due:
        return None
    whole = Sweep(session)
    moved_at = monotonic()
    last: dict[_Kind, str] = {}
    for topic, is_urgent in _turns(due):
        sweep = _try_slice(town, topic, is_urgent, due, last)
        if sweep:
            moved_at = monotonic()
            if after_slice:
                after_slice(sweep)
            else:
                whole.changed += sweep.changed
        elif monotonic() - moved_at > town.database.patience:
            raise Busy
        elif (topic, is_urgent) in due:  # Another process has the rest, so this one turns to any other work.
            due -= {(topic, is_urgent)} if len(due) > 1 else set()
            sleep(_PAUSE_SECONDS)
        if stopping and stopping():
            break
    return whole


def make_way(town: Town) -> None:
    """Before a change whose effect is shown, so that this holds nothing else. A page waits for no large backlog."""
    until = monotonic() + SLICE_SECONDS if town.database.is_awaited else inf
    reconcile(town, lambda: monotonic() > until, lambda _: None)


def reconcile_briefly(town: Town, seconds: float = 0.3) -> None:
    """For someone who is waiting, and whose change is already saved."""
    until = monotonic() + seconds
    with suppress(OSError, OperationalError), town.database.impatient(seconds):
        reconcile(town, lambda: monotonic() > until, lambda _: None)


def follow_up(session: Session, *instrument_ids: str) -> Sweep:
    """Brings up to date what this transaction has marked, and these agreements, permits or facilities. No more."""
    db, _, now = session
    sweep = Sweep(session)
    if instrument_ids:
        watched = triggers.watched_by(db, instrument_ids) | levels.watched_by(db, instrument_ids)
        follow_source(session, *watched)
        for topic in OF_INSTRUMENTS:
            sweep.queued[topic].update(reconcile_queue.due_among(db, topic, instrument_ids, now))
    marked = reconcile_queue.marked(db)
    while True:
        for topic in list(marked):
            sweep.queued[topic] |= marked.pop(topic)
        if not any(sweep.queued.values()):
            return sweep
        _run_queued(sweep)


def follow_source(session: Session, *source_ids: str) -> None:
    """Works out the new readings of these sources or cells. The agreements that they bear on are left in the queue."""
    db, _, now = session
    for topic in OF_RAIN:
        due = reconcile_queue.due_among(db, topic, set(source_ids) - reconcile_queue.marked(db)[topic], now)
        urgent = sorted(subject for subject, at in due.items() if at != reconcile_queue.LATER)
        if urgent:
            sweep = Sweep(session)
            _hold(db, topic, urgent)
            _run_step(sweep, topic, urgent)
            _leave_queued(sweep, is_urgent=True)


def catch_up(session: Session, with_readings: bool = True, lists_new: bool = True) -> Sweep:
    """All that is due, in the one transaction. Others would wait, so it is for a rehearsal or an empty home."""
    sweep = Sweep(session, lists_new=lists_new)
    while True:
        for topic, subject in reconcile_queue.due(session.db, session.now):
            if with_readings or topic not in OF_RAIN:
                sweep.queued[topic].add(subject)
        if not any(sweep.queued.values()):
            reconcile_queue.marked(session.db).clear()
            return sweep
        _run_queued(sweep)


def settle(session: Session, topic: Topic, subjects: list[str]) -> None:
    """Of these sources, cells or parties, works out those that are due. What that leads to is left in the queue."""
    sweep = Sweep(session)
    due = sorted(reconcile_queue.due_among(session.db, topic, subjects, session.now))
    if due:
        _run_step(sweep, topic, due)
        _leave_queued(sweep, is_urgent=True)


def redo(sweep: Sweep, topic: Topic, subjects: list[str]) -> None:
    """For a rebuild. That comes to every subject in turn, so what a source, cell or party leads to is dropped."""
    _run_step(sweep, topic, subjects)
    if topic in _SPREADING:
        sweep.queued.clear()
    _run_queued(sweep)


def _turns(due: set[_Kind]) -> Iterator[_Kind]:
    """Urgent work in the order of the steps, but no topic for so long that the others starve. Then a slice of bulk."""
    while due:
        for topic in STEPS:
            until = monotonic() + _TURN_SECONDS
            while (topic, True) in due and monotonic() < until:
                yield topic, True
        yield from [(topic, False) for topic in STEPS if (topic, False) in due][:1]


def _try_slice(town: Town, topic: Topic, is_urgent: bool, due: set[_Kind], last: dict[_Kind, str]) -> Sweep | None:
    """None if others were in the way. Brings up to date what is `due`, and the `last` subject that was taken."""
    try:
        with town.change(about=locks.giving_way) as session:
            sweep = _slice(session, topic, is_urgent, last)
            left = reconcile_queue.kinds_due(session.db, session.now)
    except Busy:
        return None
    due.clear()
    due |= left
    return sweep


def _slice(session: Session, topic: Topic, is_urgent: bool, last: dict[_Kind, str]) -> Sweep | None:
    db, _, now = session
    until = monotonic() + SLICE_SECONDS
    # A source that is worked out in bulk is read from its first reading on.
    most = 1 if topic == "source" and not is_urgent else _AT_ONCE.get(topic, _USUALLY_AT_ONCE)
    if topic in OF_RAIN and not locks.job_if_free(db, locks.RAIN):
        return None
    sweep = None
    while not sweep or monotonic() < until:
        subjects = reconcile_queue.claim(db, topic, is_urgent, now, most, last.get((topic, is_urgent), ""))
        if subjects:
            last[topic, is_urgent] = subjects[-1]
            sweep = sweep or Sweep(session, resume_at=LONG_AGO if is_urgent else reconcile_queue.LATER)
            _run_step(sweep, topic, subjects)
            if topic in _SPREADING:
                _leave_queued(sweep, is_urgent)
            elif topic == "storm":  # A full replay takes ten times as long.
                _leave_queued(sweep, is_urgent, ["under"])
            _run_queued(sweep)
        if len(subjects) < most:
            break
    return sweep


def _leave_queued(sweep: Sweep, is_urgent: bool, topics: Iterable[Topic] = STEPS) -> None:
    db = sweep.session.db
    for topic in topics:
        subjects = sweep.queued.pop(topic, ())
        if is_urgent:
            reconcile_queue.plan(db, topic, dict.fromkeys(subjects, LONG_AGO))
        else:
            reconcile_queue.mark_for_later(db, topic, subjects)


def _run_queued(sweep: Sweep) -> None:
    for topic in STEPS:
        for subjects in batches(sorted(sweep.queued.pop(topic, ()))):
            _hold(sweep.session.db, topic, subjects)
            _run_step(sweep, topic, subjects)


def _hold(db: Connection, topic: Topic, subjects: list[str]) -> None:
    if topic in OF_RAIN:
        locks.job(db, locks.RAIN)
    reconcile_queue.hold(db, topic, subjects)


def _run_step(sweep: Sweep, topic: Topic, subjects: list[str]) -> None:
    """One subject that fails is set aside and reported, and the others go on."""
    db, _, now = sweep.session
    written = len(sweep.changed)
    try:
        with rehearsal.aside(db), savepoint(db):
            times = STEPS[topic](sweep, subjects)
            # What is due again at this very moment would keep reconcile from ever ending.
            again = {subject: now + INSTANT for subject, at in times.items() if at and LONG_AGO < at <= now}
            reconcile_queue.plan(db, topic, {**times, **again})
    except (OperationalError, InterfaceError):
        raise  # The database is at fault, not the subject.
    except Exception as error:
        del sweep.changed[written:]
        if len(subjects) > 1:
            for subject in subjects:
                _run_step(sweep, topic, [subject])
        else:
            log.exception("Could not bring %s up to date", subjects[0])
            reconcile_queue.plan(db, topic, {subjects[0]: now + RETRY_AFTER}, repr(error)[:300])
