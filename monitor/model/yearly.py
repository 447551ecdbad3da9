"""Days that come round each year: due dates, seasonal windows and holidays."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from monitor.model.errors import quoted
from monitor.model.times import MONTHS, WEEKDAYS, parse_month

_ORDINALS = ["first", "second", "third", "fourth", "last"]


@dataclass(frozen=True, order=True)
class MonthDay:
    month: int
    day: int

    @classmethod
    def parse(cls, text: str) -> "MonthDay":
        month_first = re.fullmatch(r"(?P<month>[0-9]{1,2}|[A-Za-z]{3,9})\.?[-/ ](?P<day>[0-9]{1,2})", text)
        found = month_first or re.fullmatch(r"(?P<day>[0-9]{1,2})[- ](?P<month>[A-Za-z]{3,9})", text)
        if not found:
            raise ValueError(f"{quoted(text)} is not a day of the year; write month-day, such as 11-01")
        day = int(found["day"])
        try:
            return cls(date(2000, parse_month(found["month"]), day).month, day)
        except ValueError:
            raise ValueError(f"{quoted(text)} is not a possible month-day") from None

    def in_year(self, year: int) -> date:
        """02-29 is February's last day."""
        return date(year, self.month, min(self.day, monthrange(year, self.month)[1]))

    @property
    def words(self) -> str:
        return f"{MONTHS[self.month - 1]} {self.day}"

    def __str__(self) -> str:
        return f"{self.month:02}-{self.day:02}"


@dataclass(frozen=True, order=True)
class Window:
    opens: MonthDay
    due: MonthDay

    @classmethod
    def parse(cls, text: str) -> "Window":
        ends = re.split(r" to |/", text)
        if len(ends) != 2:
            raise ValueError(f"{quoted(text)} is not a window; write it like 03-01/05-31")
        return cls(MonthDay.parse(ends[0].strip()), MonthDay.parse(ends[1].strip()))

    def in_year(self, year: int) -> tuple[date, date]:
        return self.opens.in_year(year), self.due.in_year(year + (self.due < self.opens))

    def __str__(self) -> str:
        return f"{self.opens}/{self.due}"


@dataclass(frozen=True)
class HolidayRule:
    """A fixed day such as 07-04, or a weekday such as "last Monday of May"."""

    fixed: MonthDay | None = None
    ordinal: int = 0
    weekday: int = 0
    month: int = 0

    @classmethod
    def parse(cls, text: str) -> "HolidayRule":
        pattern = rf"({'|'.join(_ORDINALS)}) ({'|'.join(WEEKDAYS)}) (?:of|in) (\w+)"
        found = re.fullmatch(pattern, text, re.IGNORECASE)
        if found:
            weekday = WEEKDAYS.index(found[2].capitalize())
            return cls(None, _ORDINALS.index(found[1].lower()), weekday, parse_month(found[3]))
        return cls(MonthDay.parse(text))

    def observed(self, year: int) -> date:
        """The day the office is shut: the nearest weekday, if the holiday falls on a weekend."""
        day = self.in_year(year)
        return day + timedelta(days={5: -1, 6: 1}.get(day.weekday(), 0) if self.fixed else 0)

    def in_year(self, year: int) -> date:
        if self.fixed:
            return self.fixed.in_year(year)
        first = 1 + (self.weekday - date(year, self.month, 1).weekday()) % 7
        days = range(first, monthrange(year, self.month)[1] + 1, 7)
        return date(year, self.month, days[min(self.ordinal, len(days) - 1)])

    def __str__(self) -> str:
        if self.fixed:
            return str(self.fixed)
        return f"{_ORDINALS[self.ordinal]} {WEEKDAYS[self.weekday]} of {MONTHS[self.month - 1]}"
