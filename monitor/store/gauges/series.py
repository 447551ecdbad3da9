"""Readings, and the values kept with an upload, read and written by the thousand as columns."""

from collections.abc import Collection, Sequence
from datetime import datetime

import numpy as np
from sqlalchemy import Connection, Select, bindparam, case, literal, select

from monitor.model.gauges.series import VERDICTS, Series
from monitor.model.gauges.uploads import Upload
from monitor.model.times import FAR_AHEAD, LONG_AGO, as_count
from monitor.store import tables
from monitor.store.gauges import readings
from monitor.store.tables.columns import counted

_AT_A_TIME = 50_000
_c = tables.reading.c
_value = tables.upload_value.c
_VERDICT = case({verdict: place for place, verdict in enumerate(VERDICTS) if verdict}, value=_c.verdict, else_=0)


def counting(db: Connection, source: str, first: datetime, last: datetime, by: Collection[str] = ()) -> Series:
    """Struck ones too. `by` picks those of some origins."""
    query = select(counted(_c.at), _c.value, _VERDICT).where(_c.source == source, readings.counts_at(db, source))
    return _paged(db, query.where(_c.recorded_by.in_(by)) if by else query, first, last)


def append(db: Connection, source: str, rows: Series, now: datetime, by: str) -> None:
    """At instants that have none yet, with no verdicts."""
    names = 'reading (source, revision, state, recorded_at, recorded_by, "at", value)'
    _insert(db, names, (source, 0, "counts", as_count(now), by), rows)


def kept(db: Connection, upload: Upload, first: datetime = LONG_AGO, last: datetime = FAR_AHEAD) -> Series:
    """Its running totals, or else those of its rows that were repeats."""
    query = select(counted(_value.at), _value.value, literal(0)).where(_value.upload == upload.number)
    return _paged(db, query, first, last)


def keep(db: Connection, upload: Upload, rows: Series) -> None:
    _insert(db, 'upload_value (upload, "at", value)', (upload.number,), rows)


def _paged(db: Connection, query: Select[int, int, int], first: datetime, last: datetime) -> Series:
    times = query.selected_columns[0]
    query = query.where(times.between(bindparam("start"), as_count(last))).order_by(times).limit(_AT_A_TIME)
    parts: list[Series] = []
    while not parts or len(parts[-1]) == _AT_A_TIME:
        start = int(parts[-1].times[-1]) + 1 if parts else as_count(first)
        rows = db.execute(query, {"start": start}).all()
        parts.append(Series.of_numbers((at, value, verdict) for at, value, verdict in rows))
    return Series.joined(parts)


def _insert(db: Connection, into: str, shared: tuple[object, ...], rows: Series) -> None:
    """What all the rows share is sent once. Sending it with each would double the time."""
    if not rows:
        return
    pairs: Sequence[object]
    if db.dialect.name == "sqlite":
        pairs = np.column_stack([rows.times, rows.values]).ravel().tolist()
        given = f"{'?, ' * len(shared)}* FROM (VALUES {', '.join(['(?, ?)'] * len(rows))})"
    else:
        pairs = [",".join(map(str, column.tolist())) for column in (rows.times, rows.values)]
        numbers = "string_to_array(%s, ',')::bigint[]"
        given = f"{'%s, ' * len(shared)}* FROM unnest({numbers}, {numbers})"
    db.exec_driver_sql(f"INSERT INTO {into} SELECT {given}", (*shared, *pairs))
