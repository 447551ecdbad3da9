"""The report's parts about gauges and sensors."""

from datetime import datetime

from monitor.model.depth import in_unit
from monitor.model.rain import Storm
from monitor.model.records import Source
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.reports import shape
from monitor.schedules.storms import storms_of
from monitor.store import rain, readings, records
from monitor.store.session import Session

Storms = dict[Source, list[Storm]]


def storms(session: Session, since: datetime = LONG_AGO) -> Storms:
    """For each source, the whole of every storm that lasted until `since` or later."""
    db, gap = session.db, session.rules.dry_gap
    return {
        source: list(storms_of(rain.believed_since(db, name, rain.end_of_dry_spell(db, name, since, gap)), gap))
        for name, source in records.every(db, Source).items()
    }


def storm_rows(session: Session, found: Storms) -> list[shape.StormRow]:
    iso = session.rules.calendar.iso
    return [
        {"source": source.id, "start": iso(start), "end": iso(end), "depth": in_unit(depth, source.unit)}
        for source, of_source in found.items()
        for start, end, depth in of_source
    ]


def source_rows(session: Session, found: Storms) -> list[shape.SourceRow]:
    counts = readings.counts(session.db)
    rows: list[shape.SourceRow] = []
    for source, of_source in found.items():
        last = last_reading(session, source)
        total = in_unit(sum(storm.depth for storm in of_source), source.unit)
        rows.append(
            {
                "id": source.id,
                "readings": counts.get(source.id, 0),
                "total": total if source.measures == "rain" else None,
                "unit": source.unit,
                "health": health(session, source),
                "last": session.rules.calendar.iso(last) if last else None,
            }
        )
    return rows


def last_reading(session: Session, source: Source) -> datetime | None:
    return readings.last_before(session.db, source.id, FAR_AHEAD)


def health(session: Session, source: Source) -> str:
    recent = rain.since(session.db, source.id, session.now - session.rules.pack.rain.suspect_for.length)
    return "ok" if all(wet.believed for wet in recent) else "suspect"


def correction_rows(session: Session) -> list[shape.CorrectionRow]:
    db, waiting = session.db, readings.waiting(session.db)
    sources = records.named(db, Source, (row.source for row in waiting))
    return [
        {
            "source": row.source,
            "at": session.rules.calendar.iso(row.at),
            "counts": in_unit(counted.value, sources[row.source].unit),
            "proposed": in_unit(row.value, sources[row.source].unit),
        }
        for row in waiting
        for counted in readings.at_instants(db, row.source, [row.at])
        if counted.state == "counts"
    ]


def set_aside_rows(session: Session) -> list[shape.SetAsideRow]:
    iso = session.rules.calendar.iso
    return [
        {"topic": row.topic, "payload": row.payload, "reason": row.reason, "received": iso(row.received_at)}
        for row in readings.set_aside(session.db)
    ]
