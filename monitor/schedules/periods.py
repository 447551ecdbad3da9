"""The periods of a calendar schedule."""

from collections.abc import Iterator
from datetime import date
from itertools import count, takewhile
from typing import NamedTuple

from monitor.model.calendar import DAY, Calendar
from monitor.model.obligations.schedule import Recurrence, Schedule
from monitor.model.times import LAST_YEAR

_HORIZON = LAST_YEAR + 100  # Ends a search that nothing would satisfy, such as every year but only in another month.


class Period(NamedTuple):
    opens: date
    due: date


def periods(schedule: Schedule, anchor: date, calendar: Calendar, due_from: date = date.min) -> Iterator[Period]:
    """In order of opening. Those due before `due_from` may be left out, which saves counting through them."""
    if schedule.steps:
        return _steps(schedule, anchor, calendar)
    return _recurring(schedule, anchor, calendar, due_from)


def _steps(schedule: Schedule, anchor: date, calendar: Calendar) -> Iterator[Period]:
    opens = anchor + DAY
    for step in schedule.steps:
        if anchor.year > _HORIZON:
            return
        end = calendar.day_after(anchor, step.lasting) if step.lasting else date.max
        seasonal = step.months or step.windows
        for period in _recurring(step, anchor, calendar, date.min):
            if period.opens > end:
                break
            if period.due <= end:
                # A step that ends between two due dates leaves no gap before the next.
                yield period if seasonal else Period(opens, period.due)
                opens = period.due + DAY
        if seasonal and step.lasting:
            opens = end + DAY
        anchor = end


def _recurring(rule: Recurrence, anchor: date, calendar: Calendar, due_from: date) -> Iterator[Period]:
    if rule.windows:
        yearly = (Period(*w.in_year(year)) for year in range(anchor.year, _HORIZON) for w in sorted(rule.windows))
        yield from (period for period in yearly if period.opens > anchor)
        return
    before = anchor
    for due in takewhile(lambda day: day.year < _HORIZON, _due_dates(rule, anchor, calendar, due_from)):
        if not rule.months or due.month in rule.months:
            yield Period(before + DAY, due)
        before = due


def _due_dates(rule: Recurrence, anchor: date, calendar: Calendar, due_from: date) -> Iterator[date]:
    if rule.by:
        apart = rule.every.count if rule.every else 1
        for year in count(anchor.year + (apart if apart > 1 else 0), apart):
            if rule.years in (None, "odd" if year % 2 else "even"):
                yield from (due for due in sorted({day.in_year(year) for day in rule.by}) if due > anchor)
    elif rule.every and rule.every.unit == "business day":
        due = anchor
        while True:
            due = calendar.day_after(due, rule.every)
            yield due
    elif rule.every:
        # Always counted from the anchor, so that the 31st comes back after a short month.
        first = max(1, (due_from - DAY - anchor) // rule.every.length) if due_from > anchor else 1
        yield from (calendar.day_after(anchor, rule.every, times) for times in count(first))
