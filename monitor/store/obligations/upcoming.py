"""The next period of each schedule that has none open. It becomes an obligation on the day that it opens."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from monitor.model.obligations.obligation import Obligation
from monitor.store import tables
from monitor.store.database import NAMES, insert, rows_for, run_for

_c = tables.upcoming.c
_EVERY = select(tables.upcoming).order_by(_c.due, _c.id)
_UNDER = _EVERY.where(_c.under.in_(NAMES))
_FORGET = delete(tables.upcoming).where(_c.under.in_(NAMES))


class Upcoming(NamedTuple):
    id: str
    under: str
    duty: str
    task: str
    party: str
    site: str
    facility: str | None
    opens: date
    due: date


def every(db: Connection) -> list[Upcoming]:
    """Soonest first."""
    return [Upcoming(*row) for row in db.execute(_EVERY)]


def under(db: Connection, instrument_ids: Iterable[str]) -> list[Upcoming]:
    return sorted((Upcoming(*row) for row in rows_for(db, _UNDER, instrument_ids)), key=lambda one: one.due)


def at_sites(db: Connection, site_ids: Iterable[str]) -> list[Upcoming]:
    """Soonest first within each site."""
    return [Upcoming(*row) for row in rows_for(db, _EVERY.where(_c.site.in_(NAMES)), site_ids)]


def note(db: Connection, instrument_ids: Iterable[str], periods: Iterable[Obligation]) -> None:
    run_for(db, _FORGET, instrument_ids)
    insert(db, tables.upcoming, ({name: getattr(one, name) for name in Upcoming._fields} for one in periods))
