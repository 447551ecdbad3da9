"""What the next storm will make due under one agreement or permit, held ready so that it needs no replay."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from monitor.model.gauges.rain import Gauges
from monitor.model.obligations.schedule import Schedule


class Pattern(NamedTuple):
    """What the obligations that fall due in these days have in common."""

    first: date
    last: date
    fields: Mapping[str, Any]


class StormDuty(NamedTuple):
    """One rain schedule of a duty, as it last stood."""

    duty: str
    number: int
    """Of its series."""
    schedule: Schedule
    gauges: Gauges
    ends: date
    patterns: Sequence[Pattern]
    """One for each standing waiver, and then one for all other days."""


class StormDuties(NamedTuple):
    after: datetime
    """No event, amendment or change of state reaches past this. So later rain decides alone what it makes due."""
    duties: Sequence[StormDuty]
