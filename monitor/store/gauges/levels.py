"""The limits that agreements put on sensors, and the spells past each."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Table, and_, bindparam, delete, select

from monitor.model.calendar import INSTANT
from monitor.model.gauges.levels import Excursion, Limit, SensorWatch
from monitor.model.gauges.rain import Gauges, Point
from monitor.model.settings import Rules
from monitor.model.times import FAR_AHEAD
from monitor.schedules.storms import without_dew
from monitor.store import locks, tables
from monitor.store.database import NAMES, insert, rows_for
from monitor.store.gauges import rain, readings, unusable

_watch = tables.sensor_watch.c
_spell = tables.excursion.c


def _for_limit(table: Table) -> ColumnElement[bool]:
    return and_(*(table.c[name] == bindparam(name) for name in Limit._fields))


_LIMITS = select(*(_watch[name] for name in Limit._fields)).where(_watch.sensor.in_(NAMES)).distinct()
_WATCHED = select(*(_watch[name] for name in ("under", *Limit._fields, *Gauges._fields))).where(_watch.under.in_(NAMES))
_WATCHERS = select(_watch.under).where(_for_limit(tables.sensor_watch))
_AFTER_RAIN = select(_watch.under).where(_watch.gauge.in_(NAMES) | _watch.backup.in_(NAMES))
_SPELLS = select(_spell.start, _spell.end, _spell.key).where(_for_limit(tables.excursion)).order_by(_spell.start)
_FORGET = delete(tables.excursion).where(
    _for_limit(tables.excursion), _spell.end >= bindparam("since"), _spell.start <= bindparam("until")
)


class StoredLevels:
    def __init__(self, db: Connection, rules: Rules | None = None) -> None:
        """With no `rules`, it takes dew for rain."""
        self._db = db
        self._rules = rules
        self._excursions: dict[Limit, list[Excursion]] = {}
        self._wet: dict[Gauges, list[datetime]] = {}

    def excursions(self, limit: Limit) -> Sequence[Excursion]:
        if limit not in self._excursions:
            self._excursions[limit] = excursions(self._db, limit)
        return self._excursions[limit]

    def first_from(self, sensor: str, at: datetime) -> Point | None:
        point = readings.first_from(self._db, sensor, at)
        while point and unusable.times(self._db, sensor, point.at, point.at):
            point = readings.first_from(self._db, sensor, point.at + INSTANT)
        return point

    def wet_times(self, gauges: Gauges) -> Sequence[datetime]:
        if gauges not in self._wet:
            wet = rain.at_site(self._db, gauges)
            if self._rules:
                wet = list(without_dew(wet, self._rules.pack.rain.more_than_dew.nanometres, self._rules.dry_gap))
            self._wet[gauges] = [row.at for row in wet]
        return self._wet[gauges]


def limits_on(db: Connection, sensors: Iterable[str]) -> set[Limit]:
    return {Limit(*row) for row in rows_for(db, _LIMITS, sensors)}


def watched_by(db: Connection, instrument_ids: Iterable[str]) -> set[str]:
    return {one for row in rows_for(db, _WATCHED, instrument_ids) for one in (row.sensor, row.gauge, row.backup) if one}


def watchers(db: Connection, limit: Limit) -> list[str]:
    return list(db.execute(_WATCHERS, limit._asdict()).scalars())


def waiting_on_rain(db: Connection, gauges: Iterable[str]) -> list[str]:
    return [row.under for row in rows_for(db, _AFTER_RAIN, gauges)]


def watch(db: Connection, rules: Mapping[str, set[SensorWatch]]) -> set[Limit]:
    """Note which limits each agreement follows. Returns those that nobody followed before."""
    wanted = {(under, *limit, *(gauges or Gauges(""))): limit for under in rules for limit, gauges in rules[under]}
    for row in rows_for(db, _WATCHED, {row[0] for row in wanted}):
        wanted.pop(tuple(row), None)
    if wanted:
        locks.job(db, locks.RAIN)
    unknown = set(wanted.values()) - limits_on(db, {limit.sensor for limit in wanted.values()})
    columns = _WATCHED.selected_columns.keys()
    insert(db, tables.sensor_watch, (dict(zip(columns, row, strict=True)) for row in wanted))
    return unknown


def excursions(db: Connection, limit: Limit) -> list[Excursion]:
    return [Excursion(*row) for row in db.execute(_SPELLS, limit._asdict())]


def replace_since(
    db: Connection, limit: Limit, since: datetime, found: Iterable[Excursion], until: datetime = FAR_AHEAD
) -> None:
    db.execute(_FORGET, limit._asdict() | {"since": since, "until": until})
    insert(db, tables.excursion, (limit._asdict() | excursion._asdict() for excursion in found))
