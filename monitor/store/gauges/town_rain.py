"""Rain anywhere in the town, at a gauge or by radar, and what it triggered."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection, Select, bindparam, select, text

from monitor.model.gauges.rain import Gap, Rain
from monitor.model.gauges.sources import Source
from monitor.model.records.places import Site
from monitor.store import tables
from monitor.store.database import NAMES, rows_for, streamed

_rain = tables.rain.c
_radar = tables.radar_value.c
_owed = tables.obligation.c
_gap = tables.gap.c
_record = tables.record.c
_version = tables.record_version.c
_SITE_VERSIONS = (
    select(_version.id, _version.body, _version.applies_from, _version.recorded_at)
    .where(_version.kind == Site.noun, _version.id.in_(select(_record.id).where(_record.kind == Site.noun)))
    .order_by(_version.id, _version.number)
)
_AT_GAUGES = select(_rain.at).where(_rain.fault.is_(None))
_BY_RADAR = select(_radar.at).where(_radar.depth > 0, ~_radar.is_doubted)
_TRIGGERED = select(_owed.id, _owed.site, _owed.outcome).where(
    text("kind = 'rain'"), _owed.snow.is_(None), _owed.arises.between(bindparam("first"), bindparam("last"))
)


class Triggered(NamedTuple):
    """An obligation."""

    id: str
    site: str
    outcome: str | None


class SiteVersion(NamedTuple):
    """What a storm's page needs of one."""

    id: str
    name: str | None
    point: tuple[float, float] | None
    gauge: str | None
    backup_gauge: str | None
    applies_from: date | None
    recorded_at: datetime


def site_versions(db: Connection) -> Iterator[list[SiteVersion]]:
    """Each site's, oldest first. To parse them as records would take five times as long."""
    found = defaultdict(list)
    for site, body, applies_from, recorded_at in streamed(db, _SITE_VERSIONS):
        field = json.loads(body).get
        point = None if field("latitude") is None else (float(field("latitude")), float(field("longitude")))
        gauges = field("gauge"), field("backup_gauge")
        found[site].append(SiteVersion(site, field("name"), point, *gauges, applies_from, recorded_at))
    return (found[site] for site in sorted(found))


def wet_times(db: Connection, gauges: Iterable[str], first: datetime, last: datetime) -> set[datetime]:
    found = set(db.execute(_BY_RADAR.where(_radar.at.between(first, last)).distinct()).scalars())
    query = _AT_GAUGES.where(_rain.source.in_(NAMES), _rain.at.between(first, last)).distinct()
    return found.union(row.at for row in rows_for(db, query, gauges))


def rain_at(db: Connection, gauges: Iterable[str], first: datetime, last: datetime) -> dict[str, list[Rain]]:
    """What counts, in no order."""
    query = _AT_GAUGES.add_columns(_rain.depth, _rain.source).where(_rain.source.in_(NAMES))
    found = defaultdict(list)
    for at, depth, gauge in rows_for(db, query.where(_rain.at.between(first, last)), gauges):
        found[gauge].append(Rain(at, depth))
    return found


def gaps_at(db: Connection, gauges: Iterable[str], first: datetime, last: datetime) -> dict[str, list[Gap]]:
    query = select(_gap.source, _gap.start, _gap.end).where(
        _gap.source.in_(NAMES), _gap.end >= first, _gap.start < last
    )
    found = defaultdict(list)
    for gauge, start, end in rows_for(db, query, gauges):
        found[gauge].append(Gap(start, end))
    return found


def last_before(db: Connection, gauges: Iterable[str], before: datetime) -> datetime | None:
    by_radar = db.execute(_BY_RADAR.where(_radar.at < before).order_by(_radar.at.desc()).limit(1)).scalar()
    at_gauges = _first_at_each(db, gauges, _AT_GAUGES.where(_rain.at < before).order_by(_rain.at.desc()))
    return max(filter(None, [by_radar, *at_gauges]), default=None)


def first_after(db: Connection, gauges: Iterable[str], after: datetime) -> datetime | None:
    by_radar = db.execute(_BY_RADAR.where(_radar.at > after).order_by(_radar.at).limit(1)).scalar()
    at_gauges = _first_at_each(db, gauges, _AT_GAUGES.where(_rain.at > after).order_by(_rain.at))
    return min(filter(None, [by_radar, *at_gauges]), default=None)


def _first_at_each(db: Connection, gauges: Iterable[str], times: Select[datetime]) -> list[datetime | None]:
    first = times.where(_rain.source == _record.id).limit(1).scalar_subquery()
    query = select(first).where(_record.kind == Source.noun, _record.id.in_(NAMES))
    return [at for (at,) in rows_for(db, query, gauges)]


def triggered(db: Connection, first: datetime, last: datetime) -> list[Triggered]:
    return [Triggered(*row) for row in db.execute(_TRIGGERED, {"first": first, "last": last}).all()]
