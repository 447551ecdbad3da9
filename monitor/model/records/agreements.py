"""Maintenance agreements and their duties."""

from datetime import date
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from monitor.model.extra import WithExtra
from monitor.model.fields import (
    Cents,
    Day,
    Id,
    Length,
    Line,
    Many,
    Text,
    Word,
)
from monitor.model.obligations.schedule import Schedule
from monitor.model.records.base import Amendable, Named
from monitor.model.records.places import Facility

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
    repeats: Many[Id] = ()
    """The ids of the duties that a merge dropped, since each repeated another."""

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
