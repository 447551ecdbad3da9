"""The state that the steps of one reconcile share."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from monitor.model.mail.notices import Topic
from monitor.model.obligations.obligation import Obligation
from monitor.store.session import Session

NextRuns = Mapping[str, datetime | None]


@dataclass
class Sweep:
    session: Session
    queued: dict[Topic, set[str]] = field(default_factory=lambda: defaultdict(set))
    changed: list[tuple[Obligation | None, Obligation]] = field(default_factory=list)
    """Each obligation that was written, before and after."""
    under_review: dict[str, datetime] | None = None
    """Read once, by the first step that needs it."""
    resume_at: datetime | None = None
    """In a slice, a step may leave some of a subject's work, and give this as its next time."""
    lists_new: bool = True
    """Whether `changed` takes new obligations too. An import may make too many to hold twice."""
