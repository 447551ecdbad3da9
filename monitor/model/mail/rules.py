"""What a rule pack says of when people are told."""

from datetime import time
from typing import Annotated

from monitor.model.errors import unknown
from monitor.model.fields import (
    Elapsed,
    Many,
    Value,
    WholeDays,
    written,
)
from monitor.model.spans import Span
from monitor.model.times import WEEKDAYS


def _weekday(text: str) -> int:
    if text.capitalize() not in WEEKDAYS:
        raise ValueError(unknown("weekday", text, WEEKDAYS))
    return WEEKDAYS.index(text.capitalize())


class Reminders(Value):
    period_up_to: Elapsed | None = None
    before: Many[WholeDays]


class NoticeRules(Value):
    digest: Annotated[time, written(lambda text: time.fromisoformat(text.zfill(5)), "07:00")]
    weekly_on: Annotated[int, written(_weekday, "Monday", WEEKDAYS.__getitem__)]
    escalate_after: WholeDays
    pause_for_review: Elapsed
    reminders: Many[Reminders]
    before_expiry: Many[WholeDays]
    by_post_within: WholeDays
    """How far ahead an owner with no email is reminded by letter."""
    long_past: WholeDays = Span.parse("7 days")
    """Owners are not told of what a file of readings shows to have fallen due longer ago than this."""
    long_pause: WholeDays = Span.parse("14 days")
    """Staff are offered a standing waiver for a pause in construction that lasts, or is to last, this long."""
    long_freeze: WholeDays = Span.parse("120 days")
    """Gaps lists a site that has been frozen this long, since its thaw may be unrecorded."""
