"""The city's users and their roles."""

from monitor.model.fields import (
    Email,
    Line,
    Role,
)
from monitor.model.records.base import Record


class Staff(Record):
    """One role of one person. A person with two roles is listed twice."""

    noun = "staff"
    email: Email
    role: Role = "staff"
    name: Line | None = None
    active: bool = True
    corrected_to: Email | None = None
    """The address under which this person is now listed."""

    @property
    def id_in_store(self) -> str:
        return f"{self.email} ({self.role})"
