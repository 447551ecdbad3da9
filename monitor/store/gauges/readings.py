"""Readings as they arrived, and what staff said of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, select, text, update

from monitor.model.gauges.rain import Point, Verdict
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.store import tables
from monitor.store.database import BATCH, NAMES, AnyRow, batches, insert, insert_plain, rows_for, run_for, streamed
from monitor.store.tables.columns import as_count, as_instant, counted

State = Literal["counts", "replaced", "waiting", "accepted", "declined"]
Added = tuple[str, datetime, int, int, State, Verdict | None]
"""Source, time, revision, value, state and verdict. A plain tuple, since a file may make millions."""
_c = tables.reading.c
_ids = tables.reading_id.c
_rain = tables.rain.c
_record = tables.record.c

_OF_SOURCE = _c.source == bindparam("of_source")
_COUNTS = _c.state == "counts"
_USED = _COUNTS & _c.verdict.is_distinct_from("struck")
_AT = select(tables.reading).where(_OF_SOURCE, _c.at.in_(NAMES))
_BETWEEN = select(tables.reading).where(_OF_SOURCE, _c.at.between(bindparam("first"), bindparam("last")))
_SINCE = (
    select(counted(_c.at), _c.value, _c.verdict)
    .where(_OF_SOURCE, _USED, _c.at.between(bindparam("since"), bindparam("until")))
    .order_by(_c.at)
)
_FIRST = _SINCE.limit(1)
_STORED_BEFORE = select(_c.at).where(_OF_SOURCE, _c.at < bindparam("before")).order_by(_c.at.desc()).limit(1)
_BEFORE = _STORED_BEFORE.where(_USED)
_SOUND = _BEFORE.where(~exists().where(_rain.source == _c.source, _rain.at == _c.at, _rain.fault.is_not(None)))
_newest = select(_c.at).where(_c.source == _record.id).order_by(_c.at.desc()).limit(1)
_LATEST_STORED, _LATEST = (
    select(_record.id, newest.scalar_subquery()).where(_record.kind == "source", _record.id.in_(NAMES))
    for newest in (_newest, _newest.where(_USED))
)
_WAITING = select(tables.reading).where(text("state = 'waiting'"))
_SET_STATE = update(tables.reading).where(_OF_SOURCE, _c.at == bindparam("when"), _c.revision == bindparam("n"))
_IDS = select(_ids.id, _ids.value).where(_ids.source == bindparam("of_source"), _ids.id.in_(NAMES))


class Stored(NamedTuple):
    source: str
    at: datetime
    revision: int
    value: int
    state: State
    recorded_at: datetime
    recorded_by: str
    verdict: Verdict | None = None


def at_instants(db: Connection, source: str, instants: Collection[datetime]) -> Iterator[Stored]:
    if len(instants) > BATCH:
        return (row for row in between(db, source, min(instants), max(instants)) if row.at in instants)
    return (Stored(*row) for row in rows_for(db, _AT, instants, of_source=source))


def between(db: Connection, source: str, first: datetime, last: datetime) -> Iterator[Stored]:
    return (Stored(*row) for row in db.execute(_BETWEEN, {"of_source": source, "first": first, "last": last}))


def since(db: Connection, source: str, start: datetime, end: datetime = FAR_AHEAD) -> list[Point]:
    found = db.execute(_SINCE, {"of_source": source, "since": start, "until": end})
    return _points(chain.from_iterable(found.partitions(2000)))


def all_used(db: Connection, source: str) -> Iterator[Point]:
    """A few at a time, however many there are."""
    for rows in batches(streamed(db, _SINCE, of_source=source, since=LONG_AGO, until=FAR_AHEAD)):
        yield from _points(rows)


def first_from(db: Connection, source: str, start: datetime) -> Point | None:
    return next(iter(_points(db.execute(_FIRST, {"of_source": source, "since": start, "until": FAR_AHEAD}))), None)


def last_settled(db: Connection, source: str, change: datetime) -> datetime:
    """The last sound reading that a change at this time cannot affect, or else `LONG_AGO`.

    A counter's reading is judged by the one after it, so the one just before the change is not settled.
    """
    before = last_before(db, source, change)
    return (before and db.execute(_SOUND, {"of_source": source, "before": before}).scalar()) or LONG_AGO


def count_up_to(db: Connection, sources: Iterable[str], most: int) -> int:
    some = select(tables.reading.c.source).where(tables.reading.c.source.in_(sources)).limit(most).subquery()
    return db.execute(select(func.count()).select_from(some)).scalar_one()


def last_stored(db: Connection, source: str, before: datetime = FAR_AHEAD) -> datetime | None:
    """Even if it was struck."""
    return db.execute(_STORED_BEFORE, {"of_source": source, "before": before}).scalar()


def latest(db: Connection, sources: Iterable[str], even_struck: bool = False) -> dict[str, datetime]:
    """Of each that has any."""
    return {source_id: at for source_id, at in rows_for(db, _LATEST_STORED if even_struck else _LATEST, sources) if at}


def has_more_since(db: Connection, source: str, start: datetime, most: int) -> bool:
    c = tables.reading.c
    return bool(db.execute(select(c.at).where(c.source == source, c.at >= start).offset(most).limit(1)).first())


def last_before(db: Connection, source: str, before: datetime = FAR_AHEAD) -> datetime | None:
    return db.execute(_BEFORE, {"of_source": source, "before": before}).scalar()


def waiting(db: Connection) -> list[Stored]:
    """Corrections from devices that staff have yet to accept or decline."""
    return sorted(Stored(*row) for row in db.execute(_WAITING))


def counts(db: Connection) -> dict[str, int]:
    query = select(_c.source, func.count()).where(_COUNTS).group_by(_c.source)
    return {row[0]: row[1] for row in db.execute(query)}


def append(db: Connection, rows: Iterable[Added], now: datetime, by: str) -> None:
    recorded = as_count(now)
    plain = ((source, as_count(at), n, value, state, recorded, by, said) for source, at, n, value, state, said in rows)
    insert_plain(db, tables.reading, plain)


def remove(db: Connection, source: str, first: datetime, last: datetime, by: str) -> dict[datetime, Stored]:
    """Deletes what one upload recorded, and lets what it had replaced count. Returns those that had counted."""
    span = (_c.source == source, _c.at.between(first, last))
    own = [Stored(*row) for row in db.execute(select(tables.reading).where(*span, _c.recorded_by == by))]
    db.execute(delete(tables.reading).where(*span, _c.recorded_by == by))
    gone = {row.at: row for row in own if row.state == "counts"}
    left: dict[datetime, list[Stored]] = defaultdict(list)
    for row in sorted(at_instants(db, source, {row.at for row in own})):
        left[row.at].append(row)
    for at, rows in left.items():
        replaced = [place for place, row in enumerate(rows) if row.state == "replaced"]
        if at in gone and replaced:
            rows[replaced[-1]] = rows[replaced[-1]]._replace(state="counts")
    # The next revision is numbered by how many there are, so none may be missing.
    run_for(db, delete(tables.reading).where(_c.source == source, _c.at.in_(NAMES)), left)
    renumbered = (row._replace(revision=place) for rows in left.values() for place, row in enumerate(rows))
    insert(db, tables.reading, (row._asdict() for row in renumbered))
    return gone


def set_state(db: Connection, rows: Collection[Stored], state: State) -> None:
    if rows:
        keys = [{"of_source": row.source, "when": row.at, "n": row.revision, "state": state} for row in rows]
        db.execute(_SET_STATE, keys)


def known_ids(db: Connection, source: str, reading_ids: Iterable[str]) -> dict[str, int]:
    return {row.id: row.value for row in rows_for(db, _IDS, reading_ids, of_source=source)}


def remember_ids(db: Connection, source: str, values: dict[str, int]) -> None:
    insert(
        db, tables.reading_id, ({"source": source, "id": reading_id, "value": v} for reading_id, v in values.items())
    )


def set_verdict(db: Connection, source: str, first: datetime, last: datetime, verdict: Verdict | None) -> int:
    """Returns how many readings it changed."""
    span = (_c.source == source, _COUNTS, _c.at.between(first, last))
    differs = _c.verdict.is_distinct_from(verdict) if verdict else _c.verdict.in_(("accepted", "struck"))
    return db.execute(update(tables.reading).where(*span, differs).values(verdict=verdict)).rowcount


def newest_first(db: Connection, source: str, before: datetime, most: int) -> list[Stored]:
    query = select(tables.reading).where(_c.source == source, _c.at < before).order_by(_c.at.desc(), _c.revision.desc())
    return [Stored(*row) for row in db.execute(query.limit(most))]


def _points(rows: Iterable[AnyRow]) -> list[Point]:
    # Point's own constructor, which is Python, would take twice as long.
    return [tuple.__new__(Point, (as_instant(count), value, verdict)) for count, value, verdict in rows]
