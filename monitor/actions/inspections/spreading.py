"""Spreads a program's backlog over a season, and undoes that. Each new deadline is an extension."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from hashlib import sha256

from monitor.actions.records.at_once.running import all_at_once, clear_backlog, work_out
from monitor.actions.town import Town
from monitor.model.calendar import DAY
from monitor.model.errors import BadInput
from monitor.model.events.any_event import AnyEvent
from monitor.model.events.base import Void
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import Extension
from monitor.model.fields import Day, Value, counted
from monitor.model.inspections.programs import Program
from monitor.model.inspections.season import Weeks, share_out, working_days
from monitor.model.obligations.obligation import Obligation
from monitor.model.period import Period
from monitor.store.access import audit
from monitor.store.inspections import coverage
from monitor.store.obligations import reconcile_queue
from monitor.store.records import events
from monitor.store.rehearsal import is_rehearsal
from monitor.store.session import Session

LONGEST_AHEAD = 2 * 366 * DAY
_PREFIX = "spread-"
_ID = re.compile(rf"{_PREFIX}([0-9a-f]{{24}})-[0-9]+")


class Season(Value):
    first: Day
    last: Day
    due_by: Day | None = None
    """Inspections due up to this day are the backlog. If it is not given, those that are overdue are."""


@dataclass(frozen=True)
class Plan:
    weeks: Weeks

    @property
    def moves(self) -> list[tuple[Obligation, date]]:
        return [(one, day) for day, owed in self.weeks.items() for one in owed if one.due != day]

    @property
    def earlier(self) -> int:
        return sum(day.toordinal() < one.due.toordinal() for one, day in self.moves)

    @property
    def fingerprint(self) -> str:
        return sha256(repr([(one.id, one.due, day) for one, day in self.moves]).encode()).hexdigest()


@dataclass(frozen=True)
class Spread:
    key: str
    at: datetime
    by: str
    moved: int
    waiting: list[Entry]
    """The extensions that stand, of inspections still to be made. An undo takes back only these."""


def plan_spread(session: Session, program: Program, season: Season) -> Plan:
    calendar = session.rules.calendar
    if season.first < session.today:
        raise BadInput("is in the past", "first")
    if season.last < season.first:
        raise BadInput("is before the first day", "last")
    if season.last > session.today + LONGEST_AHEAD:
        raise BadInput("is more than two years away", "last")
    if program.ends and program.ends < season.last:
        raise BadInput(f"is after the program ends, on {calendar.words(program.ends)}", "last")
    days = working_days(Period(season.first, season.last), calendar)
    if not days:
        raise BadInput("leaves no working day in the season", "last")
    by = season.due_by or session.today - DAY
    owed = coverage.owed_by(session.db, program.id, by)
    if not owed:
        cause = f"nothing is due by {calendar.words(by)}" if season.due_by else "is required, since nothing is overdue"
        raise BadInput(cause, "due_by")
    return Plan(share_out(owed, days))


def spread(town: Town, program: Program, season: Season, key: str, seen: str, by: str) -> int | None:
    """Returns how many deadlines moved, or None if the plan is no longer the one with the fingerprint `seen`.

    The extensions are made from unclosed obligations, so they need none of the checks of a typed one, and nobody is
    mailed about them. They are stored together, since a backlog may hold thousands.
    """

    def extend(session: Session) -> int | None:
        clear_backlog(session, wholly=True)
        sent_before = events.ids_holding(session.db, f"{_PREFIX}{key}-")
        if sent_before:
            return len(sent_before)
        plan = plan_spread(session, program, season)
        if plan.fingerprint != seen:
            return None
        note = f"Spread over {Period(season.first, season.last).words(session.rules.calendar)}."
        shared = {"type": "extension", "duty": program.id, "at": session.now, "by": by, "note": note}
        made: list[AnyEvent] = []
        for number, (owed, day) in enumerate(plan.moves, 1):
            own = {"id": f"{_PREFIX}{key}-{number}", "under": owed.under, "obligations": [owed.id], "until": day}
            made.append(Extension.parse(shared | own))
        _store(session, made, [owed.under for owed, _ in plan.moves], by)
        audit.add(
            session, by, "spread the backlog of", Program.noun, program.id, f"{counted(len(made), 'deadline')}. {note}"
        )
        return len(made)

    with town.view() as session:
        size = len(coverage.owed_by(session.db, program.id, season.due_by or session.today))
    return all_at_once(town, extend, size=size)


def spreads(session: Session, program: str) -> list[Spread]:
    """Newest first."""
    found = defaultdict(list)
    for entry in events.of_type(session.db, "extension"):
        match = _ID.fullmatch(entry.id)
        if match and isinstance(entry.event, Extension) and entry.event.duty == program:
            found[match[1]].append(entry)
    void = events.voided(session.db)
    unclosed = {one.id for one in coverage.owed_by(session.db, program, date.max)} if found else set()

    def is_waiting(entry: Entry) -> bool:
        assert isinstance(entry.event, Extension)
        return entry.id not in void and not unclosed.isdisjoint(entry.event.obligations)

    return [
        Spread(key, made[0].recorded_at, made[0].recorded_by, len(made), list(filter(is_waiting, made)))
        for key, made in reversed(found.items())
    ]


def undo_spread(town: Town, program: str, key: str, by: str) -> int:
    """Returns how many were taken back. An inspection that was made keeps its date, or it would turn late."""

    def void(session: Session) -> int:
        clear_backlog(session, wholly=True)
        waiting = [entry for one in spreads(session, program) if one.key == key for entry in one.waiting]
        shared = {"type": "void", "reason": "The spreading of the backlog was undone.", "at": session.now, "by": by}
        if waiting:
            voids = [Void.parse(shared | {"event": entry.id}) for entry in waiting]
            _store(session, voids, [entry.under for entry in waiting], by)
            audit.add(session, by, "undid a spread of", Program.noun, program, counted(len(voids), "deadline"))
        return len(waiting)

    with town.view() as session:
        size = len(events.ids_holding(session.db, _PREFIX))
    return all_at_once(town, void, size=size)


def _store(session: Session, made: Sequence[AnyEvent], facility_ids: Sequence[str], by: str) -> None:
    db, rules, now = session
    entries = (Entry(event.entry_id, under, event, now, by) for event, under in zip(made, facility_ids, strict=True))
    events.append_all(db, ((entry, rules.calendar.start(entry.event.at)) for entry in entries))
    reconcile_queue.mark(db, "under", facility_ids)
    if not is_rehearsal(db):  # Nothing of the effect is shown, so it need not be worked out twice.
        work_out(session)
