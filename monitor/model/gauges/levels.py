"""Limits on a level or sediment sensor, and the spells that it spends past them. Depths are nanometres."""

from datetime import datetime
from typing import NamedTuple

from monitor.model.gauges.rain import Gauges


class Limit(NamedTuple):
    sensor: str
    depth: int
    is_upper: bool

    def is_past(self, value: int) -> bool:
        return value > self.depth if self.is_upper else value < self.depth


class SensorWatch(NamedTuple):
    limit: Limit
    gauges: Gauges | None
    """If the rule counts from the site's last rain."""


class Excursion(NamedTuple):
    """The first and last of a run of readings past a limit."""

    start: datetime
    end: datetime
    key: str = ""
    """Given when it is first found, and kept when late data moves it."""
