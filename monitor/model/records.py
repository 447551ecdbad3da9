"""What a records file describes: people, gauges, places, and the promises made about them."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, field_validator, model_validator

from monitor.model.extra import Extra, WithExtra
from monitor.model.fields import (
    Cents,
    Day,
    Email,
    Id,
    Latitude,
    Length,
    Line,
    Longitude,
    Many,
    Role,
    Text,
    Value,
    Word,
)
from monitor.model.named import Named, Record
from monitor.model.rain import Gauges
from monitor.model.schedule import Schedule

CITY = "city"
"""The party that needs no record. What it owes goes to staff."""


class Staff(Record):
    """One role of one person. A person with two roles is listed twice."""

    noun = "staff"
    email: Email
    role: Role = "staff"
    name: Line | None = None
    active: bool = True

    @property
    def name_in_store(self) -> str:
        return f"{self.email} ({self.role})"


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


class Located(WithExtra, Named):
    latitude: Latitude | None = None
    longitude: Longitude | None = None

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("give both latitude and longitude, or neither")
        return self


class Facility(Located):
    noun = "facility"
    type: Line | None = None
    name: Line | None = None
    site: Id | None = None
    ownership: Annotated[Literal["public", "private"] | None, Word] = None
    """If it is not stated, it follows from who is responsible."""

    @property
    def parent(self) -> str | None:
        return self.site


class Amendable(Named):
    amended: Day | None = None


class Site(Amendable, Located):
    noun = "site"
    name: Line | None = None
    address: Line | None = None
    gauge: Id | None = None
    backup_gauge: Id | None = None
    parcels: Many[Id] = ()
    facts: Extra = ()
    """Those that the rule pack asks for, to tell which permits and standards apply."""
    facilities: Many[Facility] = Field((), exclude=True)  # Each is stored as a record of its own.

    @property
    def gauges(self) -> Gauges | None:
        return Gauges(self.gauge, self.backup_gauge or "") if self.gauge else None


_ScheduleOrWords = Annotated[Schedule, BeforeValidator(lambda s: {"wording": s} if isinstance(s, str) else s)]


class Duty(WithExtra):
    id: Id
    task: Line | None = None
    schedule: Annotated[Many[_ScheduleOrWords], Field(max_length=20)]
    wording: Text | None = None
    """The agreement's own words for the schedule."""
    facility: Id | None = None
    clause: Line | None = None
    starts: Day | None = None
    party: Id | None = None
    remind: Length | None = None
    estimate: Cents | None = None
    """What doing it once may cost."""

    @field_validator("schedule", mode="before")
    @classmethod
    def _not_empty(cls, given: Any) -> Any:
        if given == []:
            raise ValueError("is empty; write it like {every: 6 months}, or in words such as 'twice a year'")
        return given


class AtSite(Named):
    """What obligations are owed under."""

    site: Id
    party: Id
    track_from: Day | None = None

    @property
    def parent(self) -> str:
        return self.site


class Agreement(WithExtra, AtSite, Amendable):
    noun = "agreement"
    effective: Day
    ends: Day | None = None
    document: Line | None = None
    supersedes: Id | None = None
    provisions: Many[Annotated[Id, Word]] = ()
    """Those of the rule pack's list that it has been found to contain."""
    duties: Many[Duty] = ()

    @model_validator(mode="after")
    def _ends_after_it_begins(self) -> Self:
        if self.ends and self.ends < self.effective:
            raise ValueError(f"it ends on {self.ends}, before it takes effect on {self.effective}")
        return self

    def has_ended(self, day: date) -> bool:
        return bool(self.ends and self.ends < day)

    def covers(self, facility: Facility, day: date) -> bool:
        """One whose duties name no facility is for the whole site."""
        named = {duty.facility for duty in self.duties} - {None}
        return (
            facility.site == self.site
            and (not named or facility.id in named)
            and self.effective <= day <= (self.ends or day)
        )


PermitType = Annotated[Literal["erosion", "stormwater"], Word]


class Permit(AtSite, Amendable):
    noun = "permit"
    type: PermitType
    planned_start: Day | None = None
    building_permit_ends: Day | None = None


class Guarantee(WithExtra, Named):
    noun = "guarantee"
    under: Id
    instrument: Annotated[Line | None, Word] = None
    construction: Cents = 0
    maintenance: Cents = 0
    expires: Day | None = None
    issuer: Line | None = None
    number: Line | None = None
    posted_by: Id | None = None
    posted_on: Day | None = None
    evergreen: bool = False
    """It renews each year unless the issuer gives notice."""
    perpetual: bool = False
    """It says that it never expires, which the law does not allow of a letter of credit."""

    @model_validator(mode="after")
    def _holds_money(self) -> Self:
        if not self.construction and not self.maintenance:
            raise ValueError("needs an amount for 'construction', 'maintenance' or both")
        if self.perpetual and (self.expires or self.evergreen):
            raise ValueError("one that is perpetual has no expiry date, and is not evergreen")
        return self

    @property
    def is_letter(self) -> bool:
        return "letter_of_credit" in (self.instrument or "")

    @property
    def title(self) -> str:
        return " ".join(filter(None, [(self.instrument or "guarantee").replace("_", " "), self.number or self.id]))

    @property
    def parent(self) -> str:
        return self.under


R = TypeVar("R", bound=Record, covariant=True)


@dataclass(frozen=True)
class Version(Generic[R]):
    record: R
    number: int
    recorded_at: datetime
    recorded_by: str
    applies_from: date | None
    """None if it has applied from the beginning."""
