"""The uploads whose readings are in the table but count for nothing: one on its way in, or on its way out.

So a file is stored or deleted in slices, and yet comes or goes at one commit. Only a change that has the whole town
may hide or show one, so the list holds for the length of any other transaction.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, update

from monitor.model.calendar import DAY
from monitor.model.gauges.uploads import Upload
from monitor.model.times import LONG_AGO
from monitor.store import tables
from monitor.store.database import insert

_c = tables.hidden_upload.c
_EVERY = select(tables.hidden_upload).order_by(_c.number)
_ORIGINS = select(_c.origin, _c.source)
_KEEP = update(tables.hidden_upload).where(_c.origin == bindparam("its"), _c.kept_until > LONG_AGO)
_KNOWN = "hidden uploads"


class Hidden(NamedTuple):
    number: int
    source: str
    origin: str
    first: datetime
    last: datetime
    kept_until: datetime
    """Whoever loads it keeps putting this off. After it, reconcile deletes the readings."""


def origins(db: Connection, source: str | None = None) -> list[str]:
    return [origin for origin, its in _known(db).items() if source in (None, its)]


@contextmanager
def as_if_undone(db: Connection, uploads: Iterable[Upload]) -> Iterator[None]:
    """Meanwhile these are hidden too, from this transaction alone."""
    known = _known(db)
    more = {upload.origin: upload.source for upload in uploads if upload.origin not in known}
    known |= more
    try:
        yield
    finally:
        for origin in more:
            del known[origin]


def hide(db: Connection, upload: Upload, kept_until: datetime = LONG_AGO) -> None:
    # A gauge that is read once a day may store a row at another hour of its date.
    row = Hidden(upload.number, upload.source, upload.origin, upload.first - DAY, upload.last + DAY, kept_until)
    insert(db, tables.hidden_upload, [row._asdict()])
    _known(db)[upload.origin] = upload.source


def show(db: Connection, upload: Upload) -> None:
    forget(db, upload.number)
    _known(db).pop(upload.origin, None)


def forget(db: Connection, number: int) -> None:
    """For one with no readings left."""
    db.execute(delete(tables.hidden_upload).where(_c.number == number))


def keep(db: Connection, upload: Upload, until: datetime) -> bool:
    """Returns False if it has been given up already."""
    return bool(db.execute(_KEEP, {"its": upload.origin, "kept_until": until}).rowcount)


def give_up(db: Connection, source: str) -> None:
    db.execute(update(tables.hidden_upload).where(_c.source == source).values(kept_until=LONG_AGO))


def note_deleted(db: Connection, number: int, before: datetime) -> None:
    db.execute(update(tables.hidden_upload).where(_c.number == number).values(first=before, kept_until=LONG_AGO))


def of_sources(db: Connection, sources: Iterable[str]) -> list[Hidden]:
    wanted = set(sources).intersection(_known(db).values())
    return [Hidden(*row) for row in db.execute(_EVERY) if row.source in wanted] if wanted else []


def _known(db: Connection) -> dict[str, str]:
    """The source of each origin. It is read once in a transaction, since every query for readings asks."""
    known: dict[str, str]
    transaction, known = db.info.get(_KNOWN, (None, {}))
    if not transaction or transaction is not db.get_transaction():
        known = {row.origin: row.source for row in db.execute(_ORIGINS)}
        db.info[_KNOWN] = db.get_transaction(), known
    return known
