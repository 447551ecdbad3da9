"""What a records file describes: people, gauges, places, and the promises made about them."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, field_validator, model_validator

from monitor.model.errors import quoted
from monitor.model.fields import Cents, Day, Email, Id, Length, Line, Many, Role, Text, Unit, Value, Word
from monitor.model.schedule import Schedule

CITY = "city"
"""The party that needs no record. What it owes goes to staff."""


class Record(Value):
    noun: ClassVar[str]

    @property
    def name_in_store(self) -> str:
        raise NotImplementedError

    @property
    def parent(self) -> str | None:
        """The id of the record that this one belongs to."""
        return None


class Named(Record):
    id: Id

    @property
    def name_in_store(self) -> str:
        return self.id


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


class Party(Named):
    noun = "party"
    name: Line | None = None
    kind: Annotated[Line | None, Word] = None
    address: Text | None = None
    contacts: Many[Annotated[Contact, BeforeValidator(lambda c: {"email": c} if isinstance(c, str) else c)]] = ()


class Source(Named):
    noun = "source"
    measures: Annotated[Literal["rain", "level", "sediment"], Word] = "rain"
    kind: Annotated[Literal["increment"] | None, Word] = None
    unit: Unit
    name: Line | None = None
    key: Text | None = Field(None, exclude=True, repr=False)

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if set(self.id) & set("/+#"):
            raise ValueError("a source's id is part of its address, so it cannot hold /, + or #")
        if self.measures == "rain" and not self.kind:
            raise ValueError("a rain gauge needs 'kind: increment', to confirm that each value is new rain")
        if self.measures != "rain" and self.kind:
            raise ValueError("only a rain gauge has a 'kind'")
        return self


class Facility(Named):
    noun = "facility"
    type: Line | None = None
    name: Line | None = None
    site: Id | None = None

    @property
    def parent(self) -> str | None:
        return self.site


class Amendable(Named):
    amended: Day | None = None


class Site(Amendable):
    noun = "site"
    name: Line | None = None
    address: Line | None = None
    gauge: Id | None = None
    parcels: Many[Id] = ()
    facilities: Many[Facility] = Field((), exclude=True)  # Each is stored as a record of its own.


class Duty(Value):
    id: Id
    task: Line | None = None
    schedule: Annotated[Many[Schedule], Field(max_length=20)]
    facility: Id | None = None
    clause: Line | None = None
    starts: Day | None = None
    party: Id | None = None
    remind: Length | None = None

    @field_validator("schedule", mode="before")
    @classmethod
    def _fields_not_words(cls, given: Any) -> Any:
        if isinstance(given, str) or given == []:
            raise ValueError(f"{quoted(given)} is not a schedule; write it like {{every: 6 months}}")
        return given


class AtSite(Named):
    """What obligations are owed under."""

    site: Id
    party: Id
    track_from: Day | None = None

    @property
    def parent(self) -> str:
        return self.site


class Agreement(AtSite, Amendable):
    noun = "agreement"
    effective: Day
    ends: Day | None = None
    document: Line | None = None
    duties: Many[Duty] = ()

    @model_validator(mode="after")
    def _ends_after_it_begins(self) -> Self:
        if self.ends and self.ends < self.effective:
            raise ValueError(f"it ends on {self.ends}, before it takes effect on {self.effective}")
        return self


PermitType = Annotated[Literal["erosion", "stormwater"], Word]


class Permit(AtSite, Amendable):
    noun = "permit"
    type: PermitType


class Guarantee(Named):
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

    @model_validator(mode="after")
    def _holds_money(self) -> Self:
        if not self.construction and not self.maintenance:
            raise ValueError("needs an amount for 'construction', 'maintenance' or both")
        return self

    @property
    def parent(self) -> str:
        return self.under


class Records(Value):
    """A records file. Its events are read one by one, since a scenario goes on after a refused one."""

    staff: Many[Staff] = ()
    parties: Many[Party] = ()
    sources: Many[Source] = ()
    sites: Many[Site] = ()
    agreements: Many[Agreement] = ()
    permits: Many[Permit] = ()
    guarantees: Many[Guarantee] = ()
    events: Many[Any] = ()


R = TypeVar("R", bound=Record, covariant=True)


@dataclass(frozen=True)
class Version(Generic[R]):
    record: R
    number: int
    recorded_at: datetime
    recorded_by: str
    applies_from: date | None
    """None if it has applied from the beginning."""
