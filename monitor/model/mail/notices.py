"""Telling one person one thing."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

Topic = Literal[
    "source", "cell", "storm", "under", "event", "party", "guarantee", "obligation", "duty", "report", "inspector"
]
"""What a notice can be about, and what reconcile can have in its queue."""
OF_RAIN: tuple[Topic, ...] = ("source", "cell")
OF_INSTRUMENTS: tuple[Topic, ...] = ("storm", "under")
"""Their subjects are agreements, permits and facilities."""

CHANNEL = "channel:"
"""Starts the address of a channel, such as a text message or Slack. No email address can."""

Told = Mapping[tuple[str, str], datetime]
"""When each (address, stage) was last sent on one subject."""


class Notice(NamedTuple):
    to: str
    stage: str
    obligation: str | None = None


class Announcement(NamedTuple):
    """Something that is said once, because a person did something, and not because a date came."""

    stage: str
    heading: str
    title: str
    lead: str = ""
    facts: Sequence[tuple[str, str]] = ()
    next_step: str = ""
    party: str | None = None
    """Whose page the mail leads to."""
    invited_for: str | None = None
    """The obligation whose form it leads to, for an engineer who is invited."""


class Overdue(NamedTuple):
    """The little that chasing a duty needs to know of an obligation that is, or will be, overdue."""

    id: str
    party: str
    deadline: datetime
    behind_since: datetime
