"""The usual duties of each type of facility."""

from typing import Annotated

from monitor.model.fields import Cents, Id, Line, Many, Value, Word


class UsualDuty(Value):
    id: Id
    task: Line
    when: Line
    """In words."""
    estimate: Cents | None = None


class Template(Value):
    limits: Line = "None is stated."
    duties: Many[UsualDuty]


class Templates(Value):
    facilities: dict[Annotated[Id, Word], Template]
