"""Stores readings, from whichever way they came, and takes staff's word on them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from monitor.actions.town import Town
from monitor.model.calendar import INSTANT
from monitor.model.errors import BadInput, quoted, unknown
from monitor.model.messages import Fate
from monitor.model.rain import Reading, Verdict
from monitor.model.sources import Source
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

    @classmethod
    def of(cls, fates: Iterable[str]) -> "Tally":
        return cls(**Counter(fates))

    def __str__(self) -> str:
        waiting = f", {self.waiting:,} waiting for staff" if self.waiting else ""
        return f"{self.stored:,} stored, {self.repeated:,} repeated, {self.corrected:,} corrected{waiting}"


def find_source(session: Session, name: str) -> Source:
    if source := records.one(session.db, Source, name):
        return source
    raise BadInput(unknown("source", name, records.every(session.db, Source)))


def load_readings(
    town: Town, source: Source, new: Sequence[Reading], by: str, audited: bool = True, dry_run: bool = False
) -> Tally:
    """From a person, whose corrections count at once, or from a scenario that stands in for a gauge."""
    with town.change(keep=not dry_run) as session:
        if audited:
            audit.add(session, by, "loaded readings", "source", source.id, f"rows: {len(new)}")
        return Tally.of(store_readings(session, source, new, by, from_device=False))


def type_reading(town: Town, source: Source, at: datetime, value: int, by: str) -> Fate:
    with town.change() as session:
        words = f"{source.in_words(value)} on {session.rules.calendar.words(at)}"
        audit.add(session, by, "typed a reading for", "source", source.id, words)
        return store_by_hand(session, source, at, value, f"{by}, by hand")


def store_by_hand(session: Session, source: Source, at: datetime, value: int, by: str) -> Fate:
    """It counts even if the same value was struck before."""
    (fate,) = store_readings(session, source, [Reading(at, value)], by, from_device=False)
    if not readings.since(session.db, source.id, at, at):
        give_verdict(session, source.id, at, at, None)
    return fate


def judge_readings(town: Town, name: str, first: datetime, last: datetime, verdict: Verdict | None, by: str) -> int:
    """Accept or strike all in a span of time, or with None take that back. Returns how many it changed."""
    with town.change() as session:
        count = give_verdict(session, find_source(session, name).id, first, last, verdict)
        span = " to ".join(map(session.rules.calendar.words, dict.fromkeys([first, last])))
        if count:
            action = {"accepted": "accepted", "struck": "struck"}.get(verdict or "", "restored")
            audit.add(session, by, f"{action} readings of", "source", name, f"{count}, {span}")
        return count


def give_verdict(session: Session, source: str, first: datetime, last: datetime, verdict: Verdict | None) -> int:
    if count := readings.set_verdict(session.db, source, first, last, verdict):
        _ask_for_look(session, source, first)
    return count


def review_corrections(town: Town, name: str, at: datetime | None, accept: bool, by: str) -> int:
    with town.change() as session:
        source = find_source(session, name)
        chosen = [row for row in readings.waiting(session.db) if row.source == name and at in (None, row.at)]
        if not chosen:
            raise BadInput(f"no correction from {name} is waiting{' for that time' if at else ''}")
        readings.set_state(session.db, chosen, "accepted" if accept else "declined")
        if accept:
            store_readings(session, source, [Reading(row.at, row.value) for row in chosen], by, from_device=False)
        looks.mark(session.db, "source", [name])
        audit.add(session, by, "accepted" if accept else "declined", "source", name, f"{len(chosen)} corrections")
        return len(chosen)


def store_readings(session: Session, source: Source, new: Sequence[Reading], by: str, from_device: bool) -> list[Fate]:
    """Returns the fate of each."""
    db, rules, now = session
    arrived = _by_instant(session, source, new)
    earlier: dict[datetime, list[Stored]] = defaultdict(list)
    for row in readings.at_instants(db, source.id, arrived):
        earlier[row.at].append(row)

    fates: list[Fate] = ["repeated"] * len(new)
    added, replaced = [], []
    settled_before = now - rules.pack.rain.corrections_wait_after.length
    for at, places in arrived.items():
        known = earlier.get(at, [])
        waits = bool(known) and from_device and at < settled_before
        if known and _is_repeat(new[places[-1]].value, known, waits):
            continue
        replaced += [row for row in known if row.state == "waiting" or (row.state == "counts" and not waits)]
        for revision, place in enumerate(places, len(known)):
            state: readings.State = "replaced" if place != places[-1] else "waiting" if waits else "counts"
            added.append(Stored(source.id, at, revision, new[place].value, state, now, by, new[place].verdict))
            fates[place] = "waiting" if state == "waiting" else "corrected" if revision else "stored"

    readings.set_state(db, replaced, "replaced")
    readings.append(db, added)
    if added:
        _ask_for_look(session, source.id, min(row.at for row in added))
    return fates


def _ask_for_look(session: Session, source: str, since: datetime) -> None:
    rain.note_change(session.db, [source], since)
    looks.mark(session.db, "source", [source])


def _is_repeat(value: int, known: Collection[Stored], would_wait: bool) -> bool:
    states = ("counts", "waiting", "declined") if would_wait else ("counts",)
    return any(row.value == value and row.state in states for row in known)


def _by_instant(session: Session, source: Source, new: Sequence[Reading]) -> dict[datetime, list[int]]:
    """The places in `new` of the differing values for each instant. One with no time gets an instant of its own."""
    db, _, now = session
    seen = readings.known_ids(db, source.id, {r.id for r in new if r.id and not r.at})
    ids: dict[str, int] = {}
    arrived: dict[datetime, list[int]] = {}
    free = None
    for place, (at, value, name, _) in enumerate(new):
        if not at:
            if name and (before := seen.get(name, ids.get(name))) is not None:
                if before != value:
                    raise BadInput(f"{quoted(name)} was already used for a reading with another value", "id")
                continue
            if name:
                ids[name] = value
            free = free or max(
                now, (readings.last_stored(db, source.id, now + timedelta(seconds=1)) or now - INSTANT) + INSTANT
            )
            at, free = free, free + INSTANT
        places = arrived.setdefault(at, [])
        if not places or new[places[-1]].value != value:
            places.append(place)
    readings.remember_ids(db, source.id, ids)
    return arrived
