"""The local days that a report covers, both ends included."""

from dataclasses import dataclass
from datetime import date

from pydantic import Field

from monitor.model.calendar import Calendar
from monitor.model.errors import BadInput
from monitor.model.fields import Day, Value
from monitor.model.times import When

_FILED_BY_MONTH = 3


class _GivenDays(Value):
    first: Day | None = Field(None, alias="from")
    last: Day | None = Field(None, alias="to")


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    def __post_init__(self) -> None:
        if self.last < self.first:
            raise BadInput(f"the period ends on {self.last}, before it begins on {self.first}")

    def holds(self, when: When, calendar: Calendar) -> bool:
        return self.first <= calendar.day(when) <= self.last

    def words(self, calendar: Calendar) -> str:
        return f"{calendar.words(self.first)} to {calendar.words(self.last)}"


def days_asked(first: str | None, last: str | None) -> tuple[date | None, date | None]:
    asked = _GivenDays.parse({"from": first, "to": last})
    return asked.first, asked.last


def reporting_period(first: str | None, last: str | None, today: date) -> Period:
    """An end that is left out is that of the other's year. With neither, it is the year whose report is due next."""
    start, end = days_asked(first, last)
    given = start or end
    year = given.year if given else today.year - (today.month <= _FILED_BY_MONTH)
    return Period(start or date(year, 1, 1), end or date(year, 12, 31))
