"""Readings as they arrived, and the messages that could not be read as any."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, text, update

from monitor.store import tables
from monitor.store.database import BATCH, NAMES, AnyRow, insert, rows_for

State = Literal["counts", "replaced", "waiting", "accepted", "declined"]
KEPT_ASIDE = 1000
_c, _ids, _aside = tables.reading.c, tables.reading_id.c, tables.set_aside.c

_OF_SOURCE = _c.source == bindparam("of_source")
_COUNTS = _c.state == "counts"
_AT = select(tables.reading).where(_OF_SOURCE, _c.at.in_(NAMES))
_BETWEEN = select(tables.reading).where(_OF_SOURCE, _c.at.between(bindparam("first"), bindparam("last")))
_SINCE = select(_c.at, _c.value).where(_OF_SOURCE, _COUNTS, _c.at >= bindparam("since")).order_by(_c.at)
_BEFORE = select(_c.at).where(_OF_SOURCE, _COUNTS, _c.at < bindparam("before")).order_by(_c.at.desc()).limit(1)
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


def at_instants(db: Connection, source: str, instants: Collection[datetime]) -> Iterator[Stored]:
    if len(instants) > BATCH:
        return (row for row in between(db, source, min(instants), max(instants)) if row.at in instants)
    return (Stored(*row) for row in rows_for(db, _AT, instants, of_source=source))


def between(db: Connection, source: str, first: datetime, last: datetime) -> Iterator[Stored]:
    return (Stored(*row) for row in db.execute(_BETWEEN, {"of_source": source, "first": first, "last": last}))


def since(db: Connection, source: str, start: datetime) -> Iterator[tuple[datetime, int]]:
    return ((at, value) for at, value in db.execute(_SINCE, {"of_source": source, "since": start}))


def last_before(db: Connection, source: str, before: datetime) -> datetime | None:
    return db.execute(_BEFORE, {"of_source": source, "before": before}).scalar()


def waiting(db: Connection) -> list[Stored]:
    """Corrections from devices that staff have yet to accept or decline."""
    return sorted(Stored(*row) for row in db.execute(_WAITING))


def counts(db: Connection) -> dict[str, int]:
    query = select(_c.source, func.count()).where(_COUNTS).group_by(_c.source)
    return {row[0]: row[1] for row in db.execute(query)}


def append(db: Connection, rows: Iterable[Stored]) -> None:
    insert(db, tables.reading, (row._asdict() for row in rows))


def set_state(db: Connection, rows: Collection[Stored], state: State) -> None:
    if rows:
        keys = [{"of_source": row.source, "when": row.at, "n": row.revision, "state": state} for row in rows]
        db.execute(_SET_STATE, keys)


def known_ids(db: Connection, source: str, names: Iterable[str]) -> dict[str, int]:
    return {row.id: row.value for row in rows_for(db, _IDS, names, of_source=source)}


def remember_ids(db: Connection, source: str, values: dict[str, int]) -> None:
    insert(db, tables.reading_id, ({"source": source, "id": name, "value": v} for name, v in values.items()))


def put_aside(db: Connection, topic: str, payload: bytes, reason: str, now: datetime) -> None:
    """Only the latest are kept, and only their start, so that a broken device cannot fill the disk."""
    row = {"topic": topic[:300], "payload": repr(payload[:2000])[2:-1], "reason": reason, "received_at": now}
    insert(db, tables.set_aside, [row])
    newest = select(func.max(_aside.seq)).scalar_subquery()
    db.execute(delete(tables.set_aside).where(_aside.seq <= newest - KEPT_ASIDE))


def set_aside(db: Connection) -> list[AnyRow]:
    return list(db.execute(select(tables.set_aside).order_by(_aside.seq.desc())))
