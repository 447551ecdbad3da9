"""The obligations that have been issued."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter

from sqlalchemy import Connection, select

from monitor.model.notices import Overdue
from monitor.model.obligations import Obligation, duty_key
from monitor.store import tables
from monitor.store.database import NAMES, rows_for, upsert

_c = tables.obligation.c
_FIELDS = [field.name for field in fields(Obligation)]
_values = attrgetter(*_FIELDS)

_EVERY = select(*(_c[name] for name in _FIELDS))
_NAMED = _EVERY.where(_c.id.in_(NAMES))
_UNDER = _EVERY.where(_c.under.in_(NAMES))
_UNCLOSED = (
    select(_c.duty_key, _c.id, _c.party, _c.deadline, _c.behind_since)
    .where(_c.duty_key.in_(NAMES), _c.outcome.is_(None))
    .order_by(_c.duty_key, _c.deadline)
)


def every(db: Connection) -> list[Obligation]:
    return sorted((Obligation(*row) for row in db.execute(_EVERY)), key=in_order)


def unclosed(db: Connection) -> list[Obligation]:
    return sorted((Obligation(*row) for row in db.execute(_EVERY.where(_c.outcome.is_(None)))), key=in_order)


def named(db: Connection, names: Iterable[str]) -> dict[str, Obligation]:
    return {row[0]: Obligation(*row) for row in rows_for(db, _NAMED, names)}


def one(db: Connection, name: str | None) -> Obligation | None:
    return named(db, [name]).get(name) if name else None


def under(db: Connection, names: Iterable[str]) -> dict[str, Obligation]:
    return {row[0]: Obligation(*row) for row in rows_for(db, _UNDER, names)}


def listed_under(db: Connection, names: Iterable[str]) -> list[Obligation]:
    return sorted(under(db, names).values(), key=in_order)


def of_party(db: Connection, party: str) -> list[Obligation]:
    return sorted((Obligation(*row) for row in db.execute(_EVERY.where(_c.party == party))), key=in_order)


def unclosed_by_duty(db: Connection, duties: Iterable[str]) -> dict[str, list[Overdue]]:
    found = defaultdict(list)
    for duty, *rest in rows_for(db, _UNCLOSED, duties):
        found[duty].append(Overdue(*rest))
    return found


def save(db: Connection, changed: Sequence[Obligation]) -> None:
    rows = [dict(zip(_FIELDS, _values(o), strict=True), duty_key=duty_key(o.under, o.duty)) for o in changed]
    upsert(db, tables.obligation, rows)


def in_order(obligation: Obligation) -> tuple[object, ...]:
    return obligation.deadline, obligation.id
