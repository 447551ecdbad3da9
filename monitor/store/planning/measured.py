"""Finds where anything was ever measured, so that the visits of the other sites need not be read."""

from sqlalchemy import Connection, select, text

from monitor.store import tables
from monitor.store.database import NAMES, rows_for
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.tables.records import HAS_MEASUREMENTS

_record = tables.record.c
_event = tables.event.c
_MEASURED = select(_event.under).where(text(HAS_MEASUREMENTS))
_SITES = select(_record.parent).where(_record.kind.in_([kind.noun for kind in INSTRUMENTS]), _record.id.in_(NAMES))


def sites(db: Connection) -> set[str]:
    """In two queries, since PostgreSQL takes nearly every event to match, and would then read every record."""
    return {row.parent for row in rows_for(db, _SITES, set(db.execute(_MEASURED).scalars()))}
