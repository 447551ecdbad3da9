"""A part of each day, such as the quiet hours."""

import re
from dataclasses import dataclass
from datetime import datetime, time

from monitor.model.calendar import DAY, Calendar
from monitor.model.errors import quoted

_CLOCK = r"(\d\d?)(?::([0-5]\d))? ?([ap]m)?"


@dataclass(frozen=True)
class Hours:
    start: time
    end: time

    @classmethod
    def parse(cls, text: str) -> "Hours":
        found = re.fullmatch(rf"{_CLOCK} ?(?:-|\u2013|to) ?{_CLOCK}", text.lower())
        clocks = [found.group(1, 2, 3), found.group(4, 5, 6)] if found else []
        if not clocks or any(not (1 <= int(h) <= 12 if half else m and int(h) < 24) for h, m, half in clocks):
            raise ValueError(f"{quoted(text)} should be two times, such as 22:00-06:00 or 10 PM to 6 AM")
        start, end = (time(int(h) % 12 + 12 * (half == "pm") if half else int(h), int(m or 0)) for h, m, half in clocks)
        if start == end:
            raise ValueError("should end at another time than they begin")
        return cls(start, end)

    def until(self, now: datetime, calendar: Calendar) -> datetime | None:
        """When they end, if they are under way."""
        today = calendar.day(now)
        for day in (today - DAY, today):
            end = calendar.at(day + DAY if self.end < self.start else day, self.end)
            if calendar.at(day, self.start) <= now < end:
                return end
        return None

    def __str__(self) -> str:
        return f"{self.start:%H:%M}-{self.end:%H:%M}"
