"""Maintenance agreements and their duties."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from monitor.model.errors import Problem, quoted, unknown
from monitor.model.extra import Extra, WithExtra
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
from monitor.model.inspections.cures import OwnCures, Stated
from monitor.model.obligations.schedule import Schedule
from monitor.model.records.base import Amendable, Named
from monitor.model.records.questions import Question

if TYPE_CHECKING:
    from monitor.model.records.places import Facility

ScheduleOrWords = Annotated[Schedule, BeforeValidator(lambda s: {"wording": s} if isinstance(s, str) else s)]

_ENGINEER = (
    r"(?:(?:licensed|registered|professional|qualified|certified|civil),? |an? )+(?:engineer\b(?!-)|p\.e\b|pe\b)"
)
_BY_AN_ENGINEER = re.compile(
    rf"\b(?:by|from|hire|have|retain) {_ENGINEER}(?! or\b)|\bengineer['\u2019]s (?:\w+ ){{0,2}}(?:inspec|certif)"
)
SIGNS_OF_AN_ENGINEER = ("engineer", "p.e", " pe", '"pe')
"""One of these is in the JSON of every duty that needs one."""
_THE_TOWNS = re.compile(r"\b(?:city|village|town|county|municipal) engineer")


class Duty(WithExtra):
    id: Id
    task: Line | None = None
    schedule: Annotated[Many[ScheduleOrWords], Field(max_length=20)]
    wording: Text | None = None
    """The agreement's own words for the schedule."""
    meanings: Extra = ()
    """The town's meanings of terms in those words, as they were when the words were read."""
    facility: Id | None = None
    clause: Line | None = None
    starts: Day | None = None
    party: Id | None = None
    remind: Length | None = None
    estimate: Cents | None = None
    """What doing it once may cost."""
    signed_by: Annotated[Literal["engineer", "anyone"] | None, Word] = None
    """If it is not stated, the task's words decide."""

    @field_validator("schedule", mode="before")
    @classmethod
    def _not_empty(cls, given: Any) -> Any:
        if given == []:
            raise ValueError("is empty; write it like {every: 6 months}, or in words such as 'twice a year'")
        return given

    @property
    def needs_engineer(self) -> bool:
        """Whether its owner must send a licensed engineer's signed inspection."""
        if self.signed_by:
            return self.signed_by == "engineer"
        words = _THE_TOWNS.sub("", f"{self.task or ''} {self.wording or ''}".casefold())
        return bool(("inspect" in words or "certif" in words) and _BY_AN_ENGINEER.search(words))


def following_problems(duties: Sequence[Duty]) -> Iterator[Problem]:
    """A duty that follows none of the others would never fall due."""
    for index, duty in enumerate(duties):
        place = ("duties", index, "schedule")
        for followed in (one.after for one in duty.schedule if one.after):
            others = [other.id for other in duties if other is not duty]
            if followed == duty.id:
                yield Problem(place, "cannot follow itself; use {every: ..., from: completion}")
            elif followed not in others:
                yield Problem(place, f"{quoted(duty.id)} follows another duty, but {unknown('duty', followed, others)}")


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
    facilities: Many[Id] = ()
    """Those that it is for, where that is not the whole site. A duty that names no facility is for these."""
    duties: Many[Duty] = ()
    repeats: Many[Id] = ()
    """The ids of the duties that a merge dropped, since each repeated another."""
    questions: Many[Question] = ()
    cure: Stated | None = None
    """In place of the pack's period for a finding of no kind."""
    cure_clause: Line | None = None
    cures: OwnCures = ()
    """Each takes the place of the pack's kind with its id, or adds one."""

    @model_validator(mode="after")
    def _ends_after_it_begins(self) -> Self:
        if self.ends and self.ends < self.effective:
            raise ValueError(f"it ends on {self.ends}, before it takes effect on {self.effective}")
        return self

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.settled]

    def has_ended(self, day: date) -> bool:
        return bool(self.ends and self.ends < day)

    @property
    def named(self) -> list[str]:
        """The facilities that it lists, or has a duty for."""
        return list(dict.fromkeys([*self.facilities, *(duty.facility for duty in self.duties if duty.facility)]))

    def leaves_out(self, facility_id: str) -> bool:
        """Whether it is for other facilities only, so that none of its duties bears on this one."""
        return bool(self.facilities) and facility_id not in self.named

    def covers(self, facility: "Facility", day: date) -> bool:
        """One that names no facility is for the whole site."""
        named = self.named
        return (
            facility.site == self.site
            and (not named or facility.id in named)
            and self.effective <= day <= (self.ends or day)
        )
