"""Devices' messages on their way to the device log. They wait in memory, so that a refusal costs no write."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from itertools import count
from threading import Lock

from sqlalchemy import Connection

from monitor.actions.gauges.intake import Tally
from monitor.ingest.devices import without_secrets
from monitor.model.gauges.messages import NOBODY, Fate, LoggedMessage, fate_of_all
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.sources import Source
from monitor.store import locks
from monitor.store.gauges import device_log

TEXT_KEPT = 2000


class MessageLog:
    """Messages that have yet to be written down: the latest of each source and fate, and a count of the rest."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._order = count()
        self._latest: dict[tuple[str, str], deque[tuple[int, LoggedMessage]]] = defaultdict(
            lambda: deque(maxlen=device_log.KEPT)
        )
        self._unkept: Counter[tuple[str, str]] = Counter()

    def __bool__(self) -> bool:
        return bool(self._latest)

    def note(self, messages: Iterable[LoggedMessage], unkept: Counter[tuple[str, str]] | None = None) -> None:
        """`unkept` counts earlier ones of the same sources and fates."""
        with self._lock:
            self._unkept.update(unkept)
            for message in messages:
                key = message[:2]
                latest = self._latest[key]
                if len(latest) == device_log.KEPT:
                    self._unkept[key] += 1
                latest.append((next(self._order), message))

    @property
    def sources(self) -> set[str]:
        with self._lock:
            return {source for source, _ in self._latest}

    def write(self, db: Connection, sources: Collection[str] | None = None) -> None:
        """Those of the sources that the caller has locked, if it names any."""
        with self._lock:
            keys = [key for key in self._latest if sources is None or key[0] in sources]
            kept = sorted(numbered for key in keys for numbered in self._latest.pop(key))
            unkept = [(key, self._unkept.pop(key, 0)) for key in keys]
        if not keys:
            return
        if any(source == NOBODY for source, _ in keys):
            locks.job(db, "messages of no source")
        cleaned = [
            m._replace(way=without_secrets(m.way), text=without_secrets(m.text), detail=without_secrets(m.detail))
            for _, m in kept
        ]
        device_log.add(db, cleaned, unkept)


def as_logged(
    now: datetime, source: Source, way: str, text: str, new: Sequence[Reading], fates: Sequence[Fate], remark: str = ""
) -> LoggedMessage:
    if len(new) == 1:
        return LoggedMessage(source.id, fates[0], now, way, text, source.in_words(new[0].value) + remark)
    return LoggedMessage(source.id, fate_of_all(fates), now, way, text, str(Tally.of(fates)))
