"""Rain and gaps, which are derived from the readings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from itertools import chain
from typing import NamedTuple

from sqlalchemy import Connection, and_, bindparam, delete, func, select, text

from monitor.model.gauges.radar import is_cell
from monitor.model.gauges.rain import DOUBTS, Gap, Gauges, Rain
from monitor.model.gauges.sources import Source
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.schedules.rainfall import with_backup
from monitor.store import tables
from monitor.store.database import NAMES, insert, insert_plain, rows_for
from monitor.store.gauges import radar
from monitor.store.records import records
from monitor.store.tables.columns import as_count, as_instant, counted

_HALF = 10**9
"""Depths are added in two halves, since their sum may not fit in 64 bits."""
_rain = tables.rain.c
_change = tables.rain_change.c
_gap = tables.gap.c

_FROM = and_(_rain.source == bindparam("source"), _rain.at >= bindparam("since"))
_UNTIL = _rain.at <= bindparam("until")
_SINCE = select(counted(_rain.at), _rain.depth, _rain.fault).where(_FROM, _UNTIL).order_by(_rain.at)
_TOTAL = select(func.sum(_rain.depth // _HALF), func.sum(_rain.depth % _HALF)).where(
    _FROM, _UNTIL, _rain.fault.is_(None)
)
_FIRST = select(func.min(_rain.at)).where(_FROM, _rain.fault.is_(None))
_FORGET = delete(tables.rain).where(_FROM, _UNTIL)
_FAULTS = select(tables.rain).where(text("fault IS NOT NULL"), _rain.source.in_(NAMES)).order_by(_rain.at)
_SPIKES = _FAULTS.where(_rain.fault.in_(DOUBTS))
_SPIKED = select(_rain.source).where(text("fault IS NOT NULL"), _rain.fault.in_(DOUBTS), _rain.at >= bindparam("since"))
_TAKE_CHANGES = delete(tables.rain_change).where(_change.source.in_(NAMES)).returning(*_change)
_ENDING_AFTER = and_(_gap.source == bindparam("source"), _gap.end > bindparam("after"))
_GAPS = select(_gap.start, _gap.end).where(_ENDING_AFTER).order_by(_gap.start)
_FORGET_GAPS = delete(tables.gap).where(_ENDING_AFTER, _gap.start < bindparam("before"))


class Change(NamedTuple):
    since: datetime
    began: datetime | None = None
    """From when earlier slices have worked out the source's rain, if they have left some and the triggers."""


def note_change(db: Connection, sources: Iterable[str], since: datetime) -> None:
    note_changes(db, dict.fromkeys(sources, since))


def note_changes(db: Connection, changes: Mapping[str, datetime]) -> None:
    insert(db, tables.rain_change, ({"source": source, "since": since} for source, since in changes.items()))


def note_left(db: Connection, source: str, change: Change) -> None:
    insert(db, tables.rain_change, [{"source": source, **change._asdict()}])


def take_changes(db: Connection, sources: Iterable[str]) -> dict[str, datetime]:
    return {source: change.since for source, change in take_work(db, sources).items()}


def take_work(db: Connection, sources: Iterable[str]) -> dict[str, Change]:
    earliest: dict[str, Change] = {}
    for row in rows_for(db, _TAKE_CHANGES, sources):
        since, began = earliest.get(row.source, Change(FAR_AHEAD))
        earliest[row.source] = Change(min(since, row.since), min(filter(None, [began, row.began]), default=None))
    return earliest


def since(db: Connection, source: str, start: datetime = LONG_AGO, end: datetime = FAR_AHEAD) -> list[Rain]:
    """Faults included, for a gauge. A radar cell has only the hours that count."""
    if is_cell(source):
        return radar.rain(db, [source], start, end)[source]
    found = db.execute(_SINCE, {"source": source, "since": start, "until": end}).partitions(2000)
    # Rain's own constructor, which is Python, would take twice as long.
    return [
        tuple.__new__(Rain, (as_instant(at), depth, fault, False)) for at, depth, fault in chain.from_iterable(found)
    ]


def total_since(db: Connection, source: str, start: datetime, end: datetime = FAR_AHEAD) -> int:
    high, low = db.execute(_TOTAL, {"source": source, "since": start, "until": end}).one()
    return int(high or 0) * _HALF + int(low or 0)


def believed_since(db: Connection, source: str, start: datetime = LONG_AGO) -> list[Rain]:
    return [wet for wet in since(db, source, start) if not wet.fault]


def at_site(db: Connection, gauges: Gauges, start: datetime = LONG_AGO) -> list[Rain]:
    own = believed_since(db, gauges.gauge, start)
    gaps = gaps_after(db, gauges.gauge, start - timedelta.resolution) if gauges.backup else []
    if not gaps:
        return own
    gauge = records.named(db, Source, [gauges.gauge])[gauges.gauge]
    # A counter that came back is set against all the rain of its gap. One that is still silent needs none of that.
    first = gaps[0].start if gaps[0].end < FAR_AHEAD else max(gaps[0].start, start)
    merged = with_backup(own, believed_since(db, gauges.backup, first), gaps, gauge.kind != "increment")
    return [wet for wet in merged if wet.at >= start]


def replace_since(
    db: Connection, source: str, start: datetime, rain: Iterable[Rain], end: datetime = FAR_AHEAD
) -> None:
    db.execute(_FORGET, {"source": source, "since": start, "until": end})
    insert_plain(db, tables.rain, ((source, as_count(wet.at), wet.depth, wet.fault) for wet in rain))


def end_of_dry_spell(db: Connection, gauges: Gauges, before: datetime, spell: timedelta) -> datetime:
    """The latest time, up to `before`, with no rain at either gauge in the `spell` that leads up to it."""
    while True:
        firsts = (_first_wet(db, source_id, before - spell) for source_id in gauges if source_id)
        first = min(filter(None, firsts), default=before)
        if first >= before:
            return before
        before = first


def _first_wet(db: Connection, source: str, start: datetime) -> datetime | None:
    if is_cell(source):
        return radar.first_wet(db, source, start)
    return db.execute(_FIRST, {"source": source, "since": start}).scalar()


def faults(db: Connection, source: str) -> list[Rain]:
    return [Rain(row.at, row.depth, row.fault) for row in rows_for(db, _FAULTS, [source])]


def spikes(db: Connection, sources: Iterable[str]) -> dict[str, list[Rain]]:
    found = defaultdict(list)
    for row in rows_for(db, _SPIKES, sources):
        found[row.source].append(Rain(row.at, row.depth, row.fault))
    return found


def spiked_since(db: Connection, start: datetime) -> set[str]:
    return set(db.execute(_SPIKED, {"since": start}).scalars())


def gaps_after(db: Connection, source: str, after: datetime) -> list[Gap]:
    return [Gap(*row) for row in db.execute(_GAPS, {"source": source, "after": after})]


def replace_gaps(
    db: Connection, source: str, after: datetime, gaps: Iterable[Gap], before: datetime = FAR_AHEAD
) -> None:
    db.execute(_FORGET_GAPS, {"source": source, "after": after, "before": before})
    insert(db, tables.gap, ({"source": source, **gap._asdict()} for gap in gaps))
