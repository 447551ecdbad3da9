"""Rain anywhere in the town, at a gauge or by radar, and what it triggered."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, text

from monitor.store import tables

_rain = tables.rain.c
_radar = tables.radar_value.c
_owed = tables.obligation.c
_AT_GAUGE = select(_rain.at).where(_rain.source == bindparam("source"), _rain.fault.is_(None))
_BY_RADAR = select(_radar.at).where(_radar.depth > 0, ~_radar.is_doubted)
_TRIGGERED = select(_owed.id, _owed.site, _owed.outcome).where(
    text("kind = 'rain'"), _owed.snow.is_(None), _owed.arises.between(bindparam("first"), bindparam("last"))
)


class Triggered(NamedTuple):
    """An obligation."""

    id: str
    site: str
    outcome: str | None


def wet_times(db: Connection, gauges: Iterable[str], first: datetime, last: datetime) -> set[datetime]:
    found = set(db.execute(_BY_RADAR.where(_radar.at.between(first, last)).distinct()).scalars())
    query = _AT_GAUGE.where(_rain.at.between(first, last))
    return found.union(*(db.execute(query, {"source": gauge}).scalars() for gauge in gauges))


def last_before(db: Connection, gauges: Iterable[str], before: datetime) -> datetime | None:
    by_radar = db.execute(_BY_RADAR.where(_radar.at < before).order_by(_radar.at.desc()).limit(1)).scalar()
    query = _AT_GAUGE.where(_rain.at < before).order_by(_rain.at.desc()).limit(1)
    return max(filter(None, [by_radar, *(db.execute(query, {"source": one}).scalar() for one in gauges)]), default=None)


def first_after(db: Connection, gauges: Iterable[str], after: datetime) -> datetime | None:
    by_radar = db.execute(_BY_RADAR.where(_radar.at > after).order_by(_radar.at).limit(1)).scalar()
    query = _AT_GAUGE.where(_rain.at > after).order_by(_rain.at).limit(1)
    return min(filter(None, [by_radar, *(db.execute(query, {"source": one}).scalar() for one in gauges)]), default=None)


def triggered(db: Connection, first: datetime, last: datetime) -> list[Triggered]:
    return [Triggered(*row) for row in db.execute(_TRIGGERED, {"first": first, "last": last}).all()]
