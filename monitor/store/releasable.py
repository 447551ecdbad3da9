"""What each guarantee could release, and when it would lapse, at the last look."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from monitor.store import tables
from monitor.store.database import NAMES, rows_for, upsert

_NAMED = select(tables.releasable).where(tables.releasable.c.guarantee.in_(NAMES))


class Releasable(NamedTuple):
    guarantee: str
    construction: int = 0
    maintenance: int = 0
    rose_at: datetime | None = None
    lapses: date | None = None
    """If it holds money, and will not renew."""


def named(db: Connection, names: Iterable[str]) -> dict[str, Releasable]:
    return {row.guarantee: Releasable(*row) for row in rows_for(db, _NAMED, names)}


def save(db: Connection, changed: Sequence[Releasable]) -> None:
    upsert(db, tables.releasable, [row._asdict() for row in changed])
