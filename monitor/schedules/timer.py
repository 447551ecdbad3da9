"""One clock of a permit, run through its events in the order that they happened."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from monitor.model.calendar import INSTANT
from monitor.model.events import AboutDuties, Entry, Event
from monitor.model.history import History
from monitor.model.obligations import Obligation, duty_key, escaped
from monitor.model.permit_events import NoticeGiven, step_of
from monitor.model.permit_rules import Clock
from monitor.model.spans import Span
from monitor.model.times import When
from monitor.schedules.replay import settle


class Start(NamedTuple):
    key: str
    at: When
    due: When
    basis: str
    entry: Entry | None = None


class Timer:
    def __init__(self, history: History, clock: Clock) -> None:
        self.history, self.clock, self.calendar = history, clock, history.calendar
        self.owed: list[Obligation] = []
        self._early: Entry | None = None

    def run(self, now: datetime, start: Start | None = None) -> list[Obligation]:
        """`start` is for a clock that no one event starts."""
        starts = [start] if start else list(self._starts())
        steps: list[tuple[datetime, int, Start | Entry]] = [(self.calendar.start(one.at), 0, one) for one in starts]
        steps += [(self._place(event.at, starts), 1, entry) for entry, event in self.history.events(Event)]
        for at, _, step in sorted(steps, key=lambda one: one[:2]):
            self._note_silence(at)
            self._begin(step) if isinstance(step, Start) else self._hear(step)
        self._note_silence(now)
        return self.owed

    def _starts(self) -> Iterator[Start]:
        clock, calendar, events = self.clock, self.calendar, self.history.events(Event)
        waited = next((event.at for _, event in events if step_of(event) == clock.only_after), None)
        for entry, event in events:
            if step_of(event) == clock.starts and clock.within and (waited or not clock.only_after):
                span, until = clock.within, getattr(event, "until", None)
                if clock.if_known_longer and until and until > calendar.day(calendar.after(event.at, span)):
                    span = clock.if_known_longer
                at = max(event.at, waited or event.at, key=calendar.start)
                due = max(calendar.after(event.at, span), calendar.day(at) if waited else at, key=calendar.end)
                yield Start(escaped(entry.id), at, due, self._basis(span, event), entry)

    def _place(self, at: When, starts: list[Start]) -> datetime:
        """What is dated by day alone comes after that day's start of the clock, and so can meet it."""
        same_day = [one.at for one in starts if not isinstance(at, datetime) and self.calendar.day(one.at) == at]
        return self.calendar.start(same_day[0] if same_day else at)

    def _begin(self, start: Start) -> None:
        if self.clock.restart and (unclosed := self._unclosed()):  # One application has one review.
            self._move(unclosed[0], start.due, start.basis, start.entry)
            return
        under, calendar = self.history.record.id, self.calendar
        name, found_by = f"{duty_key(under, self.clock.id)}:{start.key}", start.entry.id if start.entry else None
        dates = (start.at, start.due, start.due, calendar.start(start.at), calendar.end(start.due))
        self.owed.append(
            new := Obligation(name, under, self.clock.id, "permit", *dates, start.basis, found_by=found_by)
        )
        if self._early:
            self._meet(new, self._early)
            self._early = None

    def _hear(self, entry: Entry) -> None:
        clock, event, step, unclosed = self.clock, entry.event, step_of(entry.event), self._unclosed()
        if isinstance(event, AboutDuties):
            if clock.id in event.named:
                for obligation in [o for o in self.owed if o.id in event.obligations] or unclosed[:1]:
                    settle(obligation, entry, event, self.calendar)
        elif step in clock.met_by and (not isinstance(event, NoticeGiven) or event.of == clock.starts):
            for obligation in unclosed:
                self._meet(obligation, entry)
            if clock.early and not self.owed:
                self._early = self._early or entry
        elif step in clock.ended_by:
            at = self.calendar.start(event.at)
            for obligation in unclosed:
                obligation.close("withdrawn" if at <= obligation.deadline else "missed", entry.id, at)
        elif clock.restart and step == clock.restart.on:
            span = clock.restart.within
            for obligation in unclosed:
                self._move(obligation, self.calendar.after(event.at, span), self._basis(span, event), entry)

    def _meet(self, obligation: Obligation, entry: Entry) -> None:
        at = self.calendar.start(entry.event.at)
        obligation.close("done" if at <= obligation.deadline else "late", entry.id, at)

    def _move(self, obligation: Obligation, due: When, basis: str, entry: Entry | None) -> None:
        """The later deadline holds."""
        if entry and self.calendar.end(due) > obligation.deadline:
            obligation.due, obligation.deadline, obligation.basis = due, self.calendar.end(due), basis
            obligation.extended_by, obligation.notices_from = entry.id, entry.recorded_at

    def _note_silence(self, at: datetime) -> None:
        for obligation in self._unclosed() if self.clock.silence_approves else ():
            if obligation.deadline < at:
                obligation.close("missed", None, obligation.deadline + INSTANT)

    def _unclosed(self) -> list[Obligation]:
        return [obligation for obligation in self.owed if not obligation.outcome]

    def _basis(self, span: Span, event: Event) -> str:
        step = self.history.rules.pack.step_name(step_of(event))
        silence = ", or else the application counts as approved" * self.clock.silence_approves
        return f"within {span} of “{step}” on {self.calendar.words(event.at)}{silence}"
