"""What every event has, and the void that cancels one. An event is never edited or deleted."""

from hashlib import sha256
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from monitor.model.doubts import raise_doubt
from monitor.model.fields import (
    FIELD_ROLES,
    Id,
    Line,
    Moment,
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
    confirmed: bool = Field(False, exclude=True, description="Records it although it looks like a slip.")

    @property
    def entry_id(self) -> str:
        """Its own id, or else one that the same content always gets."""
        return self.id or f"{self.type}-{sha256(self.as_json().encode()).hexdigest()[:12]}"

    def doubt(self, cause: str, *place: str | int) -> None:
        """Asks before it is recorded. `cause` says what is odd, and what recording it would do."""
        if not self.confirmed:
            raise_doubt(cause, *place)

    @property
    def is_from_form(self) -> bool:
        """Every form says whether it is confirmed. A program that does the same is asked the same questions."""
        return "confirmed" in self.model_fields_set

    def query(self, cause: str, *place: str | int) -> None:
        """A lesser doubt. It is put only to a form."""
        if self.is_from_form:
            self.doubt(cause, *place)


class Under(Event):
    under: Id


class Void(Event):
    """Cancels an earlier event. Each role may void what it may record."""

    roles = FIELD_ROLES | {"finance"}
    type: Annotated[Literal["void"], Word]
    event: Id
    reason: Text
