"""Events as they stand in the record."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from monitor.model.events.any_event import AnyEvent
from monitor.model.events.base import Void


@dataclass(frozen=True)
class Entry:
    """An event as it stands in the record."""

    id: str
    under: str
    event: AnyEvent
    recorded_at: datetime
    recorded_by: str


def standing(entries: Iterable[Entry]) -> list[Entry]:
    """Without the voids and what they cancel."""
    entries = list(entries)
    voided = {entry.event.event for entry in entries if isinstance(entry.event, Void)}
    return [entry for entry in entries if entry.id not in voided and not isinstance(entry.event, Void)]
