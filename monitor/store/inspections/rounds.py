"""Assignments and dismissals, and the obligations that a round is made from."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from datetime import date, datetime

from sqlalchemy import Connection, delete, exists, select, text, true, tuple_

from monitor.model.inspections.rounds import Assignment, Dismissal
from monitor.model.obligations.obligation import Obligation
from monitor.store import tables
from monitor.store.database import NAMES, rows_for, run_for, upsert
from monitor.store.obligations import obligations
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.selection import Part, Selection, not_among

_c = tables.assignment.c
_owed = tables.obligation.c
_ASSIGNMENTS = select(tables.assignment).order_by(_c.day, _c.inspector, _c.obligation)


def between(db: Connection, first: date, last: date, inspector: str | None = None) -> list[Assignment]:
    query = _ASSIGNMENTS.where(_c.day.between(first, last))
    return [Assignment(*row) for row in db.execute(query.where(_c.inspector == inspector) if inspector else query)]


def assignments_of(db: Connection, obligation_ids: Iterable[str]) -> list[Assignment]:
    return [Assignment(*row) for row in rows_for(db, _ASSIGNMENTS.where(_c.obligation.in_(NAMES)), obligation_ids)]


def assign(db: Connection, assignments: Sequence[Assignment]) -> None:
    upsert(db, tables.assignment, [asdict(one) for one in assignments])


def unassign(db: Connection, obligation_ids: Iterable[str]) -> None:
    run_for(db, delete(tables.assignment).where(_c.obligation.in_(NAMES)), obligation_ids)


def dismissals_of(db: Connection, obligation_ids: Iterable[str]) -> dict[str, Dismissal]:
    query = select(tables.dismissal).where(tables.dismissal.c.obligation.in_(NAMES))
    return {row.obligation: Dismissal(*row) for row in rows_for(db, query, obligation_ids)}


def dismiss(db: Connection, dismissal: Dismissal) -> None:
    upsert(db, tables.dismissal, [asdict(dismissal)])


def undismiss(db: Connection, obligation_id: str) -> None:
    db.execute(delete(tables.dismissal).where(tables.dismissal.c.obligation == obligation_id))


def repairs_open_or_made(db: Connection, since: datetime) -> list[Obligation]:
    made = _owed.outcome.in_(("done", "late")) & (_owed.closed_at >= since)
    found = db.execute(
        select(_owed.id).where(text("obligation.kind = 'finding'"), _owed.outcome.is_(None) | made)
    ).scalars()
    return list(obligations.named(db, list(found)).values())


def to_visit(now: datetime, party: str | None, only_overdue: bool, without: Collection[str]) -> Selection:
    """What is unclosed, soonest first, apart from a permit's clocks.

    The latest overdue period of a duty stands for those before it.
    """
    other = tables.obligation.alias("other").c
    is_later = tuple_(other.deadline, other.id) > tuple_(_owed.deadline, _owed.id)
    is_theirs = [other.party + "" == party] if party else []
    repeats = exists().where(
        other.outcome.is_(None), other.duty_key == _owed.duty_key, other.deadline < now, is_later, *is_theirs
    )
    query = obligations.UNCLOSED.where(_owed.kind != "permit", (_owed.deadline >= now) | ~repeats)
    query = query.where(_owed.party == party) if party else query
    query = query.where(not_among(_owed.id, without))
    return Selection(query, [Part(_owed.deadline < now if only_overdue else true(), [_owed.deadline, _owed.id])])


def sites_visited(db: Connection, since: datetime) -> set[str]:
    """By anyone, and perhaps a few more."""
    event = tables.event.c
    record = tables.record.c
    visited = select(event.under).where(event.type == "work", event.at >= since)
    kinds = [kind.noun for kind in INSTRUMENTS]
    return set(db.execute(select(record.parent).where(record.kind.in_(kinds), record.id.in_(visited))).scalars())


def after_rain(db: Connection, now: datetime, since: datetime) -> list[Obligation]:
    """Unclosed, and either still in time or triggered lately."""
    recent = (_owed.deadline >= now) | (_owed.arises >= since)
    return obligations.fetch(db, obligations.UNCLOSED.where(_owed.kind == "rain", _owed.deadline >= since, recent))
