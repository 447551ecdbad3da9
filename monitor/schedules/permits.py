"""Where a permit stands, from its milestones."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from monitor.model.calendar import DAY, INSTANT
from monitor.model.events.base import Event
from monitor.model.events.entries import Entry
from monitor.model.events.permits import Extended, step_of
from monitor.model.permits.permit import Permit
from monitor.model.records.history import History
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.schedules.timer import Timer

DECIDING = ("applied", "issued", "denied", "abandoned")
IN_FORCE = ("issued", "deemed_approved")
STATUSES = frozenset({"recorded", *DECIDING, *IN_FORCE, "expired", "closed"})


class Decision(NamedTuple):
    step: str
    day: date
    entry: Entry | None
    """None if it came through silence."""


class Life(NamedTuple):
    approved: Decision
    first_expiry: date
    extensions: list[tuple[Entry, Extended]]

    @property
    def days_extended(self) -> int:
        return sum(extension.days for _, extension in self.extensions)

    @property
    def expires(self) -> date:
        return self.first_expiry + self.days_extended * DAY


def first(history: History, step: str) -> datetime | None:
    return next((history.calendar.start(e.at) for _, e in history.events(Event) if step_of(e) == step), None)


def span_of_duties(history: History) -> tuple[datetime | None, datetime | None]:
    """When the pack's duties began to be owed, and when they ended."""
    ends = filter(None, (first(history, step) for step in history.circumstances.closing))
    return first(history, history.circumstances.opening), min(ends, default=None)


def working_spells(history: History) -> Iterator[tuple[datetime, datetime]]:
    """From the start of its duties to their end, less the pauses. Both ends of a spell are inside it."""
    opening = history.circumstances.opening
    closing = history.circumstances.closing
    steps = {opening, "work_paused", "work_resumed", *closing}
    since = None
    started = False
    at = LONG_AGO
    for event in (entry.event for _, entry in history.in_turn if step_of(entry.event) in steps):
        at = max(at, history.calendar.start(event.at))
        is_renewal = started and event.type == "issued"
        if (event.type == opening and not is_renewal) or (started and event.type == "work_resumed"):
            since = since or at
            started = True
        elif step_of(event) in ("work_paused", *closing):
            if since:
                yield since, at - INSTANT
            since = None
            if step_of(event) in closing:
                return
    if since:
        yield since, FAR_AHEAD


def under_way(history: History) -> Iterator[tuple[date, date]]:
    """The first and last days of construction, pauses included. An abandoned project may be taken up again."""
    since = None
    for event in (entry.event for _, entry in history.in_turn):
        day = history.calendar.day(event.at)
        if event.type in ("work_started", "work_resumed"):
            since = since or (day if first(history, "work_started") else None)
        elif step_of(event) in ("abandoned", "final_inspection", "stabilized", *history.circumstances.closing):
            if since:
                yield since, day
            since = None
            if event.type != "abandoned":
                return
    if since:
        yield since, date.max


def decisions(history: History, now: datetime) -> list[Decision]:
    """Applications, and what became of each."""
    day = history.calendar.day
    found = [(at, Decision(e.event.type, day(e.event.at), e)) for at, e in history.in_turn if e.event.type in DECIDING]
    for clock in (clock for clock in history.clocks if clock.silence_approves):
        silent = (one for one in Timer(history, clock).run(now) if one.outcome == "missed" and not one.closed_by)
        found += [(review.deadline, Decision("deemed_approved", day(review.due), None)) for review in silent]
    return [decision for _, decision in sorted(found, key=lambda pair: pair[0])]


def approvals(history: History, now: datetime) -> list[Decision]:
    """Issuing a permit that silence has approved takes that approval's place."""
    found: list[Decision] = []
    is_silent = False
    for decision in decisions(history, now):
        if decision.step in IN_FORCE:
            found[len(found) - (is_silent and decision.step == "issued") :] = [decision]
        is_silent = decision.step == "deemed_approved" or (is_silent and decision.step == "denied")
    return found


def approval(history: History, now: datetime) -> Decision | None:
    return next(reversed(approvals(history, now)), None)


def lives(history: History, now: datetime) -> list[Life]:
    """One for each time that it was approved."""
    permit = history.record
    terms = history.permit_rules and history.permit_rules.life
    day = history.calendar.day
    if not isinstance(permit, Permit) or not terms:
        return []
    other = [permit.building_permit_ends] if terms.or_building_permit and permit.building_permit_ends else []
    found = [
        Life(one, max([history.calendar.day_after(one.day, terms.lasts), *other]), [])
        for one in approvals(history, now)
    ]
    for entry, extension in history.events(Extended) if found else ():
        begun = (one for one in reversed(found) if one.approved.day <= day(extension.at))
        next(begun, found[0]).extensions.append((entry, extension))
    return found


def life(history: History, now: datetime) -> Life | None:
    return next(reversed(lives(history, now)), None)


def permit_status(history: History, now: datetime) -> str:
    if first(history, history.permit_rules.closed_by if history.permit_rules else "stabilized"):
        return "closed"
    status = "recorded"
    expires = date.max
    ends = {one.approved: one.expires for one in lives(history, now)}
    for decision in decisions(history, now):
        # A permit stays in force through a later application or refusal.
        if decision.step in (*IN_FORCE, "abandoned") or status not in IN_FORCE or expires < decision.day:
            status = decision.step
            expires = ends.get(decision, date.max)
    return "expired" if expires < history.calendar.day(now) else status
