"""The events of a hand-over (as-builts, the final inspection and the transfer), and the end of a facility."""

from typing import Annotated, Literal

from pydantic import Field

from monitor.model.events.base import Event, Under
from monitor.model.fields import (
    Id,
    Line,
    Many,
    Text,
    Word,
)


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


class Retired(Event):
    """The facility was filled in, or never built. Nothing more is owed for it."""

    type: Annotated[Literal["retired"], Word]
    facility: Id
    reason: Text


HandoverEvent = Transfer | FinalInspection | AsBuilt
