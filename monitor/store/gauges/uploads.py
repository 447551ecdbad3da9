"""The files of readings that were loaded."""

from datetime import datetime

from sqlalchemy import Connection, delete, func, select, update

from monitor.model.gauges.uploads import Upload
from monitor.model.times import FAR_AHEAD
from monitor.store import tables
from monitor.store.database import insert
from monitor.store.session import Session

_DELETED_AT_ONCE = 20_000
_c = tables.upload.c
_value = tables.upload_value.c
_ALL = select(*(_c[name] for name in Upload._fields))


def next_number(db: Connection) -> int:
    taken = (db.execute(select(func.max(table.c.number))).scalar() for table in (tables.upload, tables.hidden_upload))
    return max(number or 0 for number in taken) + 1


def add(db: Connection, upload: Upload) -> None:
    insert(db, tables.upload, [upload._asdict()])


def one(db: Connection, number: int) -> Upload | None:
    rows = db.execute(_ALL.where(_c.number == number)) if 0 < number < 2**31 else ()
    return next((Upload(*row) for row in rows), None)


def newest_first(db: Connection, source: str | None = None) -> list[Upload]:
    query = _ALL.where(_c.source == source) if source else _ALL
    return [Upload(*row) for row in db.execute(query.order_by(_c.number.desc()))]


def standing(db: Connection, source: str) -> list[Upload]:
    """The oldest comes first."""
    return [upload for upload in reversed(newest_first(db, source)) if not upload.undone_at]


def mark_undone(session: Session, number: int, by: str) -> None:
    session.db.execute(update(tables.upload).where(_c.number == number).values(undone_at=session.now, undone_by=by))


def end_of_some(db: Connection, number: int) -> datetime:
    """The time up to which its values are few enough to delete in a slice."""
    times = select(_value.at).where(_value.upload == number).order_by(_value.at)
    return db.execute(times.offset(_DELETED_AT_ONCE).limit(1)).scalar() or FAR_AHEAD


def forget_values(db: Connection, number: int, last: datetime) -> None:
    db.execute(delete(tables.upload_value).where(_value.upload == number, _value.at <= last))
