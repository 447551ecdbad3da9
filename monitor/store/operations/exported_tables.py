"""The rows that an export carries besides records and events, as plain values.

Every release must load what an earlier one exported. So a new column here must allow null, and `reader` must be
taught the old name of one that is renamed.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, tzinfo
from functools import partial
from typing import Any, get_args

from sqlalchemy import BigInteger, Boolean, Column, Connection, Date, Integer, Table, select
from sqlmodel.sql.sqltypes import UTCDateTime

from monitor.model.errors import quoted, unknown
from monitor.model.gauges.radar import PASSES
from monitor.model.gauges.rain import PerStorm, Verdict
from monitor.model.obligations.obligation import Kind, Outcome
from monitor.model.times import FAR_AHEAD, LONG_AGO, When
from monitor.store import tables
from monitor.store.database import batches, insert, streamed, upsert
from monitor.store.gauges import readings
from monitor.store.tables.columns import DayOrInstant, Microseconds

Row = dict[str, Any]
# Each comes after those that it refers to.
TABLES: dict[str, Table] = {
    "readings": tables.reading,
    "reading-ids": tables.reading_id,
    "strikes": tables.strike,
    "stand-ins": tables.stand_in,
    "device-messages": tables.device_log,
    "polls": tables.poll,
    "radar-cells": tables.radar_cell,
    "radar-hours": tables.radar_hour,
    "radar-rain": tables.radar_value,
    "default-gauges": tables.default_gauge,
    "files-of-readings": tables.upload,
    "values-of-files": tables.upload_value,
    "files-half-stored": tables.hidden_upload,
    "files-being-worked-out": tables.untold_source,
    "untold-obligations": tables.untold,
    "forecasts": tables.forecast,
    "forecast-cells": tables.forecast_cell,
    "forecast-followers": tables.forecast_watch,
    # These four follow from the facts, but also remember: ids given before late data came, and what was withdrawn.
    "rain-triggers": tables.trigger,
    "sensor-spells": tables.excursion,
    "obligations": tables.obligation,
    "releasable": tables.releasable,
    "messages": tables.message,
    "notices": tables.notice,
    "letters": tables.announcement,
    "submissions": tables.submission,
    "residents-reports": tables.resident_report,
    "files": tables.file,
    "attachments": tables.attachment,
    "queued-exhibits": tables.queued_exhibit,
    "printed-letters": tables.printed_letter,
    "filed-reports": tables.filing,
    "assignments": tables.assignment,
    "dismissed-reinspections": tables.dismissal,
    "merges": tables.merge,
    "imports": tables.import_run,
    "audit": tables.audit,
}
_OF_RADAR = ("radar-cells", "radar-hours", "radar-rain", "default-gauges")
ADDED_LATER = (
    "assignments",
    "dismissed-reinspections",
    "stand-ins",
    "residents-reports",
    *_OF_RADAR,
    "files-of-readings",
    "values-of-files",
    "files-half-stored",
    "files-being-worked-out",
    "untold-obligations",
    "merges",
    "imports",
    "queued-exhibits",
    "forecasts",
    "forecast-cells",
    "forecast-followers",
    "strikes",
)
"""An export of the first release has none of these."""
_HOLD_JSON = {("letter", "body"), ("submission", "body"), ("paper", "covers"), ("paper", "facts"), ("merge", "body")}
_HOLD_JSON.add(("forecast", "body"))
_HOLD_JSON.add(("resident_report", "body"))
_CHOICES = {
    ("radar_hour", "radar_pass"): PASSES,
    ("radar_value", "radar_pass"): PASSES,
    ("reading", "state"): get_args(readings.State),
    ("reading", "verdict"): get_args(Verdict),
    ("rain_trigger", "per_storm"): get_args(PerStorm),
    ("obligation", "kind"): get_args(Kind),
    ("obligation", "outcome"): get_args(Outcome),
}
_IF_ABSENT = {("rain-triggers", "per_storm"): "each"}
"""For a column that an earlier release lacked, and that cannot be null since it is part of a key."""


def rows(db: Connection, name: str, zone: tzinfo) -> Iterator[Row]:
    table = TABLES[name]
    columns = _columns(table)
    writers = []
    for column in columns:
        write = _writer(column, zone)
        if write:
            writers.append((column.name, write))
    order = [table.c.next_try] if table is tables.message else list(table.primary_key)
    names = [column.name for column in columns]
    query = select(*columns).order_by(*order)
    found = streamed(db, query)
    if table is tables.filing:  # Each holds a year of the town's rows.
        found = (
            db.execute(query.where(table.c.id == one)).one()
            for one in db.scalars(select(*order).order_by(*order)).all()
        )
    for values in found:
        row = dict(zip(names, values, strict=True))
        for key, write in writers:
            if row[key] is not None:
                row[key] = write(row[key])
        yield row


def reader(name: str) -> Callable[[Row], Row]:
    """Checks one plain row, and makes it fit to store."""
    columns = {column.name: (_reader(column), column.nullable) for column in _columns(TABLES[name])}

    def read(given: Row) -> Row:
        stray = given.keys() - columns.keys()
        if stray:
            raise ValueError(unknown("key", min(stray), columns))
        row = {}
        for key, (read_value, is_optional) in columns.items():
            try:
                value = given.get(key, _IF_ABSENT.get((name, key)))
                if value is None and not is_optional:
                    raise ValueError("is required")
                row[key] = None if value is None else read_value(value)
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
        return row

    return read


def store(db: Connection, name: str, checked: Iterable[Row]) -> None:
    table = TABLES[name]
    if table is tables.device_log:  # Even an empty home may have turned a device away.
        for batch in batches(checked):
            upsert(db, table, batch)
    else:
        insert(db, table, checked)


def _instant(given: object) -> datetime:
    when = _when(given)
    if not isinstance(when, datetime):
        raise ValueError(f"{quoted(given)} should be a time with an offset")
    return when


def _columns(table: Table) -> list[Column[Any]]:
    """The order of the rows stands for `seq`."""
    return [column for column in table.c if column.name != "seq"]


def _writer(column: Column[Any], zone: tzinfo) -> Callable[[Any], object] | None:
    if isinstance(column.type, Microseconds | UTCDateTime | DayOrInstant | Date):
        return lambda when: (when.astimezone(zone) if isinstance(when, datetime) else when).isoformat()
    return json.loads if (column.table.name, column.name) in _HOLD_JSON else None


def _reader(column: Column[Any]) -> Callable[[Any], object]:
    kind = column.type
    place = (column.table.name, column.name)
    if isinstance(kind, Microseconds | UTCDateTime):
        return _instant
    if isinstance(kind, DayOrInstant):
        return _when
    if isinstance(kind, Date):
        return lambda given: date.fromisoformat(_text(given))
    if isinstance(kind, Boolean):
        return lambda given: bool(_one_of((True, False), given))
    if isinstance(kind, Integer):
        return partial(_whole, 2**63 if isinstance(kind, BigInteger) else 2**31)
    if place == ("file", "digest"):
        return _digest
    return json.dumps if place in _HOLD_JSON else partial(_one_of, _CHOICES[place]) if place in _CHOICES else _text


def _text(given: object) -> str:
    if not isinstance(given, str) or b"\0" in given.encode():
        raise ValueError("should be text")
    return given


def _digest(given: object) -> str:
    """It becomes part of a path."""
    text = _text(given)
    if not re.fullmatch(r"[0-9a-f]{64}", text):
        raise ValueError("should be a SHA-256 checksum")
    return text


def _when(given: object) -> When:
    text = _text(given)
    if "T" not in text:
        return date.fromisoformat(text)
    when = datetime.fromisoformat(text)
    if not when.tzinfo or not LONG_AGO <= when <= FAR_AHEAD:
        raise ValueError(f"{quoted(given)} should be a time of this age, with an offset")
    return when.astimezone(UTC)


def _whole(bound: int, given: object) -> int:
    if not isinstance(given, int) or abs(given) >= bound:
        raise ValueError(f"should be a whole number below {bound:,}")
    return int(given)


def _one_of(choices: tuple[object, ...], given: object) -> object:
    if given not in choices:
        raise ValueError(unknown("value", given, map(str, choices)))
    return given
