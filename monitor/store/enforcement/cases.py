"""The town's enforcement cases, and those that waited for a decision at the last reconcile."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select

from monitor.enforcement.cases import Case, cases_of
from monitor.model.events.enforcement import Step
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.history import History
from monitor.store import tables
from monitor.store.database import NAMES, insert, run_for
from monitor.store.obligations import obligations
from monitor.store.records import events, histories
from monitor.store.session import Session

_c = tables.proposal.c
_FORGET = delete(tables.proposal).where(_c.under.in_(NAMES))
_PROPOSED = select(tables.proposal).order_by(_c.under, _c.id).limit(bindparam("most"))


class Proposed(NamedTuple):
    id: str
    """Of the case."""
    under: str
    action: str
    why: str


def every(session: Session) -> dict[str, Case]:
    return _under(session, events.instruments_with(session.db, ["enforcement"]))


def one(session: Session, case_id: str) -> Case | None:
    """A case has the id of the step that opened it."""
    opening = events.one(session.db, case_id)
    return _under(session, [opening.under]).get(case_id) if opening else None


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


def _under(session: Session, instrument_ids: Iterable[str]) -> dict[str, Case]:
    found = histories.load(session.db, session.rules, instrument_ids)
    owed = enforced(session.db, found.values())
    return {case_id: case for _, history in sorted(found.items()) for case_id, case in cases_of(history, owed).items()}
