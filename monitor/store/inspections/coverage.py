"""Counts the facilities that a program covers. Each count is one range of an index, so a large town costs little."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Executable, bindparam, func, select

from monitor.model.obligations.obligation import Obligation
from monitor.store import tables
from monitor.store.obligations import obligations

_c = tables.in_cycle.c
_OWN = _c.program == bindparam("program")
_OWED = (
    obligations.UNCLOSED.join(tables.in_cycle, _c.obligation == tables.obligation.c.id)
    .where(_OWN, _c.due <= bindparam("by"))
    .order_by(tables.obligation.c.first_due, _c.last_inspected.nulls_first(), _c.under)
)


class Inspected(NamedTuple):
    never: int
    lapsed: int
    in_cycle: int
    lately: int


def _count(*conditions: ColumnElement[bool]) -> ColumnElement[int]:
    return select(func.count()).select_from(tables.in_cycle).where(_OWN, *conditions).scalar_subquery()


_INSPECTED = select(
    _count(_c.last_inspected.is_(None)),
    _count(_c.last_inspected < bindparam("since")),
    _count(_c.last_inspected >= bindparam("since")),
    _count(_c.last_inspected >= bindparam("lately")),
)


@cache
def _due_query(spans: int) -> Executable:
    return select(*(_count(_c.due > bindparam(f"day{n}"), _c.due <= bindparam(f"day{n + 1}")) for n in range(spans)))


def inspected(db: Connection, program: str, since: date, lately: date) -> Inspected:
    return Inspected(*db.execute(_INSPECTED, {"program": program, "since": since, "lately": lately}).one())


def due_between(db: Connection, program: str, ends: Sequence[date]) -> list[int]:
    """How many are due up to each of these days, and after the one before it."""
    days = {f"day{n}": day for n, day in enumerate([date.min, *ends])}
    return list(db.execute(_due_query(len(ends)), {"program": program, **days}).one())


def owed_by(db: Connection, program: str, day: date) -> list[Obligation]:
    """In the order in which they first fell due, and then of their facilities' last inspections."""
    return obligations.fetch(db, _OWED, program=program, by=day)
