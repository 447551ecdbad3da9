"""Lengths of time as agreements state them: "24 hours", "6 months", "30 business days"."""

import re
from dataclasses import dataclass
from datetime import timedelta

from monitor.model.errors import quoted

_LONGEST = {
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "business day": timedelta(days=1),
    "week": timedelta(days=7),
    "month": timedelta(days=31),
    "year": timedelta(days=366),
}
_SPELLINGS = {
    "min": "minute",
    "h": "hour",
    "hr": "hour",
    "d": "day",
    "calendar day": "day",
    "working day": "business day",
    "wk": "week",
    "mo": "month",
    "yr": "year",
}
MAX_YEARS = 100


@dataclass(frozen=True)
class Span:
    count: int
    unit: str

    @classmethod
    def parse(cls, text: str) -> "Span":
        found = re.fullmatch(r"(-?[0-9]{1,9})? ?([a-z ]+?)s?", " ".join(text.lower().split()))
        unit = _SPELLINGS.get(found[2], found[2]) if found else ""
        if not found or unit not in _LONGEST:
            raise ValueError(
                f"{quoted(text)} is not a length of time; write a whole number of minutes, hours, days, "
                "business days, weeks, months or years, such as '6 months'"
            )
        count = int(found[1] or 1)
        if count <= 0:
            raise ValueError(f"{quoted(text)} must be more than zero")
        if count > _LONGEST["year"] * MAX_YEARS / _LONGEST[unit]:
            raise ValueError(f"{quoted(text)} is longer than the limit of {MAX_YEARS} years")
        return cls(count, unit)

    @property
    def is_elapsed(self) -> bool:
        """Hours and minutes lead to an instant. The other units lead to a date."""
        return self.unit in ("minute", "hour")

    @property
    def length(self) -> timedelta:
        """Exact up to weeks. A month or year is taken at its longest, a business day as one day."""
        return _LONGEST[self.unit] * self.count

    def __str__(self) -> str:
        return f"{self.count} {self.unit}{'' if self.count == 1 else 's'}"
