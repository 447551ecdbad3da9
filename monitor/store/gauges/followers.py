"""What depends on a source's readings."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, select, union

from monitor.model.obligations.obligation import Outcome
from monitor.model.times import When
from monitor.store import tables
from monitor.store.database import NAMES, rows_for, upsert

_rain = tables.watch.c
_level = tables.sensor_watch.c
_owed = tables.obligation.c
_loaded = tables.untold_source.c
_SOURCE = bindparam("source", type_=_rain.gauge.type)
_FOLLOWERS = union(
    select(_rain.under).where((_rain.gauge == _SOURCE) | (_rain.backup == _SOURCE)),
    select(_level.under).where((_level.sensor == _SOURCE) | (_level.gauge == _SOURCE) | (_level.backup == _SOURCE)),
)
_GISTS = select(_owed.id, _owed.due, _owed.outcome).where(_owed.under.in_(NAMES), _owed.kind.in_(("rain", "sensor")))
_UNTOLD = select(_loaded.source, _loaded.before)


def of_source(db: Connection, source: str) -> set[str]:
    """The agreements and permits."""
    return set(db.execute(_FOLLOWERS, {"source": source}).scalars())


def gists(db: Connection, instrument_ids: Iterable[str]) -> Iterable[tuple[str, tuple[When, Outcome | None]]]:
    """The due date and outcome of each obligation that readings make."""
    return ((row.id, (row.due, row.outcome)) for row in rows_for(db, _GISTS, instrument_ids))


def leave_untold(db: Connection, source: str, before: datetime) -> None:
    """Until `tell_again`, no owner is told of a new obligation from this source that fell due before then."""
    upsert(db, tables.untold_source, [{"source": source, "before": before}])


def tell_again(db: Connection, source: str) -> None:
    db.execute(delete(tables.untold_source).where(_loaded.source == source))


def left_untold(db: Connection) -> dict[str, datetime]:
    return {row.source: row.before for row in db.execute(_UNTOLD)}
