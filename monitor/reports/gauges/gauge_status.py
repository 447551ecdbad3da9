"""The report's parts about gauges and sensors."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from monitor.model.calendar import DAY
from monitor.model.depth import in_unit
from monitor.model.fields import counted
from monitor.model.gauges.messages import NOBODY, REFUSALS, LoggedMessage
from monitor.model.gauges.rain import Gauges, Storm
from monitor.model.gauges.sources import Source
from monitor.model.gauges.stuck import Missed
from monitor.model.records.places import Site
from monitor.model.times import LONG_AGO
from monitor.reports import status_schema
from monitor.reports.gauges.cover import covers
from monitor.reports.gauges.doubts import restart_hour, seeming_stuck
from monitor.reports.gauges.reliance import duties_relying_on
from monitor.reports.gauges.wrong_fields import wrong_fields
from monitor.schedules.storms import storms_of
from monitor.store.gauges import device_log, rain, readings
from monitor.store.records import records
from monitor.store.session import Session

Storms = dict[Source, list[Storm]]


class Health(NamedTuple):
    state: str
    last: datetime | None
    """The time of its latest reading."""


class Checked(NamedTuple):
    """Each is by source."""

    healths: dict[str, Health]
    stuck: dict[str, list[Missed]]
    misread: dict[str, LoggedMessage]


def storms(session: Session) -> Storms:
    return {source: storms_since(session, source) for source in records.every(session.db, Source).values()}


def storms_since(session: Session, source: Source, since: datetime = LONG_AGO) -> list[Storm]:
    """The whole of every storm that lasted until `since` or later."""
    db = session.db
    gap = session.rules.dry_gap
    start = rain.end_of_dry_spell(db, Gauges(source.id), since, gap)
    return list(storms_of(rain.believed_since(db, source.id, start), gap))


def storm_rows(session: Session, found: Storms) -> list[status_schema.StormRow]:
    iso = session.rules.calendar.iso
    return [
        {"source": source.id, "start": iso(start), "end": iso(end), "depth": in_unit(depth, source.depth_unit)}
        for source, of_source in found.items()
        for start, end, depth in of_source
    ]


def source_rows(session: Session, found: Storms) -> list[status_schema.SourceRow]:
    counts = readings.counts(session.db)
    health = healths(session, found)
    rows: list[status_schema.SourceRow] = []
    for source, of_source in found.items():
        state, last = health[source.id]
        total = in_unit(sum(storm.depth for storm in of_source), source.depth_unit)
        rows.append(
            {
                "id": source.id,
                "readings": counts.get(source.id, 0),
                "total": total if source.measures == "rain" else None,
                "unit": source.depth_unit,
                "health": state,
                "last": session.rules.calendar.iso(last) if last else None,
            }
        )
    return rows


def healths(session: Session, sources: Collection[Source]) -> dict[str, Health]:
    return check(session, sources).healths


def check(session: Session, sources: Collection[Source]) -> Checked:
    db, rules, now = session
    stuck = seeming_stuck(session, [source.id for source in sources])
    misread = wrong_fields(session, sources)
    latest = readings.latest(db, (source.id for source in sources))
    suspect = rain.spiked_since(db, now - rules.pack.rain.suspect_for.length) | stuck.keys() | misread.keys()
    found = {}
    for source in sources:
        last = latest.get(source.id)
        silent_at = source.silent_at(last)
        state = "silent" if silent_at and silent_at <= now else "suspect" if source.id in suspect else "ok"
        found[source.id] = Health("retired" if source.retired else state, last)
    return Checked(found, stuck, misread)


def troubles(
    session: Session, sources: Collection[Source], checked: Checked | None = None
) -> Iterator[tuple[str, str]]:
    """For each source that needs someone's attention, its id and why."""
    db, rules, now = session
    words = rules.calendar.words
    refused = {message.source: message for message in reversed(device_log.refused(db, now - DAY))}
    found, stuck, misread = checked or check(session, sources)
    for source in sources:
        title = source.name or source.id
        state, last = found[source.id]
        if source.id in stuck and not source.retired:
            day = words(rules.calendar.day(stuck[source.id][-1].storm.start))
            yield (
                source.id,
                f"{title} may be stuck: it missed the storm of {day}. Say whether the backup's rain counts.",
            )
        hour = None if source.retired else restart_hour(session, source)
        if hour is not None:
            yield (
                source.id,
                f"{title} keeps restarting its total at about {hour:%H:%M}. Set that hour, or rain is lost.",
            )
        if source.retired:
            if any(duties_relying_on(session, source)):
                yield source.id, f"{title} is retired, but duties still rely on it."
        elif source.id in misread:
            yield source.id, f"{title} seems to be reading the wrong field: {misread[source.id].detail}."
        elif last and state == "silent":
            yield source.id, f"{title} is silent: nothing has come since {words(last)}."
        elif state == "suspect" and source.id not in stuck:
            yield source.id, f"{title} sent a reading that was not believed."
        elif source.id in refused and refused[source.id].at > (last or LONG_AGO):
            message = refused[source.id]
            detail = f" ({message.detail})" if message.fate == "sensor fault" else ""
            yield source.id, f"The last message for {title} gave no reading: {message.fate}{detail}."
        elif not last and source.measures == "rain" and sites_on(session, source.id):
            yield source.id, f"{title} has sent nothing yet, so {_unheard(session, source)}."
    if NOBODY in refused:
        yield NOBODY, "A device that belongs to no gauge sent a message in the last day."


def _unheard(session: Session, source: Source) -> str:
    if rain.gaps_after(session.db, source.id, session.now):
        bare = [site for site, cover in covers(session, source.id) if cover in ("none", "silent")]
        return f"no storm is being seen at {counted(len(bare), 'site')}" if bare else "its sites rely on their backups"
    return "no storm is being seen at its sites"


def sites_on(session: Session, gauge: str) -> list[Site]:
    """Those that name it as their gauge; and if it is the town's default, those that name none."""
    if gauge == session.rules.settings.default_gauge:
        return [site for site in records.every(session.db, Site).values() if site.gauge in (gauge, None)]
    return [site for site in records.mentioning(session.db, Site, gauge) if site.gauge == gauge]


def correction_rows(session: Session) -> list[status_schema.CorrectionRow]:
    db = session.db
    waiting = readings.waiting(session.db)
    sources = records.named(db, Source, (row.source for row in waiting))
    return [
        {
            "source": row.source,
            "at": session.rules.calendar.iso(row.at),
            "counts": in_unit(standing.value, sources[row.source].depth_unit),
            "proposed": in_unit(row.value, sources[row.source].depth_unit),
        }
        for row in waiting
        for standing in readings.at_instants(db, row.source, [row.at])
        if standing.state == "counts"
    ]


def refusal_rows(session: Session) -> list[status_schema.RefusalRow]:
    counts = device_log.counts(session.db, [NOBODY, *records.every(session.db, Source)])
    return [
        {"source": source or None, "cause": fate, "count": count}
        for (source, fate), count in sorted(counts.items())
        if fate in REFUSALS
    ]


def refusal_counts(session: Session) -> Counter[str]:
    return sum((Counter({row["source"] or NOBODY: row["count"]}) for row in refusal_rows(session)), Counter())


def set_aside_rows(session: Session) -> list[status_schema.SetAsideRow]:
    iso = session.rules.calendar.iso
    return [
        {"source": m.source or None, "topic": m.way, "payload": m.text, "reason": m.detail, "received": iso(m.at)}
        for m in device_log.refused(session.db, LONG_AGO)
    ]
