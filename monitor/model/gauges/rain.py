"""Readings, and the rain, storms and triggers that follow from them. Depths are nanometres."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

Verdict = Literal["accepted", "struck", "doubtful"]
"""What staff, or for `doubtful` its publisher, said of a reading."""
Fault = Literal["spike", "glitch", "reset", "drop"]
FAULTS: dict[Fault, str] = {
    "spike": "More rain than can fall in that time",
    "glitch": "The total fell, and the next reading was back up",
    "reset": "The total fell and stayed down, so the count starts again here",
    "drop": "The total fell; the next reading will show why",
}


class Reading(NamedTuple):
    at: datetime | None
    """The end of the interval that it measures. None stands for the moment it arrives."""
    value: int
    id: str | None = None
    verdict: Verdict | None = None


class Point(NamedTuple):
    """A stored reading that counts."""

    at: datetime
    value: int
    verdict: Verdict | None = None


class Rain(NamedTuple):
    """A wet reading; or with a `fault`, a rise or fall that counts for nothing."""

    at: datetime
    depth: int
    fault: Fault | None = None
    is_backup: bool = False


class Gap(NamedTuple):
    """Between two readings that are further apart than `silent_after`. One that is still open ends `FAR_AHEAD`."""

    start: datetime
    end: datetime


class Gauges(NamedTuple):
    """Where a site's rain comes from."""

    gauge: str
    backup: str = ""


class Storm(NamedTuple):
    start: datetime
    end: datetime
    depth: int


class RainRule(NamedTuple):
    """At least this much rain at these gauges within this window."""

    gauges: Gauges
    least: int
    window: timedelta


class Trigger(NamedTuple):
    at: datetime
    counted_from: datetime
    """The first of the readings that were added up."""
    depth: int
    storm_start: datetime
    storm_end: datetime
    used_backup: bool = False
    key: str = ""
    """Given when it is first found, and kept when late data moves it."""
    withdrawn: bool = False
