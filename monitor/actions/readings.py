"""Stores readings, from whichever way they came."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from monitor.actions.town import Town
from monitor.ingest.mqtt import Message
from monitor.ingest.readings import parse_payload
from monitor.model.calendar import INSTANT
from monitor.model.errors import BadInput, quoted, unknown
from monitor.model.rain import Reading
from monitor.model.records import Source
from monitor.store import audit, looks, rain, readings, records
from monitor.store.readings import Stored
from monitor.store.session import Session


@dataclass
class Tally:
    stored: int = 0
    repeated: int = 0
    corrected: int = 0
    waiting: int = 0
    """Corrections that wait for staff."""


def find_source(session: Session, name: str) -> Source:
    if source := records.one(session.db, Source, name):
        return source
    raise BadInput(unknown("source", name, records.every(session.db, Source)))


def load_readings(town: Town, source: Source, new: Sequence[Reading], by: str, audited: bool = True) -> Tally:
    """From a person, whose corrections count at once, or from a scenario that stands in for a gauge."""
    with town.change() as session:
        if audited:
            audit.add(session, by, "loaded readings", "source", source.id, f"rows: {len(new)}")
        return _store(session, source, new, by, from_device=False)


def receive_post(town: Town, source: Source, body: bytes) -> Tally:
    new = parse_payload(body, source, town.rules.calendar, town.clock())
    with town.change() as session:
        return _store(session, source, new, "the device, by HTTP", from_device=True)


def receive_messages(town: Town, messages: Sequence[Message]) -> None:
    """A message that cannot be read is set aside, so that it can be acknowledged and hold up no other."""
    with town.change() as session:
        for message in messages:
            if not message.payload:
                continue  # This is how a retained message is cleared.
            try:
                source = find_source(session, message.source)
                new = parse_payload(message.payload, source, town.rules.calendar, session.now)
                # A retained message comes again at each subscribe, so with no time it is not new rain.
                new = [reading for reading in new if reading.at or not message.retained]
                _store(session, source, new, "the device, by MQTT", from_device=True)
            except BadInput as error:
                readings.put_aside(session.db, message.topic, message.payload, str(error), session.now)


def review_corrections(town: Town, name: str, at: datetime | None, accept: bool, by: str) -> int:
    with town.change() as session:
        source = find_source(session, name)
        chosen = [row for row in readings.waiting(session.db) if row.source == name and at in (None, row.at)]
        if not chosen:
            raise BadInput(f"no correction from {name} is waiting{' for that time' if at else ''}")
        readings.set_state(session.db, chosen, "accepted" if accept else "declined")
        if accept:
            _store(session, source, [Reading(row.at, row.value) for row in chosen], by, from_device=False)
        looks.mark(session.db, "source", [name])
        audit.add(session, by, "accepted" if accept else "declined", "source", name, f"{len(chosen)} corrections")
        return len(chosen)


def _store(session: Session, source: Source, new: Sequence[Reading], by: str, from_device: bool) -> Tally:
    db, rules, now = session
    arrived = _by_instant(session, source, new)
    earlier: dict[datetime, list[Stored]] = defaultdict(list)
    for row in readings.at_instants(db, source.id, arrived):
        earlier[row.at].append(row)

    tally, added, replaced = Tally(), [], []
    settled_before = now - rules.pack.rain.corrections_wait_after.length
    for at, values in arrived.items():
        known = earlier.get(at, [])
        waits = bool(known) and from_device and at < settled_before
        if known and _is_repeat(values[-1], known, waits):
            continue
        replaced += [row for row in known if row.state == "waiting" or (row.state == "counts" and not waits)]
        for revision, value in enumerate(values, len(known)):
            added.append(Stored(source.id, at, revision, value, "replaced", now, by))
        added[-1] = added[-1]._replace(state="waiting" if waits else "counts")
        tally.stored += not known
        tally.waiting += waits
    tally.corrected = len(added) - tally.stored - tally.waiting
    tally.repeated = len(new) - len(added)

    readings.set_state(db, replaced, "replaced")
    readings.append(db, added)
    if added:
        rain.note_change(db, [source.id], min(row.at for row in added))
        looks.mark(db, "source", [source.id])
    return tally


def _is_repeat(value: int, known: Collection[Stored], would_wait: bool) -> bool:
    states = ("counts", "waiting", "declined") if would_wait else ("counts",)
    return any(row.value == value and row.state in states for row in known)


def _by_instant(session: Session, source: Source, new: Sequence[Reading]) -> dict[datetime, list[int]]:
    """The differing values for each instant, in order. One with no time gets an instant of its own."""
    db, _, now = session
    seen = readings.known_ids(db, source.id, {r.id for r in new if r.id and not r.at})
    ids: dict[str, int] = {}
    arrived: dict[datetime, list[int]] = {}
    free = None
    for at, value, name in new:
        if not at:
            if name and (before := seen.get(name, ids.get(name))) is not None:
                if before != value:
                    raise BadInput(f"{quoted(name)} was already used for a reading with another value", "id")
                continue
            if name:
                ids[name] = value
            free = free or max(
                now, (readings.last_before(db, source.id, now + timedelta(seconds=1)) or now - INSTANT) + INSTANT
            )
            at, free = free, free + INSTANT
        values = arrived.setdefault(at, [])
        if values[-1:] != [value]:
            values.append(value)
    readings.remember_ids(db, source.id, ids)
    return arrived
