"""The log of events."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date, datetime
from functools import lru_cache

from sqlalchemy import Connection, func, select, text

from monitor.model.events.any_event import EVENT_TYPES, AnyEvent
from monitor.model.events.base import Void
from monitor.model.events.entries import Entry, standing
from monitor.model.times import When
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, insert, rows_for, streamed
from monitor.store.tables.records import IS_NOT_VISIT

Visits = bool | tuple[datetime, datetime]
"""Which to load: all, none, or those between two times along with any that has findings."""
_c = tables.event.c
_ENTRIES = select(_c.id, _c.under, _c.type, _c.body, _c.recorded_at, _c.recorded_by).order_by(_c.seq)
_NAMED = _ENTRIES.where(_c.id.in_(NAMES))
_UNDER = _ENTRIES.where(_c.under.in_(NAMES))
_WITHOUT_VISITS = _UNDER.where(text(IS_NOT_VISIT))


def one(db: Connection, event_id: str) -> Entry | None:
    return next(map(_entry, rows_for(db, _NAMED, [event_id])), None)


def newest(db: Connection) -> int:
    return db.execute(select(func.max(_c.seq))).scalar() or 0


def ids_holding(db: Connection, text: str) -> list[str]:
    return list(db.execute(select(_c.id).where(_c.id.contains(text, autoescape=True)).order_by(_c.seq)).scalars())


def times_of(db: Connection, event_ids: Iterable[str]) -> dict[str, When]:
    return {entry.id: entry.event.at for entry in map(_entry, rows_for(db, _NAMED, event_ids))}


def every(db: Connection) -> list[Entry]:
    """In the order recorded."""
    return [_entry(row) for row in db.execute(_ENTRIES)]


def each(db: Connection) -> Iterator[Entry]:
    """The same, a few at a time."""
    return map(_entry, streamed(db, _ENTRIES))


def stamps(db: Connection) -> Iterator[AnyRow]:
    """In that order too: what each is under, and when and by whom it was recorded."""
    return streamed(db, _ENTRIES.with_only_columns(_c.id, _c.under, _c.recorded_at, _c.recorded_by))


def under(db: Connection, instrument_ids: Iterable[str], visits: Visits = True) -> dict[str, list[Entry]]:
    found = defaultdict(list)
    query = _UNDER if visits is True else _WITHOUT_VISITS
    if isinstance(visits, tuple):
        query = _UNDER.where((_c.type != "work") | _c.at.between(*visits) | _c.body.contains('"findings"'))
    for entry in map(_entry, rows_for(db, query, instrument_ids)):
        found[entry.under].append(entry)
    return found


def mentioning(db: Connection, record_id: str) -> list[Entry]:
    """Those under this id, or in which any field is this id."""
    holds = _c.body.contains(json.dumps(record_id, ensure_ascii=False), autoescape=True)
    return [_entry(row) for row in db.execute(_ENTRIES.where(holds | (_c.under == record_id)))]


def of_type(db: Connection, kind: str) -> list[Entry]:
    """With every void, so that those which stand can be told."""
    return [_entry(row) for row in db.execute(_ENTRIES.where(_c.type.in_([kind, "void"])))]


def voided(db: Connection) -> set[str]:
    return {entry.event.event for entry in of_type(db, "void") if isinstance(entry.event, Void)}


def visits_latest_first(db: Connection) -> Iterator[Entry]:
    """A few at a time, without those that are void."""
    void = voided(db)
    query = _ENTRIES.where(_c.type == "work").order_by(None).order_by(_c.at.desc(), _c.seq)
    return (_entry(row) for row in streamed(db, query) if row.id not in void)


def instruments_with(db: Connection, kinds: Iterable[str]) -> list[str]:
    return list(db.execute(select(_c.under).where(_c.type.in_(kinds)).distinct().order_by(_c.under)).scalars())


def last_times(db: Connection, kinds: Collection[str]) -> dict[str, datetime]:
    """For each instrument, when the latest of these happened. One that is void does not count."""
    query = select(_c.under, func.max(_c.at)).where(_c.type.in_(kinds)).group_by(_c.under)
    void = voided(db)
    touched = {row.under for row in rows_for(db, _NAMED.where(_c.type.in_(kinds)), void)}
    again = select(_c.id, _c.under, _c.at).where(_c.type.in_(kinds), _c.under.in_(NAMES)).order_by(_c.at)
    mended = {row.under: row.at for row in rows_for(db, again, touched) if row.id not in void}
    return {one: at for one, at in db.execute(query) if one not in touched} | mended


def followed_by(db: Connection, kind: str, later_kinds: Iterable[str], lasting: date) -> list[Entry]:
    """Those whose `until` is no earlier than `lasting`, and after which one of `later_kinds` was recorded."""
    last = select(_c.under, func.max(_c.seq).label("seq")).where(_c.type.in_(later_kinds)).group_by(_c.under).subquery()
    rows = db.execute(_ENTRIES.join(last, last.c.under == _c.under).where(_c.type == kind, _c.seq < last.c.seq))
    return [_entry(row) for row in rows if json.loads(row.body).get("until", "") >= lasting.isoformat()]


def standing_under(db: Connection, kind: str, instrument_ids: Iterable[str]) -> list[Entry]:
    return standing(list(map(_entry, rows_for(db, _UNDER.where(_c.type.in_([kind, "void"])), instrument_ids))))


def append(db: Connection, entry: Entry, at: datetime) -> None:
    append_all(db, [(entry, at)])


def append_all(db: Connection, entries: Iterable[tuple[Entry, datetime]]) -> None:
    insert(db, tables.event, (_row(entry, at) for entry, at in entries))


def _row(entry: Entry, at: datetime) -> dict[str, object]:
    row = {key: getattr(entry, key) for key in ("id", "under", "recorded_at", "recorded_by")}
    return {**row, "type": entry.event.type, "at": at, "body": entry.event.as_json()}


def _entry(row: AnyRow) -> Entry:
    event_id, under, kind, body, recorded_at, recorded_by = row
    return Entry(event_id, under, _parsed(kind, body), recorded_at, recorded_by)


@lru_cache(maxsize=2048)
def _parsed(kind: str, body: str) -> AnyEvent:
    return EVENT_TYPES[kind].model_validate_json(body)
