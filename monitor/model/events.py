"""Things that happened. An event is never edited or deleted; a later `void` cancels it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from monitor.model.extra import WithExtra
from monitor.model.fields import (
    FIELD_ROLES,
    Id,
    Line,
    Many,
    Moment,
    Number,
    Role,
    Text,
    Value,
    Word,
)


class Event(Value):
    roles: ClassVar[frozenset[Role]] = FIELD_ROLES
    """Who may record it, and void it."""

    type: str
    at: Moment
    id: Id | None = None
    by: Line | None = None
    note: Text | None = None
    recorded: Moment | None = Field(None, exclude=True, description="Used by scenarios only.")

    @property
    def name(self) -> str:
        """Its own id, or else one that the same content always gets."""
        return self.id or f"{self.type}-{sha256(self.as_json().encode()).hexdigest()[:12]}"


class Under(Event):
    under: Id


class Finding(Value):
    id: Id
    text: Text
    due: Moment | None = None


class Checked(Value):
    item: Line
    result: Annotated[Literal["ok", "problem", "not_applicable"], Word]
    note: Text | None = None


class Measurement(Value):
    name: Line
    value: Number
    unit: Line


class AboutDuties(Under):
    obligations: Many[Line] = Field((), description="Ids of the obligations that this stays bound to.")

    @property
    def named(self) -> tuple[str, ...]:
        raise NotImplementedError


class Work(WithExtra, AboutDuties):
    """An inspection or a maintenance visit."""

    type: Annotated[Literal["work"], Word]
    duties: Many[Id]
    by: Line
    phase: Line | None = Field(None, description="Required under a permit.")
    findings: Many[Finding] = ()
    facility: Id | None = None
    checklist: Many[Checked] = ()
    measurements: Many[Measurement] = ()
    kind: Annotated[Literal["inspection", "maintenance"] | None, Word] = None
    done_by: Annotated[Literal["city", "owner"] | None, Word] = Field(None, description="On whose behalf.")

    @property
    def named(self) -> tuple[str, ...]:
        return self.duties


class AboutOneDuty(AboutDuties):
    duty: Id

    @property
    def named(self) -> tuple[str, ...]:
        return (self.duty,)


class Extension(AboutOneDuty):
    """Moves one obligation's deadline."""

    type: Annotated[Literal["extension"], Word]
    until: Moment


class Waiver(AboutOneDuty):
    """Closes one obligation with no work done."""

    type: Annotated[Literal["waiver"], Word]
    reason: Text


class Transfer(Under):
    """Responsibility passes to another party, from that day on."""

    type: Annotated[Literal["transfer"], Word]
    to: Id
    approved_by: Line
    defects: Many[Line] = Field((), description="Ids of the open defects that were gone through before it.")


class FinalInspection(Under):
    """Construction passed its final inspection."""

    type: Annotated[Literal["final_inspection"], Word]
    by: Line


class AsBuilt(Under):
    """Record drawings were submitted."""

    type: Annotated[Literal["as_built"], Word]
    engineer: Line
    license: Line


class Void(Event):
    """Cancels an earlier event. Each role may void what it may record."""

    roles = FIELD_ROLES | {"finance"}
    type: Annotated[Literal["void"], Word]
    event: Id
    reason: Text


@dataclass(frozen=True)
class Entry:
    """An event as it stands in the record."""

    id: str
    under: str
    event: Event
    recorded_at: datetime
    recorded_by: str


def standing(entries: Iterable[Entry]) -> list[Entry]:
    """Without the voids and what they cancel."""
    entries = list(entries)
    voided = {entry.event.event for entry in entries if isinstance(entry.event, Void)}
    return [entry for entry in entries if entry.id not in voided and not isinstance(entry.event, Void)]
