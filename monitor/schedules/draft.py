"""An obligation while its events are replayed, and what each event does to it."""

from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from operator import attrgetter
from typing import Any, assert_never

from monitor.model.calendar import Calendar
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import DutyEvent, Extension, Waiver, Work
from monitor.model.obligations.obligation import Kind, Obligation, Outcome, duty_key
from monitor.model.times import When

_values = attrgetter(*(field.name for field in fields(Obligation)))


class Draft(Obligation):
    """The fields that are listed again here can be set. Only what `frozen` gives leaves this package."""

    __setattr__ = object.__setattr__
    __delattr__ = object.__delattr__  # Only with both does Python set a field at full speed.

    due: When
    first_due: When
    deadline: datetime
    basis: str
    outcome: Outcome | None
    closed_by: str | None
    closed_at: datetime | None
    extended_by: str | None
    notices_from: datetime
    behind_since: datetime | None
    party: str
    site: str
    facility: str | None
    task: str
    clause: str | None
    remind: str | None
    version: int | None

    def close(self, outcome: Outcome, by: str | None, at: datetime | None) -> None:
        self.outcome = outcome
        self.closed_by = by
        self.closed_at = at

    def frozen(self) -> Obligation:
        return Obligation(*_values(self))


def id_pattern(under: str, duty: str, number: int) -> tuple[str, str]:
    """What stands before and after the key, in the ids of a duty's series of this number."""
    return duty_key(under, duty), f"~{number}" if number > 1 else ""


def maker(under: str, duty: str, number: int, kind: Kind, calendar: Calendar) -> Callable[..., Draft]:
    """Of the obligations of one series."""
    prefix, suffix = id_pattern(under, duty, number)

    def new(key: str, opens: When, due: When, arises: datetime, basis: str, **trigger: Any) -> Draft:
        obligation_id = f"{prefix}:{key}{suffix}"
        return Draft(obligation_id, under, duty, kind, opens, due, due, arises, calendar.end(due), basis, **trigger)

    return new


def settle(obligation: Draft, entry: Entry, event: DutyEvent, calendar: Calendar) -> bool:
    """Apply one event to the obligation that it is for. Returns whether it closed it."""
    at = calendar.start(event.at)
    outcome: Outcome
    match event:
        case Extension():
            _extend(obligation, entry, event, calendar)
            return False
        case Work():
            outcome = "done" if at <= obligation.deadline else "late"
        case Waiver():
            if event.until:  # A standing one goes by due dates, in `Excuses`.
                return False
            outcome = "waived"
        case _:
            assert_never(event)
    if obligation.outcome not in (None, "missed"):
        return False
    obligation.close(outcome, entry.id, at)
    return True


def _extend(obligation: Draft, entry: Entry, extension: Extension, calendar: Calendar) -> None:
    if obligation.storm_end and calendar.end(extension.until) <= calendar.end(obligation.first_due):
        return  # The storm has gone on since, and gives more time than this did.
    obligation.due = extension.until
    obligation.deadline = calendar.end(extension.until)
    obligation.extended_by = entry.id
    obligation.notices_from = entry.recorded_at
    if obligation.closed_at and obligation.closed_at <= obligation.deadline:
        # More time, granted afterwards, makes late work timely and gives a missed period another chance.
        if obligation.outcome == "late":
            obligation.outcome = "done"
        elif obligation.outcome == "missed":
            obligation.outcome = None
            obligation.closed_by = None
            obligation.closed_at = None
