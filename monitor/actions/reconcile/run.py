"""Runs the steps over whatever is due a look."""

import logging
from collections.abc import Callable
from datetime import timedelta

from sqlalchemy.exc import InterfaceError, OperationalError

from monitor.actions.reconcile import chase, gauges, issue
from monitor.actions.reconcile.sweep import NextLooks, Sweep
from monitor.actions.town import Town
from monitor.model.notices import Topic
from monitor.store import looks
from monitor.store.database import batches, savepoint
from monitor.store.session import Session

RETRY_AFTER = timedelta(minutes=5)
log = logging.getLogger(__name__)

# Each step may add to the work of those after it.
STEPS: dict[Topic, Callable[[Sweep, list[str]], NextLooks]] = {
    "source": gauges.look_at_sources,
    "under": issue.look_at_instruments,
    "party": chase.look_at_parties,
    "guarantee": chase.look_at_guarantees,
    "obligation": chase.look_at_obligations,
    "duty": chase.look_at_duties,
}


def reconcile(town: Town) -> Sweep | None:
    """Takes no lock if nothing is due."""
    with town.view() as session:
        due = looks.next_time(session.db)
    if not due or due > session.now:
        return None
    with town.change() as session:
        return catch_up(session)


def catch_up(session: Session, with_readings: bool = True) -> Sweep:
    sweep = Sweep(session)
    for topic, subject in looks.due(session.db, session.now):
        if with_readings or topic != "source":
            sweep.to_look_at[topic].add(subject)
    for topic in STEPS:
        for subjects in batches(sorted(sweep.to_look_at[topic])):
            _look(sweep, topic, subjects)
    return sweep


def _look(sweep: Sweep, topic: Topic, subjects: list[str]) -> None:
    """One subject that fails is set aside and reported, and the others go on."""
    db, written = sweep.session.db, len(sweep.changed)
    try:
        with savepoint(db):
            looks.plan(db, topic, STEPS[topic](sweep, subjects))
    except (OperationalError, InterfaceError):
        raise  # The database is at fault, not the subject.
    except Exception as error:
        del sweep.changed[written:]
        if len(subjects) > 1:
            for subject in subjects:
                _look(sweep, topic, [subject])
        else:
            log.exception("Could not bring %s up to date", subjects[0])
            looks.plan(db, topic, {subjects[0]: sweep.session.now + RETRY_AFTER}, repr(error)[:300])
