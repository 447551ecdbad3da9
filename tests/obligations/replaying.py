"""Holds reconcile's short way for storms to the full replay."""

from contextlib import contextmanager
from unittest.mock import patch

from monitor.actions.obligations.issue import reconcile_instruments
from monitor.actions.obligations.reconcile import STEPS
from monitor.actions.obligations.storms import reconcile_storms
from monitor.actions.obligations.sweep import Sweep


@contextmanager
def compared_with_full_replay():
    """Gives the ids that went the short way. Reconcile would set a failure aside, so that is raised at the end."""
    short, wrong = [], []

    def both(sweep, instrument_ids):
        db, again = sweep.session.db, Sweep(sweep.session)
        try:
            times = reconcile_storms(sweep, instrument_ids)
            done = sorted(set(instrument_ids) - sweep.queued["under"])
            db.exec_driver_sql("SAVEPOINT compared")
            reconcile_instruments(again, done)
            db.exec_driver_sql("ROLLBACK TO compared")
        except Exception as error:
            wrong.append(error)
            raise
        short.extend(done)
        wrong.extend(change for change in again.changed if change[1].under in done)
        return times

    with patch.dict(STEPS, storm=both):
        yield short
    assert not wrong, wrong[0]
