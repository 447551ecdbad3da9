"""Readings as they arrived, and what staff said of them. Queries pass over those of a hidden upload."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, exists, func, select, text, update

from monitor.model.gauges.rain import Point, Verdict
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, batches, insert, insert_plain, rows_for, run_for, streamed
from monitor.store.gauges import hidden
from monitor.store.tables.columns import as_count, as_instant, counted

State = Literal["counts", "replaced", "waiting", "accepted", "declined"]
Added = tuple[str, datetime, int, int, State, Verdict | None]
"""Source, time, revision, value, state and verdict. A plain tuple, since a file may make millions."""
_c = tables.reading.c
_ids = tables.reading_id.c
_rain = tables.rain.c
_record = tables.record.c

_OF_SOURCE = _c.source == bindparam("of_source")
_DELETED_AT_ONCE = 20_000
_RESTORED_AT_ONCE = 1500


class _Queries:
    """As they are with the readings of these origins hidden. Nearly always there are none, and that costs nothing."""

    def __init__(self, origins: tuple[str, ...]) -> None:
        self.counts = _counts_without(origins) if origins else _c.state == "counts"
        is_shown = [_c.recorded_by.not_in(origins)] if origins else []
        is_used = self.counts & _c.verdict.is_distinct_from("struck")
        state = case((self.counts, "counts"), else_=_c.state) if origins else _c.state
        self.rows = select(*(state if one is _c.state else one for one in _c)).where(_OF_SOURCE, *is_shown)
        self.at = self.rows.where(_c.at.in_(NAMES))
        self.between = self.rows.where(_c.at.between(bindparam("first"), bindparam("last")))
        self.since = (
            select(counted(_c.at), _c.value, _c.verdict)
            .where(_OF_SOURCE, is_used, _c.at.between(bindparam("since"), bindparam("until")))
            .order_by(_c.at)
        )
        self.some = self.since.limit(bindparam("most"))
        self.some_wet = self.some.where(_c.value != 0)
        earlier = select(_c.at).where(_OF_SOURCE, _c.at < bindparam("before")).order_by(_c.at.desc()).limit(1)
        self.stored_before = earlier.where(*is_shown)
        self.before = earlier.where(is_used)
        has_fault = exists().where(_rain.source == _c.source, _rain.at == _c.at, _rain.fault.is_not(None))
        self.sound = self.before.where(~has_fault)
        newest = select(_c.at).where(_c.source == _record.id).order_by(_c.at.desc()).limit(1)
        of_sources = select(_record.id).where(_record.kind == "source", _record.id.in_(NAMES))
        self.latest_stored = of_sources.add_columns(newest.scalar_subquery())
        self.latest = of_sources.add_columns(newest.where(is_used).scalar_subquery())


def _counts_without(origins: tuple[str, ...]) -> ColumnElement[bool]:
    """What a hidden reading replaced counts again."""
    other = tables.reading.alias().c
    outranks = (other.state == "counts") | ((other.state == "replaced") & (other.revision > _c.revision))
    rival = exists().where(other.source == _c.source, other.at == _c.at, other.recorded_by.not_in(origins), outranks)
    return _c.recorded_by.not_in(origins) & ((_c.state == "counts") | ((_c.state == "replaced") & ~rival))


_queries = lru_cache(maxsize=8)(_Queries)
_EVEN_HIDDEN = _queries(())


def _of(db: Connection, source: str | None = None) -> _Queries:
    return _queries(tuple(hidden.origins(db, source)))


_TIMES = select(_c.at).where(_OF_SOURCE, _c.at.between(bindparam("first"), bindparam("last"))).order_by(_c.at)
_NTH = _TIMES.offset(bindparam("passed")).limit(1)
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


def counts_at(db: Connection, source: str) -> ColumnElement[bool]:
    """Whether a row is the one that counts for its instant."""
    return _of(db, source).counts


def at_instants(
    db: Connection, source: str, instants: Collection[datetime], even_hidden: bool = False
) -> Iterator[Stored]:
    queries = _EVEN_HIDDEN if even_hidden else _of(db, source)
    return (Stored(*row) for row in rows_for(db, queries.at, sorted(instants), of_source=source))


def between(db: Connection, source: str, first: datetime, last: datetime) -> Iterator[Stored]:
    found = db.execute(_of(db, source).between, {"of_source": source, "first": first, "last": last})
    return (Stored(*row) for row in found)


def since(db: Connection, source: str, start: datetime, end: datetime = FAR_AHEAD) -> list[Point]:
    found = db.execute(_of(db, source).since, {"of_source": source, "since": start, "until": end})
    return _points(chain.from_iterable(found.partitions(2000)))


def some_since(db: Connection, source: str, start: datetime, most: int) -> list[Point]:
    wanted = {"of_source": source, "since": start, "until": FAR_AHEAD, "most": most}
    return _points(db.execute(_of(db, source).some, wanted).all())


def some_wet(db: Connection, source: str, start: datetime, end: datetime, most: int) -> list[Point]:
    wanted = {"of_source": source, "since": start, "until": end, "most": most}
    return _points(db.execute(_of(db, source).some_wet, wanted).all())


def all_used(db: Connection, source: str) -> Iterator[Point]:
    """A few at a time, however many there are."""
    for rows in batches(streamed(db, _of(db, source).since, of_source=source, since=LONG_AGO, until=FAR_AHEAD)):
        yield from _points(rows)


def first_from(db: Connection, source: str, start: datetime) -> Point | None:
    return next(iter(some_since(db, source, start, 1)), None)


def time_after(
    db: Connection, source: str, passed: int, first: datetime, last: datetime = FAR_AHEAD
) -> datetime | None:
    """That of the row which follows so many in this span, if it has more. Hidden and replaced rows are counted."""
    return db.execute(_NTH, {"of_source": source, "first": first, "last": last, "passed": passed}).scalar()


def last_settled(db: Connection, source: str, change: datetime) -> datetime:
    """The last sound reading that a change at this time cannot affect, or else `LONG_AGO`.

    A counter's reading is judged by the one after it, so the one just before the change is not settled.
    """
    before = last_before(db, source, change)
    return (before and db.execute(_of(db, source).sound, {"of_source": source, "before": before}).scalar()) or LONG_AGO


def count_up_to(db: Connection, sources: Iterable[str], most: int) -> int:
    some = select(tables.reading.c.source).where(tables.reading.c.source.in_(sources)).limit(most).subquery()
    return db.execute(select(func.count()).select_from(some)).scalar_one()


def last_stored(db: Connection, source: str, before: datetime = FAR_AHEAD) -> datetime | None:
    """Even if it was struck."""
    return db.execute(_of(db, source).stored_before, {"of_source": source, "before": before}).scalar()


def latest(db: Connection, sources: Iterable[str], even_struck: bool = False) -> dict[str, datetime]:
    """Of each that has any. With `even_struck`, hidden ones count too."""
    query = _EVEN_HIDDEN.latest_stored if even_struck else _of(db).latest
    return {source_id: at for source_id, at in rows_for(db, query, sources) if at}


def last_before(db: Connection, source: str, before: datetime = FAR_AHEAD) -> datetime | None:
    return db.execute(_of(db, source).before, {"of_source": source, "before": before}).scalar()


def waiting(db: Connection) -> list[Stored]:
    """Corrections from devices that staff have yet to accept or decline."""
    return sorted(Stored(*row) for row in db.execute(_WAITING))


def counts(db: Connection) -> dict[str, int]:
    query = select(_c.source, func.count()).where(_of(db).counts).group_by(_c.source)
    return {row[0]: row[1] for row in db.execute(query)}


def append(db: Connection, rows: Iterable[Added], now: datetime, by: str) -> None:
    recorded = as_count(now)
    plain = ((source, as_count(at), n, value, state, recorded, by, said) for source, at, n, value, state, said in rows)
    insert_plain(db, tables.reading, plain)


def end_of_some(db: Connection, source: str, first: datetime, by: str) -> datetime:
    """The time up to which one upload's readings are few enough to remove in a slice."""
    last = time_after(db, source, _DELETED_AT_ONCE, first) or FAR_AHEAD
    span = {"of_source": source, "first": first, "last": last, "passed": _RESTORED_AT_ONCE}
    return db.execute(_NTH.where(_c.recorded_by != by), span).scalar() or last


def remove(db: Connection, source: str, first: datetime, last: datetime, by: str) -> None:
    """Deletes what one upload recorded, and lets what it had replaced count."""
    span = (_c.source == source, _c.at.between(first, last))
    own = tables.reading.alias().c
    is_shared = exists().where(own.source == _c.source, own.at == _c.at, own.recorded_by == by)
    left: dict[datetime, list[Stored]] = defaultdict(list)
    others = select(tables.reading).where(*span, _c.recorded_by != by, is_shared).order_by(_c.at, _c.revision)
    for row in db.execute(others):
        left[row.at].append(Stored(*row))
    db.execute(delete(tables.reading).where(*span, _c.recorded_by == by))
    for rows in left.values():
        replaced = [place for place, row in enumerate(rows) if row.state == "replaced"]
        if replaced and all(row.state != "counts" for row in rows):
            rows[replaced[-1]] = rows[replaced[-1]]._replace(state="counts")
    # The next revision is numbered by how many there are, so none may be missing.
    run_for(db, delete(tables.reading).where(_c.source == source, _c.at.in_(NAMES)), left)
    renumbered = (row._replace(revision=place) for rows in left.values() for place, row in enumerate(rows))
    insert(db, tables.reading, (row._asdict() for row in renumbered))


def replace_waiting(db: Connection, source: str, by: str) -> None:
    """The corrections that waited for staff at instants for which this origin has since given a value."""
    held = {row.at: row for row in waiting(db) if row.source == source}
    given = (row for row in at_instants(db, source, held) if row.recorded_by == by)
    set_state(db, {held[row.at] for row in given if row.revision > held[row.at].revision}, "replaced")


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
    span = (_c.source == source, counts_at(db, source), _c.at.between(first, last))
    differs = _c.verdict.is_distinct_from(verdict) if verdict else _c.verdict.in_(("accepted", "struck"))
    return db.execute(update(tables.reading).where(*span, differs).values(verdict=verdict)).rowcount


def newest_first(db: Connection, source: str, before: datetime, most: int) -> list[Stored]:
    query = _of(db, source).rows.where(_c.at < before).order_by(_c.at.desc(), _c.revision.desc())
    return [Stored(*row) for row in db.execute(query.limit(most), {"of_source": source})]


def _points(rows: Iterable[AnyRow]) -> list[Point]:
    # Point's own constructor, which is Python, would take twice as long.
    return [tuple.__new__(Point, (as_instant(count), value, verdict)) for count, value, verdict in rows]
