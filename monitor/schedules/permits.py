"""Where a permit stands, from its milestones."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from monitor.model.calendar import DAY, INSTANT
from monitor.model.events import Entry, Event
from monitor.model.history import History
from monitor.model.obligations import Obligation
from monitor.model.permit_events import Extended, Milestone, step_of
from monitor.model.records import Permit
from monitor.model.times import FAR_AHEAD
from monitor.schedules.timer import Timer

_STATUSES = ("applied", "issued", "denied", "abandoned")


class Approval(NamedTuple):
    day: date
    entry: Entry | None
    """None if it came through silence."""


class Life(NamedTuple):
    approved: Approval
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


def silences(history: History, now: datetime) -> list[Obligation]:
    """The reviews that ran out, and so approved the application."""
    clocks = (clock for clock in history.clocks if clock.silence_approves)
    return [o for clock in clocks for o in Timer(history, clock).run(now) if o.outcome == "missed" and not o.closed_by]


def approval(history: History, now: datetime) -> Approval | None:
    """The latest, since a permit that is issued again starts a new life."""
    day = history.calendar.day
    found = [Approval(day(review.due), None) for review in silences(history, now)]
    found += [Approval(day(e.at), entry) for entry, e in history.events(Milestone) if e.type == "issued"]
    return max(reversed(found), key=lambda one: one.day, default=None)


def life(history: History, now: datetime) -> Life | None:
    permit, terms = history.record, history.permit_rules and history.permit_rules.life
    if not isinstance(permit, Permit) or not terms or not (approved := approval(history, now)):
        return None
    ends = [history.calendar.day_after(approved.day, terms.lasts)]
    ends += [permit.building_permit_ends] if terms.or_building_permit and permit.building_permit_ends else []
    since = [pair for pair in history.events(Extended) if history.calendar.day(pair[1].at) >= approved.day]
    return Life(approved, max(ends), since)


def permit_status(history: History, now: datetime) -> str:
    calendar, rules = history.calendar, history.permit_rules
    if first(history, rules.closed_by if rules else "stabilized"):
        return "closed"
    steps = [(calendar.start(e.at), str(e.type)) for _, e in history.events(Milestone) if e.type in _STATUSES]
    steps += [(review.deadline, "deemed_approved") for review in silences(history, now)]
    status = "recorded"
    for _, step in sorted(steps, key=lambda one: one[0]):
        if (status, step) != ("deemed_approved", "denied"):  # A refusal then comes too late.
            status = step
    lasting = life(history, now) if status in ("issued", "deemed_approved") else None
    return "expired" if lasting and lasting.expires < calendar.day(now) else status
