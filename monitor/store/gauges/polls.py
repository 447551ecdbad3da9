"""How far each public station has been read, and when it is asked again."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection, select, update

from monitor.model.times import LONG_AGO
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, run_for, upsert

_HURRY = update(tables.poll).where(tables.poll.c.source.in_(NAMES)).values(next_at=LONG_AGO)


def every(db: Connection) -> dict[str, AnyRow]:
    return {row.source: row for row in db.execute(select(tables.poll))}


def plan(db: Connection, source: str, through: datetime, next_at: datetime) -> None:
    upsert(db, tables.poll, [{"source": source, "through": through, "next_at": next_at}])


def hurry(db: Connection, sources: Iterable[str]) -> None:
    run_for(db, _HURRY, sources)
