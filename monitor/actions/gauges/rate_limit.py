"""Keeps one device's flood from the others. It lives in memory, so that refusing a message costs no write."""

from datetime import datetime
from threading import Lock

from monitor.actions.gauges.message_log import MessageLog
from monitor.model.gauges.messages import NotStored
from monitor.model.settings import Rules


class RateLimiter:
    def __init__(self) -> None:
        self.unwritten = MessageLog()
        self._lock = Lock()
        self._allowances: dict[tuple[str, str], tuple[float, datetime]] = {}

    def admits(self, way: str, source: str, now: datetime, per_hour: int, at_once: int) -> bool:
        """An allowance starts full, at `at_once`, and refills steadily."""
        with self._lock:
            left, then = self._allowances.get((way, source), (at_once, now))
            if now > then:
                left += (now - then).total_seconds() * per_hour / 3600
            left = min(at_once, left)
            is_admitted = left >= 1
            self._allowances[way, source] = (left - 1 if is_admitted else left), now
            return is_admitted


def too_many(rules: Rules) -> NotStored:
    return NotStored("too many", f"it has passed the limit of {rules.settings.messages_per_hour:,} messages an hour")
