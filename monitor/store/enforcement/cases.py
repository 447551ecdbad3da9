"""The town's enforcement cases, and those that waited for a decision at the last reconcile."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, select

from monitor.enforcement.cases import Case, cases_of
from monitor.model.events.enforcement import Step
from monitor.model.events.entries import standing
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.history import History
from monitor.store import tables
from monitor.store.database import NAMES, insert, run_for
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import events, histories
from monitor.store.session import Session

_c = tables.proposal.c
_event = tables.event.c
_FORGET = delete(tables.proposal).where(_c.under.in_(NAMES))
_PROPOSED = select(tables.proposal).order_by(_c.under, _c.id).limit(bindparam("most"))


class Proposed(NamedTuple):
    id: str
    """Of the case."""
    under: str
    action: str
    why: str


def every(session: Session) -> dict[str, Case]:
    return _in(session, histories.load(session.db, session.rules, events.instruments_with(session.db, ["enforcement"])))


def under(session: Session, instrument_ids: Iterable[str]) -> dict[str, Case]:
    """For a list. Their histories may lack visits."""
    return _in(session, histories.for_cases(session.db, session.rules, instrument_ids))


def listed(db: Connection) -> list[tuple[str, str]]:
    """What each is under, and its id, in the order of `every`."""
    steps = ((one.under, one.id, one.event) for one in standing(events.of_type(db, "enforcement")))
    found = dict.fromkeys((under, step.case or own) for under, own, step in steps if isinstance(step, Step))
    return sorted(found, key=itemgetter(0))


def astir(db: Connection, now: datetime) -> list[str]:
    """The instruments with a case that may wait for a decision, or be about what is overdue."""
    owed = tables.obligation.c
    is_late = exists().where(owed.under == _event.under, owed.outcome.is_(None), owed.deadline < now)
    may_wait = _event.under.in_(select(_c.under)) | _event.under.in_(reconcile_queue.behind("under", now))
    return list(
        db.execute(select(_event.under).where(_event.type == "enforcement", may_wait | is_late).distinct()).scalars()
    )


def one(session: Session, case_id: str) -> Case | None:
    """A case has the id of the step that opened it."""
    opening = events.one(session.db, case_id)
    return _in(session, histories.load(session.db, session.rules, [opening.under])).get(case_id) if opening else None


def note_proposed(db: Connection, instrument_ids: Iterable[str], proposed: Iterable[Proposed]) -> None:
    run_for(db, _FORGET, instrument_ids)
    insert(db, tables.proposal, (row._asdict() for row in proposed))


def proposed(db: Connection, most: int) -> list[Proposed]:
    return [Proposed(*row) for row in db.execute(_PROPOSED, {"most": most})]


def enforced(db: Connection, found: Collection[History]) -> dict[str, Obligation]:
    """Those that their steps name."""
    named = (one for history in found for _, step in history.events(Step) for one in step.obligations)
    instrument_ids = {history.record.id for history in found}
    return {one.id: one for one in obligations.named(db, named).values() if one.under in instrument_ids}


def _in(session: Session, found: Mapping[str, History]) -> dict[str, Case]:
    owed = enforced(session.db, found.values())
    return {case_id: case for _, history in sorted(found.items()) for case_id, case in cases_of(history, owed).items()}
