"""Stores readings, from whichever way they came, and tells new ones from repeats and corrections."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from monitor.actions.gauges.inherited import on_dates_as_stored
from monitor.model.calendar import INSTANT
from monitor.model.errors import BadInput, quoted
from monitor.model.gauges.messages import Fate
from monitor.model.gauges.rain import DatedReading, Reading
from monitor.model.gauges.sources import Source
from monitor.model.times import LONG_AGO
from monitor.store.gauges import hidden, rain, readings
from monitor.store.gauges.readings import Added, Stored
from monitor.store.obligations import reconcile_queue
from monitor.store.records import records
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


def store_readings(session: Session, source: Source, new: Sequence[Reading], by: str, from_device: bool) -> list[Fate]:
    """Returns the fate of each."""
    intake = Intake(session, [source.id], by, from_device)
    fates = intake.take(source.id, new)
    intake.write()
    return fates


def queue_sources(session: Session, changed_since: Mapping[str, datetime]) -> None:
    rain.note_changes(session.db, changed_since)
    reconcile_queue.mark(session.db, "source", changed_since)


class Intake:
    """Gathers the readings of several sources, so that a few statements write them all."""

    def __init__(self, session: Session, sources: Iterable[str], by: str, from_device: bool) -> None:
        self._session = session
        self._by = by
        self._from_device = from_device
        self._sources = records.named(session.db, Source, sources)
        self._latest = readings.latest(session.db, self._sources, even_struck=True)
        self._added: list[Added] = []
        self._changed_since: dict[str, datetime] = {}

    def take(self, source: str, new: Sequence[Reading]) -> list[Fate]:
        """Returns the fate of each. If it refuses them, it has taken none."""
        if source in self._changed_since:
            self.write()
        if self._is_daily(source):
            new = [reading._replace(at=reading.at and self._daily_instant(source, reading.at)) for reading in new]
        elif source in self._sources and DatedReading in map(type, new):
            placed = on_dates_as_stored(self._session, self._sources[source], new)
            new = [to if isinstance(one, DatedReading) else one for one, to in zip(new, placed, strict=True)]
        added, fates = self._as_all_new(source, new) or self._compared(source, new)
        times = [row[1] for row in added]
        if times:
            self._added += added
            self._changed_since[source] = min(times)
            self._latest[source] = max(max(times), self._latest.get(source, LONG_AGO))
        return fates

    def write(self) -> None:
        queue_sources(self._session, self.store())

    def store(self) -> dict[str, datetime]:
        """As `write`, but asks for no reconcile. Returns the time from which each source needs one."""
        readings.append(self._session.db, self._added, self._session.now, self._by)
        changed_since = self._changed_since
        self._added = []
        self._changed_since = {}
        return changed_since

    def _is_daily(self, source: str) -> bool:
        return source in self._sources and bool(self._sources[source].daily_at)

    def _daily_instant(self, source: str, at: datetime) -> datetime:
        """Its hour on that date. But a date's reading from before that hour was set is not to be counted twice."""
        db, rules, _ = self._session
        calendar = rules.calendar
        day = calendar.day(at)
        if self._latest.get(source, LONG_AGO) >= calendar.start(day):
            stored = {row.at for row in readings.between(db, source, calendar.start(day), calendar.end(day))}
            if len(stored) == 1 or at in stored:
                return at if at in stored else stored.pop()
        return calendar.start(self._sources[source].counts_at(at, calendar))

    def _as_all_new(self, source: str, new: Sequence[Reading]) -> tuple[list[Added], list[Fate]] | None:
        """The usual case, which needs no query: each is later than the one before, and than any that is stored."""
        added: list[Added] = []
        before = self._latest.get(source, LONG_AGO)
        for at, value, _, verdict in new:
            if not at or at <= before:
                return None
            before = at
            added.append((source, before, 0, value, "counts", verdict))
        return added, ["stored"] * len(new)

    def _compared(self, source: str, new: Sequence[Reading]) -> tuple[list[Added], list[Fate]]:
        db, rules, now = self._session
        arrived = self._by_instant(source, new)
        latest = self._latest.get(source, LONG_AGO)
        instants = {at for at in arrived if at <= latest}
        earlier = _grouped(readings.at_instants(db, source, instants))
        # A hidden file may never be shown, so no reading is a repeat of it. But its rows have revisions.
        unseen = hidden.origins(db, source)
        in_table = _grouped(readings.at_instants(db, source, instants, even_hidden=True)) if unseen else earlier
        gives_way = ("counts",) if self._by in unseen else ("counts", "waiting")

        fates: list[Fate] = ["repeated"] * len(new)
        added: list[Added] = []
        replaced = []
        settled_before = now - rules.pack.rain.corrections_wait_after.length
        for at, places in arrived.items():
            known = earlier.get(at, [])
            waits = bool(known) and self._from_device and at < settled_before
            if known and _is_repeat(new[places[-1]].value, known, waits):
                continue
            rows = in_table.get(at, [])
            replaced += [row for row in rows if row.state in gives_way and not (waits and row.state == "counts")]
            for revision, place in enumerate(places, len(rows)):
                state: readings.State = "replaced" if place != places[-1] else "waiting" if waits else "counts"
                added.append((source, at, revision, new[place].value, state, new[place].verdict))
                is_first = not known and place == places[0]
                fates[place] = "waiting" if state == "waiting" else "stored" if is_first else "corrected"
        readings.set_state(db, replaced, "replaced")
        return added, fates

    def _by_instant(self, source: str, new: Sequence[Reading]) -> dict[datetime, list[int]]:
        """The places in `new` of the differing values for each instant. One with no time gets an instant of its own."""
        db = self._session.db
        seen = readings.known_ids(db, source, {r.id for r in new if r.id and not r.at})
        ids: dict[str, int] = {}
        arrived: dict[datetime, list[int]] = {}
        free = None
        for place, (at, value, reading_id, _) in enumerate(new):
            if not at:
                before = seen.get(reading_id, ids.get(reading_id)) if reading_id else None
                if before is not None:
                    if before != value:
                        raise BadInput(f"{quoted(reading_id)} was already used for a reading with another value", "id")
                    continue
                if reading_id:
                    ids[reading_id] = value
                if self._is_daily(source):
                    at = self._daily_instant(source, self._session.now)
                else:
                    at = free or self._first_free(source)
                    free = at + INSTANT
            places = arrived.setdefault(at, [])
            if not places or new[places[-1]].value != value:
                places.append(place)
        readings.remember_ids(db, source, ids)
        return arrived

    def _first_free(self, source: str) -> datetime:
        db, _, now = self._session
        if self._latest.get(source, LONG_AGO) < now:
            return now
        return max(now, (readings.last_stored(db, source, now + timedelta(seconds=1)) or LONG_AGO) + INSTANT)


def _grouped(rows: Iterable[Stored]) -> dict[datetime, list[Stored]]:
    found = defaultdict(list)
    for row in rows:
        found[row.at].append(row)
    return found


def _is_repeat(value: int, known: Collection[Stored], would_wait: bool) -> bool:
    states = ("counts", "waiting", "declined") if would_wait else ("counts",)
    return any(row.value == value and row.state in states for row in known)
