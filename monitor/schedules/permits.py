"""Where a permit stands, from its milestones."""

from collections.abc import Iterator
from datetime import datetime

from monitor.model.calendar import INSTANT
from monitor.model.events import Milestone
from monitor.model.history import History
from monitor.model.times import FAR_AHEAD

_STATUS_AFTER = {"applied": "applied", "issued": "issued", "denied": "denied"}


def first(history: History, milestone: str) -> datetime | None:
    times = (history.calendar.start(e.at) for _, e in history.events(Milestone) if e.type == milestone)
    return next(times, None)


def working_spells(history: History) -> Iterator[tuple[datetime, datetime]]:
    """From the start of work to stabilization, less the pauses. Both ends of a spell are inside it."""
    since, started = None, False
    for _, milestone in history.events(Milestone):
        at = history.calendar.start(milestone.at)
        if milestone.type == "work_started" or (started and milestone.type == "work_resumed"):
            since, started = since or at, True
        elif milestone.type in ("work_paused", "stabilized"):
            if since:
                yield since, at - INSTANT
            since = None
            if milestone.type == "stabilized":
                return
    if since:
        yield since, FAR_AHEAD


def permit_status(history: History) -> str:
    if first(history, "stabilized"):
        return "closed"
    steps = [_STATUS_AFTER[e.type] for _, e in history.events(Milestone) if e.type in _STATUS_AFTER]
    return steps[-1] if steps else "recorded"
