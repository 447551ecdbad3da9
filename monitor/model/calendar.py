"""The town's calendar: its zone, its closed days, and how deadlines are counted on it."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from monitor.model.spans import Span
from monitor.model.times import CLOCK_DRIFT, MONTHS, WEEKDAYS, When
from monitor.model.yearly import HolidayRule

DAY = timedelta(days=1)
INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    holidays: tuple[HolidayRule, ...] = ()
    closed_days: frozenset[date] = frozenset()
    hours_leave_out: tuple[tuple[HolidayRule, ...], tuple[date, ...]] | None = None
    """The legal holidays, by rule and by date, if they and Sundays do not count towards a deadline in hours."""

    def day(self, when: When) -> date:
        return when.astimezone(self.zone).date() if isinstance(when, datetime) else when

    def at(self, day: date, clock: time) -> datetime:
        return _instant(day, clock, self.zone)

    def start(self, when: When) -> datetime:
        return when if isinstance(when, datetime) else _instant(when, time.min, self.zone)

    def end(self, when: When) -> datetime:
        """The last instant that is still in time for this deadline."""
        return when if isinstance(when, datetime) else self.start(when + DAY) - INSTANT

    def is_business_day(self, day: date) -> bool:
        if day.weekday() >= 5 or day in self.closed_days:
            return False
        return day not in _observed(self.holidays, day.year)

    def after(self, when: When, span: Span, is_deadline: bool = True) -> When:
        """Hours give an instant and other units a date."""
        if not span.is_elapsed:
            return self.day_after(self.day(when), span)
        at = self.start(when)
        left = span.length
        while is_deadline and self.hours_leave_out:
            midnight = self.start(self.day(at) + DAY)
            if not _is_left_out(self.day(at), *self.hours_leave_out):
                if left <= midnight - at:
                    break
                left -= midnight - at
            at = midnight
        return at + left

    def day_after(self, day: date, span: Span, times: int = 1) -> date:
        count = span.count * times
        if span.unit in ("month", "year"):
            return _months_after(day, count * 12 if span.unit == "year" else count)
        if span.unit != "business day":
            return day + span.length * times
        step = DAY if count > 0 else -DAY
        for _ in range(abs(count)):
            day += step
            while not self.is_business_day(day):
                day += step
        return day

    def not_in_future(self, when: When, now: datetime) -> datetime:
        at = self.start(when)
        if at > now + CLOCK_DRIFT:
            raise ValueError(f"{self.words(when)} is in the future; the time here is {self.words(now)}")
        return at

    def iso(self, when: When) -> str:
        return (when.astimezone(self.zone) if isinstance(when, datetime) else when).isoformat()

    def words(self, when: When, weekday: bool = False) -> str:
        """Such as "June 1, 2026 at 2:30 PM"."""
        day = when.astimezone(self.zone) if isinstance(when, datetime) else when
        text = f"{f'{WEEKDAYS[day.weekday()]}, ' if weekday else ''}{MONTHS[day.month - 1]} {day.day}, {day.year}"
        if not isinstance(day, datetime):
            return text
        return f"{text} at {day.hour % 12 or 12}:{day.minute:02} {'AM' if day.hour < 12 else 'PM'}"

    def brief(self, when: When) -> str:
        """Such as "Jun 1, 2026, 2:30 PM"."""
        month, _, rest = self.words(when).partition(" ")
        return f"{month[:3]} {rest.replace(' at ', ', ')}"


def _is_left_out(day: date, holidays: tuple[HolidayRule, ...], days: tuple[date, ...]) -> bool:
    falls = {rule.in_year(near.year) for rule in holidays for near in (day, day - DAY)}
    return day.weekday() == 6 or day in days or day in falls or (day.weekday() == 0 and day - DAY in falls)


@lru_cache(maxsize=16384)
def _instant(day: date, clock: time, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, clock, zone).astimezone(UTC)


@lru_cache(maxsize=16384)
def _months_after(day: date, months: int) -> date:
    return day + relativedelta(months=months)


@lru_cache(maxsize=256)
def _observed(holidays: tuple[HolidayRule, ...], year: int) -> frozenset[date]:
    # New Year's Day can be observed in the year before, and New Year's Eve in the year after.
    return frozenset(rule.observed(near) for rule in holidays for near in (year - 1, year, year + 1))
