"""Readings, and the rain, storms and triggers that follow from them. Depths are nanometres."""

from datetime import datetime, timedelta
from typing import NamedTuple


class Reading(NamedTuple):
    at: datetime | None
    """The end of the interval that it measures. None stands for the moment it arrives."""
    value: int
    id: str | None = None


class Rain(NamedTuple):
    """A wet reading."""

    at: datetime
    depth: int
    believed: bool = True


class Storm(NamedTuple):
    start: datetime
    end: datetime
    depth: int


class RainRule(NamedTuple):
    """At least this much rain at this gauge within this window."""

    gauge: str
    least: int
    window: timedelta


class Trigger(NamedTuple):
    at: datetime
    counted_from: datetime
    """The first of the readings that were added up."""
    depth: int
    storm_start: datetime
    storm_end: datetime
    key: str = ""
    """Given when it is first found, and kept when late data moves it."""
    withdrawn: bool = False
