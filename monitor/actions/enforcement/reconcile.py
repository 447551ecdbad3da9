"""Reconcile's work on cases: notes those that wait for a decision."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from monitor.enforcement.cases import cases_of
from monitor.enforcement.proposals import proposal
from monitor.model.calendar import INSTANT
from monitor.model.events.enforcement import Step
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.history import History
from monitor.store.enforcement import cases
from monitor.store.session import Session


def note_proposals(
    session: Session, found: Mapping[str, History], owed: Mapping[str, Obligation]
) -> dict[str, list[datetime]]:
    """Returns the times to come at which a step's deadline passes, which may call for another."""
    proposed = []
    turns = defaultdict[str, list[datetime]](list)
    for instrument_id, history in found.items():
        for case in cases_of(history, owed).values() if history.events(Step) else ():
            next_step = proposal(case, session.now)
            if next_step.status == "proposed":
                proposed.append(cases.Proposed(case.id, instrument_id, next_step.action, next_step.why))
            ends = (history.calendar.end(taken.until) + INSTANT for taken in case.steps if taken.until)
            turns[instrument_id] += [at for at in ends if at > session.now and not case.closed]
    cases.note_proposed(session.db, found, proposed)
    return turns
