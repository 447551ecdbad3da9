"""The events of a hand-over: as-builts, the final inspection and the transfer."""

from typing import Annotated, Literal

from pydantic import Field

from monitor.model.events.base import Under
from monitor.model.fields import (
    Id,
    Line,
    Many,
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


HandoverEvent = Transfer | FinalInspection | AsBuilt
