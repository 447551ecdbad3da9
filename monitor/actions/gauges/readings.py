"""Readings that a person loads or types, and staff's word on those that are stored."""

from collections.abc import Sequence
from datetime import datetime

from monitor.actions.gauges.intake import Tally, queue_sources, store_readings
from monitor.actions.town import Town
from monitor.model.errors import BadInput, unknown
from monitor.model.gauges.messages import Fate
from monitor.model.gauges.rain import Reading, Verdict
from monitor.model.gauges.sources import Source
from monitor.store import locks
from monitor.store.access import audit
from monitor.store.gauges import readings, strikes
from monitor.store.obligations import reconcile_queue
from monitor.store.records import records
from monitor.store.session import Session


def find_source(session: Session, source_id: str) -> Source:
    source = records.one(session.db, Source, source_id)
    if source:
        return source
    raise BadInput(unknown("source", source_id, records.every(session.db, Source)))


def load_readings(
    town: Town, source: Source, new: Sequence[Reading], by: str, audited: bool = True, dry_run: bool = False
) -> Tally:
    """From a person, whose corrections count at once, or from a scenario that stands in for a gauge."""
    with town.change(not dry_run, locks.sources([source.id])) as session:
        if audited:
            audit.add(session, by, "loaded readings", "source", source.id, f"rows: {len(new)}")
        return Tally.of(store_readings(session, source, new, by, from_device=False))


def type_reading(town: Town, source: Source, at: datetime, value: int, by: str) -> Fate:
    with town.change(about=locks.sources([source.id])) as session:
        words = f"{source.in_words(value)} on {session.rules.calendar.words(at)}"
        audit.add(session, by, "typed a reading for", "source", source.id, words)
        return store_by_hand(session, source, at, value, f"{by}, by hand")


def store_by_hand(session: Session, source: Source, at: datetime, value: int, by: str) -> Fate:
    """It counts even if the same value was struck before."""
    reconcile_queue.hold(session.db, "source", [source.id])
    (fate,) = store_readings(session, source, [Reading(at, value)], by, from_device=False)
    if not readings.since(session.db, source.id, at, at):
        give_verdict(session, source.id, at, at, None)
    if source.kind == "increment" and strikes.lift(session.db, source.id, at, at):
        queue_sources(session, {source.id: at})
    return fate


def judge_readings(
    town: Town, source_id: str, first: datetime, last: datetime, verdict: Verdict | None, by: str
) -> int:
    """Accept or drop all in a span, or with None take that back. Returns how many it changed. Pages use `decide`."""
    with town.change(about=locks.sources([source_id])) as session:
        count = give_verdict(session, find_source(session, source_id).id, first, last, verdict)
        span = " to ".join(map(session.rules.calendar.words, dict.fromkeys([first, last])))
        if count:
            action = {"accepted": "accepted", "struck": "struck"}.get(verdict or "", "restored")
            audit.add(session, by, f"{action} readings of", "source", source_id, f"{count}, {span}")
        return count


def give_verdict(session: Session, source: str, first: datetime, last: datetime, verdict: Verdict | None) -> int:
    reconcile_queue.hold(session.db, "source", [source])
    count = readings.set_verdict(session.db, source, first, last, verdict)
    if count:
        queue_sources(session, {source: first})
    return count


def review_corrections(town: Town, source_id: str, at: datetime | None, accept: bool, by: str) -> int:
    with town.change(about=locks.sources([source_id])) as session:
        source = find_source(session, source_id)
        chosen = [row for row in readings.waiting(session.db) if row.source == source_id and at in (None, row.at)]
        if not chosen:
            raise BadInput(f"no correction from {source_id} is waiting{' for that time' if at else ''}")
        readings.set_state(session.db, chosen, "accepted" if accept else "declined")
        if accept:
            store_readings(session, source, [Reading(row.at, row.value) for row in chosen], by, from_device=False)
        reconcile_queue.mark(session.db, "source", [source_id])
        audit.add(session, by, "accepted" if accept else "declined", "source", source_id, f"{len(chosen)} corrections")
        return len(chosen)
