"""The events of an enforcement case. A case is named by the id of its first step."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from monitor.model.events.base import Under
from monitor.model.fields import DIRECTORS, Cents, Id, Line, Many, Moment, Percent, Text, Word


class Step(Under):
    """A step of the pack's ladder, approved by whoever records it. With no `case`, it opens one."""

    roles = DIRECTORS
    type: Annotated[Literal["enforcement"], Word]
    step: Annotated[Id, Word]
    case: Id | None = None
    obligations: Many[Line] = Field((), description="Those whose closing cures the violation.")
    violation: Text | None = None
    remedy: Text | None = None
    until: Moment | None = Field(None, description="The deadline that it sets. The pack has a default.")
    provision: Line | None = Field(None, description="For a conviction: the section that was violated.")
    forfeiture: Cents | None = None
    leaves_open: Many[Line] = Field((), description="For work: the case's obligations that it did not put right.")


class Bill(Step):
    """Bills the case's costs, with simple interest at `rate` percent a year from the day of each."""

    type: Annotated[Literal["bill"], Word]  # type: ignore[assignment]
    step: Literal["bill"] = "bill"
    case: Id
    rate: Percent = Decimal(0)
    legal_costs: Cents = 0


class AboutStep(Under):
    event: Id


class Mailing(AboutStep):
    """A step's letter, or a notice of default, was mailed, received or returned."""

    type: Annotated[Literal["mailing"], Word]
    status: Annotated[Literal["mailed", "received", "returned"], Word]
    number: Line | None = Field(None, description="The certified-mail number.")


class Retraction(AboutStep):
    """Lifts a stop-work order, suspension or revocation."""

    roles = DIRECTORS
    type: Annotated[Literal["retraction"], Word]
    reason: Text


class Appeal(AboutStep):
    """A step was appealed, or a variance from it asked for."""

    type: Annotated[Literal["appeal"], Word]
    by: Line
    seeks: Annotated[Literal["reversal", "variance"], Word] = "reversal"


class Decision(AboutStep):
    """The outcome of the appeal named by `event`. If it is `granted`, the step falls."""

    type: Annotated[Literal["decision"], Word]
    outcome: Annotated[Literal["granted", "denied", "modified", "withdrawn"], Word]
    until: Moment | None = Field(None, description="A new deadline for the step.")


class CaseClosed(AboutStep):
    """Ends the case named by `event`."""

    roles = DIRECTORS
    type: Annotated[Literal["case_closed"], Word]
    reason: Text


FollowUpEvent = Mailing | Retraction | Appeal | Decision | CaseClosed
CaseEvent = Step | Bill | FollowUpEvent
