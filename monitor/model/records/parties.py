"""Those who owe work, and their contacts."""

from datetime import date
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from monitor.model.calendar import DAY
from monitor.model.extra import WithExtra
from monitor.model.fields import (
    Day,
    Email,
    Line,
    Many,
    Text,
    Value,
    Word,
)
from monitor.model.records.base import Named

CITY = "city"
"""The party that needs no record. What it owes goes to staff."""
CITY_NAME = "The city"


class Contact(Value):
    email: Email | None = None
    name: Line | None = None
    phone: Line | None = None
    title: Line | None = None
    since: Day | None = Field(None, alias="from")
    until: Day | None = None

    @model_validator(mode="after")
    def _leaves_after_joining(self) -> Self:
        if self.since and self.until and self.until < self.since:
            raise ValueError(f"the last day, {self.until}, is before the first, {self.since}")
        return self

    def serves_on(self, day: date) -> bool:
        return (self.since or day) <= day <= (self.until or day)


class Party(WithExtra, Named):
    noun = "party"
    name: Line | None = None
    kind: Annotated[Line | None, Word] = None
    address: Text | None = None
    contacts: Many[Annotated[Contact, BeforeValidator(lambda c: {"email": c} if isinstance(c, str) else c)]] = ()

    def emails_on(self, day: date) -> list[str]:
        return list(dict.fromkeys(c.email for c in self.contacts if c.email and c.serves_on(day)))

    def last_day_of(self, email: str, today: date) -> date | None:
        """The last day on which a present contact is one without a break. None if no end is set."""
        ends = {contact.until for contact in self.contacts if contact.email == email and contact.until}
        return min(
            (day for day in ends if today <= day < date.max and email not in self.emails_on(day + DAY)), default=None
        )
