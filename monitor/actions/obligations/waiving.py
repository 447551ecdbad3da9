"""Grants, ends or undoes many standing waivers together: all or none, and only as they were previewed."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from hashlib import sha256

from monitor import progress
from monitor.actions.records.at_once.running import EVENT_SIZE, all_at_once, clear_backlog, work_out
from monitor.actions.records.events import add_event
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.model.events.entries import Entry
from monitor.model.fields import Day, Line, Role, Text, Value
from monitor.model.obligations.waivers import StandingWaiver
from monitor.schedules.waivers.offers import pause_of
from monitor.store.obligations import obligations
from monitor.store.obligations.obligations import Change
from monitor.store.records import events, histories
from monitor.store.session import Session

Fields = Mapping[str, object]
Planned = Callable[[Session], Sequence[Fields]]
"""The events that a step comes to, as the records stand. They lack their `id` and `at`."""


class Grant(Value):
    since: Day
    until: Day
    reason: Text
    by: Line | None = None
    note: Text | None = None


@dataclass(frozen=True)
class Effect:
    entries: list[Entry]
    changes: list[Change]
    """The obligations whose outcome or deadline it changes."""

    @property
    def fingerprint(self) -> str:
        recorded = [entry.event.as_dict() | {"at": None, "id": None} for entry in self.entries]
        changed = [(new.id, old and old.outcome, new.outcome) for old, new in self.changes]
        return sha256(repr((recorded, changed)).encode()).hexdigest()


class _Moved(Exception):
    """The effect is no longer the one that was previewed."""


def granting(session: Session, grant: Grant, duties: Mapping[str, Iterable[str]], from_pause: bool) -> list[Fields]:
    """`duties` are by agreement or permit. One that is already waived for those days is passed over."""
    if grant.until < grant.since:
        raise BadInput("is before the first day", "until")
    planned: list[Fields] = []
    for under, history in sorted(histories.load(session.db, session.rules, duties, visits=False).items()):
        pause = pause_of(history) if from_pause else None
        first = max(grant.since, history.calendar.day(pause.at)) if pause else grant.since
        waived = {one.event.duty for one in history.waivers if one.holds(first) and one.holds(grant.until)}
        shared = {"type": "waiver", "under": under, "from": first} | grant.model_dump(exclude={"since"})
        planned += [shared | {"duty": duty} for duty in duties[under] if duty not in waived and first <= grant.until]
    if not planned:
        raise BadInput(
            "Nothing is left to waive: those duties are already waived for those days, or no pause had begun."
        )
    return planned


def ending(waivers: Iterable[StandingWaiver], last: date) -> list[Fields]:
    """One that runs out by then anyway is left alone."""
    planned: list[Fields] = [
        {"type": "waiver_ended", "under": one.entry.under, "event": one.id, "until": min(last, one.granted_until)}
        for one in waivers
        if min(last, one.granted_until) != one.last
    ]
    if not planned:
        raise BadInput("would change nothing. To waive for longer, grant another waiver", "until")
    return planned


def undoing(waivers: Iterable[StandingWaiver], reason: str) -> list[Fields]:
    planned: list[Fields] = [{"type": "void", "event": one.id, "reason": reason} for one in waivers]
    if not planned:
        raise BadInput("This has already been undone.")
    return planned


def try_out(town: Town, planned: Planned, name: str, by: str, roles: Collection[Role]) -> Effect:
    with town.view() as session:
        size = len(planned(session)) * EVENT_SIZE
    return all_at_once(town, lambda session: _record(session, planned, name, by, roles), True, size)


def record_all(town: Town, planned: Planned, name: str, seen: str, by: str, roles: Collection[Role]) -> Effect | None:
    """Returns None, and records nothing, if the effect no longer has the fingerprint `seen`.

    The events' ids are `name` and a number, so the same form sent again has no effect.
    """

    def work(session: Session) -> Effect:
        if events.one(session.db, f"{name}-1"):
            return Effect([], [])
        effect = _record(session, planned, name, by, roles)
        if effect.fingerprint != seen:
            raise _Moved
        return effect

    with town.view() as session:
        size = 0 if events.one(session.db, f"{name}-1") else len(planned(session)) * EVENT_SIZE
    with suppress(_Moved):
        return all_at_once(town, work, False, size)
    return None


def _record(session: Session, planned: Planned, name: str, by: str, roles: Collection[Role]) -> Effect:
    clear_backlog(session)
    with obligations.noting_changes(session.db) as changes:
        entries = [
            add_event(session, {**fields, "id": f"{name}-{number}", "at": session.now}, by, roles)[0]
            for number, fields in enumerate(progress.counted("Checking each waiver", planned(session)), 1)
        ]
        work_out(session)
    moved = [(old, new) for old, new in changes if not old or (old.outcome, old.due) != (new.outcome, new.due)]
    return Effect(entries, moved)
