"""The gaps and parties of each agreement, permit and facility, as at its last reconcile."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, select, text, union

from monitor.model.records.parties import Party
from monitor.store import tables
from monitor.store.database import NAMES, insert, rows_for, run_for
from monitor.store.obligations import reconcile_queue
from monitor.store.records import records
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.selection import Part, Selection, not_among
from monitor.store.tables.records import IS_NOT_VISIT

DEVELOPER = "developer"
_LONGEST_KEY = 500
_c = tables.noted_gap.c
_bound = tables.bound_party.c
_record = tables.record.c
_event = tables.event.c
_FORGET = [delete(table).where(table.c.under.in_(NAMES)) for table in (tables.noted_gap, tables.bound_party)]
_BOUND = select(_bound.under, _bound.party, _bound.is_current).where(_bound.party.in_(NAMES))
_AT_SITES = select(_record.id).where(_record.kind.in_(["agreement", "permit"]), _record.parent.in_(NAMES))
_BUILT_BY_DEVELOPERS = select(_bound.under).where(
    _bound.party.in_(select(_record.id).where(_record.kind == Party.noun, _record.category == DEVELOPER)),
    _bound.is_current,
    exists().where(_event.under == _bound.under, text(IS_NOT_VISIT), _event.type + "" == "as_built"),
)


class Gap(NamedTuple):
    kind: str
    noun: str
    id: str
    name: str
    detail: str

    @property
    def sort_key(self) -> str:
        return self.name.casefold()[:_LONGEST_KEY]


UNSTEADY = Gap("", "", "", "", "")
"""Noted for an instrument that has to be worked out whenever its gaps are asked for."""


def note(db: Connection, gaps: Mapping[str, Sequence[Gap]], parties: Mapping[str, Mapping[str, bool]]) -> None:
    """Both are by instrument."""
    for statement in _FORGET:
        run_for(db, statement, gaps)
    rows = (
        {"under": under, "place": place, "sort_key": gap.sort_key, **gap._asdict()}
        for under, own in gaps.items()
        for place, gap in enumerate(own)
    )
    insert(db, tables.noted_gap, rows)
    tied = ((under, *pair) for under, own in parties.items() for pair in own.items())
    insert(db, tables.bound_party, (dict(zip(_bound.keys(), row, strict=True)) for row in tied))


def to_work_out(db: Connection, now: datetime, sites_without_rain: Iterable[str]) -> set[str]:
    """The instruments whose notes may be out of date, or may not be all."""
    behind = reconcile_queue.behind("under", now).subquery()
    likely = union(select(behind), select(_c.under).where(_c.kind == UNSTEADY.kind), _BUILT_BY_DEVELOPERS).subquery()
    is_listed = exists().where(_record.kind.in_([kind.noun for kind in INSTRUMENTS]), _record.id == likely.c[0])
    found = chain(db.execute(select(likely).where(is_listed)), rows_for(db, _AT_SITES, sites_without_rain))
    return {row[0] for row in found}


def counts(db: Connection, without: Collection[str]) -> dict[str, int]:
    query = select(_c.kind, func.count()).where(not_among(_c.under, without)).group_by(_c.kind)
    return dict(db.execute(query).all())


def of_kind(db: Connection, kind: str, without: Collection[str]) -> Iterator[Gap]:
    query = select(*(_c[name] for name in Gap._fields)).where(not_among(_c.under, without))
    selection = Selection(query, [Part(_c.kind == kind, [_c.sort_key, _c.under, _c.place])])
    return (Gap(*row) for rows in selection.growing_pages(db) for row in rows)


def bound(db: Connection, parties: Iterable[str], without: Collection[str]) -> dict[str, bool]:
    """Those that were ever bound by another instrument than these, and whether each still is."""
    found: dict[str, bool] = {}
    for under, party, is_current in rows_for(db, _BOUND, parties):
        if under not in without:
            found[party] = is_current or found.get(party, False)
    return found


def perhaps_without_email(db: Connection, now: datetime) -> dict[str, Party]:
    likely = union(select(tables.no_email.c.party), select(reconcile_queue.behind("party", now).subquery()))
    return records.named(db, Party, db.execute(likely).scalars())
