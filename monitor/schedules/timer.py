"""One clock of a permit, run through its events in the order that they happened."""

from datetime import datetime
from typing import NamedTuple

from monitor.model.calendar import INSTANT
from monitor.model.events.base import Event
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import AboutDuties, DutyEvent, Extension
from monitor.model.events.permits import NoticeGiven, step_of
from monitor.model.obligations.obligation import duty_key, escaped
from monitor.model.permits.rules import ANNOUNCED, Clock
from monitor.model.records.history import History
from monitor.model.spans import Span
from monitor.model.times import When
from monitor.schedules.draft import Draft, settle


class Start(NamedTuple):
    key: str
    at: When
    due: When
    basis: str
    entry: Entry | None = None


class Timer:
    def __init__(self, history: History, clock: Clock) -> None:
        self.history = history
        self.clock = clock
        self.calendar = history.calendar
        self.owed: list[Draft] = []
        self._unused: list[Entry] = []
        """What would have met it, had it been running."""

    def run(self, now: datetime, start: Start | None = None) -> list[Draft]:
        """`start` is for a clock that no one event starts."""
        for at, entry in self.history.in_turn:
            if start and self.calendar.start(start.at) <= at:
                self._begin(start)
                start = None
            self._note_silence(at)
            own = self._start_by(entry, self.clock.within) if self.clock.within else None
            if own:
                self._begin(own)
            else:
                self._hear(entry)
        if start:
            self._begin(start)
        self._note_silence(now)
        return self.owed

    def _start_by(self, entry: Entry, span: Span) -> Start | None:
        clock = self.clock
        calendar = self.calendar
        event = entry.event
        key = escaped(entry.id)
        if clock.starts == ANNOUNCED and isinstance(event, NoticeGiven) and event.of == "work_started" and event.day:
            basis = f"within {span} of the start of work that was announced for {calendar.words(event.day)}"
            return Start(key, event.at, calendar.after(event.day, span), basis, entry)
        if step_of(event) != clock.starts:
            return None
        until = getattr(event, "until", None)
        if clock.if_known_longer and until and until > calendar.day(calendar.after(event.at, span)):
            span = clock.if_known_longer
        start = Start(key, event.at, calendar.after(event.at, span), self._basis(span, event), entry)
        if not clock.only_after:
            return start
        for _, other in self.history.in_turn:
            step = step_of(other.event)
            at = max(event.at, other.event.at, key=calendar.start)
            if step == clock.only_after:
                return start._replace(at=at, due=max(start.due, calendar.day(at), key=calendar.end))
            if step in clock.met_by and step not in ("work", "notice"):
                break
        return None

    def _begin(self, start: Start) -> None:
        clock = self.clock
        calendar = self.calendar
        under = self.history.record.id
        unclosed = self._unclosed()
        if unclosed and (clock.restart or clock.starts == ANNOUNCED):  # One application has one review.
            self._move(unclosed[0], start.due, start.basis, start.entry)
            return
        steps = {entry.id for entry in self.history.standing if not isinstance(entry.event, AboutDuties)}
        if clock.early and any(not one.outcome or one.closed_by in steps for one in self.owed):
            return
        obligation_id = f"{duty_key(under, clock.id)}:{start.key}"
        found_by = start.entry.id if start.entry else None
        dates = (start.at, start.due, start.due, calendar.start(start.at), calendar.end(start.due))
        new = Draft(obligation_id, under, clock.id, "permit", *dates, start.basis, found_by=found_by)
        self.owed.append(new)
        for entry in self._unused:
            if clock.early or calendar.day(start.at) in (
                calendar.day(entry.event.at),
                getattr(entry.event, "day", None),
            ):
                self._meet(new, entry)
                self._unused.remove(entry)
                break

    def _hear(self, entry: Entry) -> None:
        clock = self.clock
        event = entry.event
        step = step_of(entry.event)
        unclosed = self._unclosed()
        if isinstance(event, AboutDuties):
            if clock.id in event.named and isinstance(event, DutyEvent):
                for obligation in [o for o in self.owed if o.id in event.obligations] or unclosed[:1]:
                    if not isinstance(event, Extension) or self.calendar.end(event.until) > obligation.deadline:
                        settle(obligation, entry, event, self.calendar)
        elif step in clock.met_by and (not isinstance(event, NoticeGiven) or event.of == clock.starts):
            for obligation in unclosed:
                self._meet(obligation, entry)
            self._unused += [] if unclosed else [entry]
        elif step in clock.ended_by:
            at = self.calendar.start(event.at)
            for obligation in unclosed:
                obligation.close("withdrawn" if at <= obligation.deadline else "missed", entry.id, at)
        elif clock.restart and step == clock.restart.on:
            span = clock.restart.within
            for obligation in unclosed:
                self._move(obligation, self.calendar.after(event.at, span), self._basis(span, event), entry)

    def _meet(self, obligation: Draft, entry: Entry) -> None:
        at = self.calendar.start(entry.event.at)
        obligation.close("done" if at <= obligation.deadline else "late", entry.id, at)

    def _move(self, obligation: Draft, due: When, basis: str, entry: Entry | None) -> None:
        """The later deadline holds."""
        if entry and self.calendar.end(due) > obligation.deadline:
            obligation.due = due
            obligation.deadline = self.calendar.end(due)
            obligation.basis = basis
            obligation.extended_by = entry.id
            obligation.notices_from = entry.recorded_at

    def _note_silence(self, at: datetime) -> None:
        for obligation in self._unclosed() if self.clock.silence_approves else ():
            if obligation.deadline < at:
                obligation.close("missed", None, obligation.deadline + INSTANT)

    def _unclosed(self) -> list[Draft]:
        return [obligation for obligation in self.owed if not obligation.outcome]

    def _basis(self, span: Span, event: Event) -> str:
        step = self.history.rules.pack.step_name(step_of(event))
        silence = ", or else the application counts as approved" if self.clock.silence_approves else ""
        return f"within {span} of “{step}” on {self.calendar.words(event.at)}{silence}"
