"""Keeps one device's flood from the others. It lives in memory, so that refusing a message costs no write."""

from collections import Counter, defaultdict, deque
from datetime import datetime
from itertools import count
from threading import Lock

from sqlalchemy import Connection

from monitor.ingest.devices import without_secrets
from monitor.model.messages import Heard
from monitor.store import heard


class MessageLog:
    """Messages that have yet to be written down: the latest of each source and fate, and a count of the rest."""

    def __init__(self) -> None:
        self._lock, self._order = Lock(), count()
        self._latest: dict[tuple[str, str], deque[tuple[int, Heard]]] = defaultdict(lambda: deque(maxlen=heard.KEPT))
        self._unkept: Counter[tuple[str, str]] = Counter()

    def __bool__(self) -> bool:
        return bool(self._latest)

    def note(self, message: Heard) -> None:
        with self._lock:
            latest = self._latest[message.source, message.fate]
            self._unkept[message.source, message.fate] += len(latest) == heard.KEPT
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
