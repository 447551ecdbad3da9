"""The obligations that have been issued."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from datetime import datetime
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from sqlalchemy import Connection, Executable, Select, bindparam, func, select

from monitor.model.mail.notices import Overdue
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.records.parties import CITY
from monitor.store import tables
from monitor.store.database import NAMES, batches, rows_for, streamed, upsert
from monitor.store.selection import not_among

Change = tuple[Obligation | None, Obligation]
"""Before, and after."""
_BEFORE = "obligations before"
_c = tables.obligation.c
_FIELDS = [field.name for field in fields(Obligation)]
_values = attrgetter(*_FIELDS)

_EVERY = select(*(_c[name] for name in _FIELDS))
_NAMED = _EVERY.where(_c.id.in_(NAMES))
_UNDER = _EVERY.where(_c.under.in_(NAMES))
UNCLOSED = _EVERY.where(_c.outcome.is_(None))
UNCLOSED_IDS = UNCLOSED.with_only_columns(_c.id)
CLOSED_IDS = _EVERY.where(_c.outcome.is_not(None)).with_only_columns(_c.id)
UNCLOSED_DUTIES = UNCLOSED.with_only_columns(_c.duty_key).distinct()
_COUNT_UNDER = select(func.count()).where(_c.under.in_(NAMES))
_UNCLOSED_OF = UNCLOSED.where(_c.party.in_(NAMES))
_UNCLOSED_UNDER = UNCLOSED.where(_c.under.in_(NAMES))
_DUE_FROM = _UNDER.where(_c.deadline >= bindparam("since"))
_FIRST_UNCLOSED = (
    select(_c.duty_key, func.min(_c.deadline), func.min(_c.behind_since))
    .where(_c.duty_key.in_(NAMES), _c.outcome.is_(None))
    .group_by(_c.duty_key)
)
_CLOSED = _EVERY.where(_c.outcome.is_not(None)).order_by(_c.deadline.desc(), _c.id.desc())
_BY_DUTY = (
    select(_c.duty_key, _c.id, _c.party, _c.deadline, _c.behind_since)
    .where(_c.duty_key.in_(NAMES), _c.outcome.is_(None))
    .order_by(_c.duty_key, _c.deadline)
)


@contextmanager
def noting_changes(db: Connection) -> Iterator[list[Change]]:
    """Afterwards the list holds each that was saved meanwhile, as it first was and as it now is, in order."""
    before: dict[str, Obligation | None] = {}
    changes: list[Change] = []
    db.info[_BEFORE] = before
    try:
        yield changes
    finally:
        del db.info[_BEFORE]
    texts: dict[str, str] = {}  # An import may make 100,000, which differ in little but their ids.
    for first, *rest in rows_for(db, _NAMED, before):
        shared: list[Any] = [texts.setdefault(value, value) if type(value) is str else value for value in rest]
        changes.append((before[first], Obligation(first, *shared)))
    changes.sort(key=lambda change: in_order(change[1]))


def every(db: Connection) -> list[Obligation]:
    return sorted(fetch(db, _EVERY), key=in_order)


def count_under(db: Connection, instrument_ids: Iterable[str]) -> int:
    return sum(row[0] for row in rows_for(db, _COUNT_UNDER, instrument_ids))


def each(db: Connection, due: tuple[datetime, datetime] | None = None, kind: str = "") -> Iterator[Obligation]:
    """In order, a few at a time: all, or those due between two times. Ids are sorted here, as collations differ."""
    query = _EVERY.where(_c.deadline.between(*due)) if due else _EVERY
    query = query.where(_c.kind == kind) if kind else query
    found = streamed(db, query.with_only_columns(_c.deadline, _c.id).order_by(_c.deadline))
    ids = (one for _, together in groupby(found, itemgetter(0)) for one in sorted(row.id for row in together))
    for batch in batches(ids):
        yield from map(named(db, batch).__getitem__, batch)


def facilities_due(db: Connection, first: datetime, last: datetime) -> list[str]:
    """The ids under which a program's inspection fell due."""
    query = select(_c.under).where(_c.kind == "program", _c.deadline.between(first, last))
    return list(db.execute(query.distinct()).scalars())


def unclosed(db: Connection) -> list[Obligation]:
    return sorted(fetch(db, UNCLOSED), key=in_order)


def overdue(db: Connection, now: datetime) -> list[Obligation]:
    return sorted(fetch(db, UNCLOSED.where(_c.deadline < now)), key=in_order)


def longest_overdue(db: Connection, now: datetime, without: Collection[str], most: int) -> tuple[list[Obligation], int]:
    """Those of the instruments and parties that have been behind longest, and how many such pairs there are.

    It leaves out the city's, and the ids in `without`.
    """
    late = UNCLOSED.where(_c.deadline < now, _c.party != CITY, not_among(_c.id, without))
    pairs = late.with_only_columns(_c.under, _c.party, func.count().over()).group_by(_c.under, _c.party)
    first = db.execute(pairs.order_by(func.min(_c.deadline), _c.under, _c.party).limit(most)).all()
    wanted = {(under, party) for under, party, _ in first}
    rows = rows_for(db, late.where(_c.under.in_(NAMES)), {under for under, _ in wanted})
    found = (Obligation(*row) for row in rows if (row.under, row.party) in wanted)
    return sorted(found, key=in_order), first[0][2] if first else 0


def behind_with(db: Connection, duties: Iterable[str], now: datetime) -> set[str]:
    """The instruments under which any of these is overdue."""
    query = select(_c.under).where(_c.outcome.is_(None), _c.deadline < now, _c.duty.in_(list(duties)))
    return set(db.execute(query).scalars())


def due_between(db: Connection, first: datetime, last: datetime) -> list[Obligation]:
    return list(each(db, (first, last)))


def repairs(db: Connection, instrument_ids: Iterable[str] | None = None) -> list[Obligation]:
    query = _EVERY.where(_c.kind == "finding")
    return sorted(
        fetch(db, query if instrument_ids is None else query.where(_c.under.in_(list(instrument_ids)))), key=in_order
    )


def of_finding(db: Connection, finding_id: str) -> Obligation | None:
    return next(iter(fetch(db, _EVERY.where(_c.kind == "finding", _c.duty == finding_id))), None)


def parties_owing(db: Connection) -> set[str]:
    return set(db.execute(UNCLOSED.with_only_columns(_c.party).distinct()).scalars())


def unclosed_of(db: Connection, parties: Iterable[str]) -> list[Obligation]:
    return [Obligation(*row) for row in rows_for(db, _UNCLOSED_OF, parties)]


def owing(but: str) -> Select[str]:
    """A query for the other parties that have anything unclosed."""
    return UNCLOSED.with_only_columns(_c.party).where(_c.party != but).distinct()


def owed_by(party: str, query: Select[str]) -> Select[str]:
    return query.where(_c.party == party)


def unclosed_under(db: Connection, instrument_ids: Iterable[str]) -> list[Obligation]:
    return [Obligation(*row) for row in rows_for(db, _UNCLOSED_UNDER, instrument_ids)]


def overdue_at(db: Connection, site_ids: Iterable[str], now: datetime) -> list[Obligation]:
    query = UNCLOSED.where(_c.site.in_(NAMES), _c.deadline < now)
    return sorted((Obligation(*row) for row in rows_for(db, query, site_ids)), key=in_order)


def unclosed_at(db: Connection, site_ids: Iterable[str]) -> list[Obligation]:
    query = UNCLOSED.where(_c.site.in_(NAMES))
    return sorted((Obligation(*row) for row in rows_for(db, query, site_ids)), key=in_order)


def fetch(db: Connection, query: Executable, **values: object) -> list[Obligation]:
    return [Obligation(*row) for row in db.execute(query, values).all()]


def in_turn(db: Connection, closed: bool, matching: Mapping[str, str]) -> Iterator[Obligation]:
    """A few at a time: the unclosed ones soonest first, or the closed ones latest first."""
    query = _CLOSED if closed else UNCLOSED.order_by(_c.deadline, _c.id)
    return (Obligation(*row) for row in streamed(db, query.where(*(_c[k] == v for k, v in matching.items()))))


def named(db: Connection, obligation_ids: Iterable[str]) -> dict[str, Obligation]:
    return {row[0]: Obligation(*row) for row in rows_for(db, _NAMED, obligation_ids)}


def one(db: Connection, obligation_id: str | None) -> Obligation | None:
    return named(db, [obligation_id]).get(obligation_id) if obligation_id else None


def under(db: Connection, instrument_ids: Iterable[str]) -> dict[str, Obligation]:
    return {row[0]: Obligation(*row) for row in rows_for(db, _UNDER, instrument_ids)}


def due_from(db: Connection, instrument_ids: Iterable[str], since: datetime) -> list[Obligation]:
    return [Obligation(*row) for row in rows_for(db, _DUE_FROM, instrument_ids, since=since)]


def first_unclosed(db: Connection, duties: Iterable[str]) -> dict[str, tuple[datetime, datetime]]:
    """For each duty, its deadline and `behind_since`."""
    return {duty: (deadline, since) for duty, deadline, since in rows_for(db, _FIRST_UNCLOSED, duties)}


def listed_under(db: Connection, instrument_ids: Iterable[str]) -> list[Obligation]:
    return sorted(under(db, instrument_ids).values(), key=in_order)


def of_party(db: Connection, party: str) -> list[Obligation]:
    return sorted((Obligation(*row) for row in db.execute(_EVERY.where(_c.party == party))), key=in_order)


def unclosed_by_duty(db: Connection, duties: Iterable[str]) -> dict[str, list[Overdue]]:
    found = defaultdict(list)
    for duty, *rest in rows_for(db, _BY_DUTY, duties):
        found[duty].append(Overdue(*rest))
    return found


def save(db: Connection, changed: Sequence[Change]) -> None:
    for old, new in changed if _BEFORE in db.info else ():
        db.info[_BEFORE].setdefault(new.id, old)
    rows = [dict(zip(_FIELDS, _values(o), strict=True), duty_key=duty_key(o.under, o.duty)) for _, o in changed]
    upsert(db, tables.obligation, rows)


def in_order(obligation: Obligation) -> tuple[object, ...]:
    return obligation.deadline, obligation.id
