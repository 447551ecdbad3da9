"""The state that the steps of one reconcile share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from monitor.model.notices import CHANNEL, Topic
from monitor.model.obligations import Obligation
from monitor.model.records import Party, Staff
from monitor.notify.stages import Directory
from monitor.store import records
from monitor.store.session import Session

NextLooks = Mapping[str, datetime | None]


@dataclass
class Sweep:
    session: Session
    to_look_at: dict[Topic, set[str]] = field(default_factory=lambda: defaultdict(set))
    changed: list[tuple[Obligation | None, Obligation]] = field(default_factory=list)
    """Each obligation that was written, before and after."""
    under_review: dict[str, datetime] | None = None
    """Read once, by the first step that needs it."""


def directory(session: Session, parties: Iterable[str] = ()) -> Directory:
    db, channels = session.db, [CHANNEL + name for name in session.rules.settings.channels]
    return Directory(
        list(records.every(db, Staff).values()), records.named(db, Party, parties), session.today, channels
    )
