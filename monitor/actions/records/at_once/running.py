"""Runs a brief change in one transaction. A long one is rehearsed, and then published."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError, OperationalError

from monitor import progress
from monitor.actions.obligations.reconcile import catch_up, follow_up, make_way, reconcile
from monitor.actions.records.at_once.conflicts import Crossed, Footprint
from monitor.actions.town import Town, adopt_rules, delete_hidden_rows
from monitor.store.database import PATIENCE, Busy, cause_of, is_deadlock, of_transaction
from monitor.store.gauges import readings
from monitor.store.obligations import reconcile_queue
from monitor.store.operations.job_lock import turn_at
from monitor.store.publishing import ClearedAway, Publication
from monitor.store.records import events, records
from monitor.store.rehearsal import is_rehearsal
from monitor.store.session import Session

T = TypeVar("T")
BRIEF_SIZE = 100
"""The most records and events that one transaction takes."""
EVENT_SIZE = 10
"""What one counts for if it is under an agreement or permit of its own, whose history must then be replayed."""
BRIEF_WORK = 500
"""The most that it works out, by `_WEIGHTS`."""
_WEIGHTS = {"under": 10, "storm": 3, "source": 50, "cell": 50}
"""What reconciling a subject costs, where an obligation's notices cost 1."""
_BRIEF_READINGS = 10_000
_READ_PER_STORED = 30
_REHEARSALS = 3
_IS_BRIEF = "is brief"
_IS_CLEAR = "has no backlog"
log = logging.getLogger(__name__)


class _TooLong(Exception):
    pass


def all_at_once(
    town: Town, work: Callable[[Session], T], dry_run: bool = False, size: int = 0, reads_all: bool = False
) -> T:
    """`work` may be run several times, and only the last counts. `size` is how many records and events it has.

    Work that `reads_all` that is on record is long in a large town, however little it stores.
    """
    if not town.database.is_in_memory:
        with town.view() as session:
            is_behind = _is_far_behind(session)
            size += (records.newest(session.db) + events.newest(session.db)) // _READ_PER_STORED if reads_all else 0
        if is_behind:
            make_way(town)
        if size <= BRIEF_SIZE:
            with suppress(_TooLong), town.change(keep=not dry_run) as session:
                of_transaction(session.db)[_IS_BRIEF] = True
                return work(session)
        if dry_run:
            with town.rehearsal() as session:
                return work(session)
        for _ in range(_REHEARSALS):
            with town.rehearsal() as session:
                footprint = Footprint(session)
                publication = Publication(session.db)
                result = work(session)
                is_published = _publish(town, session, publication, footprint)
            if is_published:
                finish_bulk(town)
                return result
        log.warning("Others kept changing the same records, so they must now wait until this change is stored")
    with town.change(keep=not dry_run) as session:
        return work(session)


def _publish(town: Town, rehearsed: Session, publication: Publication, footprint: Footprint) -> bool:
    """Not if someone has meanwhile changed what it rests on."""
    db = rehearsed.db
    with progress.step("Storing it"), town.database.impatient(PATIENCE):  # Too much is done to give up soon.
        publication.prepare()
        footprint.take(db, publication)
        db.commit()
        try:
            with _going_ahead(town, db, publication), town.change(on=db) as session:
                footprint.check(session)
                publication.finish()
        except (IntegrityError, Crossed, ClearedAway):
            return False
        except Busy as error:
            if is_deadlock(error.__cause__):  # With someone who was changing the same record.
                return False
            raise
    return True


@contextmanager
def _going_ahead(town: Town, db: Connection, publication: Publication) -> Iterator[None]:
    """Stores what it can while others go on writing. None of it counts unless the transaction inside commits."""
    if not town.database.is_sqlite:
        publication.write_facts()
        yield
        return
    with turn_at("publishing", town.database, wait=True):
        delete_hidden_rows(town)
        try:
            for part in publication.slices():
                with town.change(on=db):
                    publication.add_hidden(*part)
                publication.tidy()
            publication.forget_hidden()
            db.commit()
            yield
        finally:
            with suppress(OSError, OperationalError):  # They are left for `adopt_rules`, and meanwhile do no harm.
                db.rollback()
                publication.tidy()
                delete_hidden_rows(town)


def finish_bulk(town: Town) -> None:
    """Works out what follows from a large change, in slices. If this is cut off, the next reconcile goes on with it."""

    def is_done() -> bool:
        with town.view() as session:
            left = reconcile_queue.count_for_later(session.db)
        step.total = max(step.total or 0, step.done + left)
        step.done = step.total - left
        return step.total > 0 and not left  # Readings may never stop coming.

    try:
        with progress.step("Working out what is owed") as step:
            adopt_rules(town)
            reconcile(town, is_done, lambda _: None)
    except (OSError, OperationalError) as error:  # The change is stored, so its sender must not hear that it failed.
        log.warning("What follows from the change is left for the next reconcile: %s", cause_of(error))


def clear_backlog(session: Session, wholly: bool = False) -> None:
    """So that a summary holds only what its change causes. A form does not wait for a large one; `wholly` does."""
    is_far_behind = not is_rehearsal(session.db) and _is_far_behind(session)
    if is_far_behind and not wholly:
        return
    if is_far_behind:
        _give_up_if_brief(session)
    catch_up(session)
    of_transaction(session.db)[_IS_CLEAR] = True


def work_out(session: Session) -> None:
    """What follows from the change so far."""
    db = session.db
    with progress.step("Working out what would be owed"):
        if is_rehearsal(db):
            catch_up(session, lists_new=False)
            return
        marked = reconcile_queue.marked(db)
        if _is_long(session, [topic for topic in marked for _ in marked[topic]], marked["source"]):
            _give_up_if_brief(session)
        follow_up(session)
        # Any bulk work is then its own, such as telling a new user how things stand.
        if of_transaction(db).get(_IS_CLEAR):
            if _is_far_behind(session):
                _give_up_if_brief(session)
            else:
                catch_up(session)


def _is_far_behind(session: Session) -> bool:
    due = reconcile_queue.some_due(session.db, session.now, BRIEF_WORK + 1)
    in_bulk = [row.subject for row in due if (row.topic, row.at) == ("source", reconcile_queue.LATER)]
    return _is_long(session, [row.topic for row in due], in_bulk)


def _is_long(session: Session, topics: Iterable[str], changed_sources: Collection[str]) -> bool:
    """A source that has changed is worked out from its first reading on."""
    if sum(_WEIGHTS.get(topic, 1) for topic in topics) > BRIEF_WORK:
        return True
    return (
        bool(changed_sources) and readings.count_up_to(session.db, changed_sources, _BRIEF_READINGS) == _BRIEF_READINGS
    )


def _give_up_if_brief(session: Session) -> None:
    if of_transaction(session.db).get(_IS_BRIEF):
        raise _TooLong
