"""Readings, and the rain, storms and triggers that follow from them. Depths are nanometres."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from monitor.model.gauges.radar import is_cell

Verdict = Literal["accepted", "struck", "doubtful"]
"""What staff, or for `doubtful` its publisher, said of a reading."""
Fault = Literal["spike", "glitch", "reset", "drop", "struck", "blink", "range", "no_echo"]
FAULTS: dict[Fault, str] = {
    "spike": "More rain than can fall in that time",
    "glitch": "The total fell, and the next reading was back up",
    "reset": "The total fell and stayed down, so the count starts again here",
    "drop": "The total fell; the next reading will show why",
    "struck": "Struck out: this rain did not fall",
    "blink": "The total fell in dry weather, and was back up within minutes",
    "range": "Outside the range that the device can measure",
    "no_echo": "A distance of 0, which a sensor sends when it hears no echo",
}
UNUSABLE: tuple[Fault, ...] = ("range", "no_echo")
"""The value itself cannot be true, so the readings around it are judged as if it had never come."""
DOUBTS: tuple[Fault, ...] = ("spike", "blink", *UNUSABLE)
"""These make a source suspect."""


Cover = Literal["none", "silent", "uncovered", "gauge", "radar"]
"""What stands in for a silent gauge at a site. `uncovered`: it was itself standing in there."""


class Reading(NamedTuple):
    at: datetime | None
    """The end of the interval that it measures. None stands for the moment it arrives."""
    value: int
    id: str | None = None
    verdict: Verdict | None = None


class DatedReading(Reading):
    """One that was sent with a date alone."""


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
    """Where a site's rain comes from. Either may be a radar cell."""

    gauge: str
    backup: str = ""

    @property
    def is_estimated(self) -> bool:
        return is_cell(self.gauge)


def measured_or_estimated(gauge: str, backup: str | None) -> str:
    """`backup` is given only if it stood in for any of the rain."""
    return "estimated" if is_cell(gauge) or is_cell(backup) else "measured"


class Storm(NamedTuple):
    start: datetime
    end: datetime
    depth: int


PerStorm = Literal["each", "first", "first_and_last"]
"""Which of a storm's triggers a rule keeps. All but `each` go with a deadline that runs from the storm's end."""


class RainRule(NamedTuple):
    """At least this much rain at these gauges within this window."""

    gauges: Gauges
    least: int
    window: timedelta
    per_storm: PerStorm = "each"

    @property
    def shared(self) -> "RainRule":
        """Without radar as its backup, so that all the sites on a gauge have it in common."""
        return self._replace(gauges=Gauges(self.gauges.gauge)) if is_cell(self.gauges.backup) else self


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

    @property
    def earliest(self) -> datetime:
        """The first rain that bears on it."""
        return min(self.counted_from, self.storm_start)
