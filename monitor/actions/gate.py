"""Keeps one device's flood from the others. It lives in memory, so that refusing a message costs no write."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import count
from threading import Lock

from sqlalchemy import Connection

from monitor.actions.intake import Tally
from monitor.ingest.devices import without_secrets
from monitor.model.messages import Fate, Heard, NotStored, fate_of_all
from monitor.model.rain import Reading
from monitor.model.settings import Rules
from monitor.model.sources import Source
from monitor.store import heard

TEXT_KEPT = 2000


class MessageLog:
    """Messages that have yet to be written down: the latest of each source and fate, and a count of the rest."""

    def __init__(self) -> None:
        self._lock, self._order = Lock(), count()
        self._latest: dict[tuple[str, str], deque[tuple[int, Heard]]] = defaultdict(lambda: deque(maxlen=heard.KEPT))
        self._unkept: Counter[tuple[str, str]] = Counter()

    def __bool__(self) -> bool:
        return bool(self._latest)

    def note(self, messages: Iterable[Heard]) -> None:
        with self._lock:
            for message in messages:
                latest = self._latest[key := message[:2]]
                self._unkept[key] += len(latest) == heard.KEPT
                latest.append((next(self._order), message))

    def write(self, db: Connection) -> None:
        with self._lock:
            kept, unkept = sorted(one for latest in self._latest.values() for one in latest), list(self._unkept.items())
            self._latest.clear()
            self._unkept.clear()
        cleaned = [
            m._replace(way=without_secrets(m.way), text=without_secrets(m.text), detail=without_secrets(m.detail))
            for _, m in kept
        ]
        heard.add(db, cleaned, unkept)


class Gate:
    def __init__(self) -> None:
        self.unwritten = MessageLog()
        self._lock = Lock()
        self._allowances: dict[tuple[str, str], tuple[float, datetime]] = {}

    def admits(self, way: str, source: str, now: datetime, per_hour: int, at_once: int) -> bool:
        """An allowance starts full, at `at_once`, and refills steadily."""
        with self._lock:
            left, then = self._allowances.get((way, source), (at_once, now))
            left = min(at_once, left + max((now - then).total_seconds(), 0) * per_hour / 3600)
            self._allowances[way, source] = left - (left >= 1), now
            return left >= 1


def as_heard(
    now: datetime, source: Source, way: str, text: str, new: Sequence[Reading], fates: Sequence[Fate]
) -> Heard:
    if len(new) == 1:
        return Heard(source.id, fates[0], now, way, text, source.in_words(new[0].value))
    return Heard(source.id, fate_of_all(fates), now, way, text, str(Tally.of(fates)))


def too_many(rules: Rules) -> NotStored:
    return NotStored("too many", f"it has passed the limit of {rules.settings.messages_per_hour:,} messages an hour")
