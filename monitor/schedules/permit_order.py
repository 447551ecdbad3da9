"""Steps and visits that are out of order in a permit's life, and what recording each would do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from monitor.model.calendar import DAY
from monitor.model.events.base import Event
from monitor.model.events.obligations import Work
from monitor.model.events.permits import Extended, NoticeGiven, Reached, step_of
from monitor.model.events.records import AsBuilt
from monitor.model.records.history import History
from monitor.schedules import permits
from monitor.schedules.appeals.course import appeal_steps, current_appeal
from monitor.schedules.conditions.slips import ends_a_state, state_slips

_FOLLOWS = {
    "info_requested": "applied",
    "info_received": "applied",
    "issued": "applied",
    "denied": "applied",
    "abandoned": "applied",
    "work_paused": "work_started",
    "work_resumed": "work_started",
    "stabilized": "work_started",
    "final_inspection": "work_started",
}
_ONCE = ("work_started", "stabilized", "final_inspection")


class _Slip(NamedTuple):
    cause: str
    is_grave: bool = False
    """It contradicts the record. One that is not may only mean that a step has yet to be entered."""


def check_order(event: Event, history: History) -> None:
    """All are put as one question, since one answer confirms them all."""
    slips = list(_Order(event, history).slips())
    if slips:
        ask = event.doubt if any(slip.is_grave for slip in slips) else event.query
        ask(". Also, ".join(slip.cause for slip in slips), "at")


class _Order:
    def __init__(self, event: Event, history: History) -> None:
        self.event = event
        self.history = history
        self.calendar = history.calendar
        self.step = step_of(event)
        self.day = self.calendar.day(event.at)
        self.end = self.calendar.end(event.at)
        self.recorded = [entry.event for _, entry in history.in_turn]
        self.earlier = [other for other in self.recorded if self.calendar.start(other.at) <= self.end]
        self.later = [other for other in self.recorded if self.calendar.start(other.at) > self.end]

    def slips(self) -> Iterator[_Slip]:
        if isinstance(self.event, Work):
            yield from self._of_visit()
            yield from map(_Slip, state_slips(self.event, self.history))
            return
        contradictions = list(self._contradictions())
        yield from contradictions
        if isinstance(self.event, Extended):
            yield from self._of_extension(self.event)
        elif self.step in appeal_steps(self.history) or self._answers_an_appeal():
            return  # An appeal has an order of its own.
        elif self.step == "issued":
            yield from self._of_issue()
        elif not contradictions:
            yield from self._of_review()
            yield from self._of_construction()
            yield from list(map(_Slip, state_slips(self.event, self.history))) or self._of_own_step()

    def _contradictions(self) -> Iterator[_Slip]:
        needed = _FOLLOWS.get(self.step, "")
        ahead = _first(self.later, needed)
        if ahead and not _first(self.earlier, needed):
            yield _Slip(f"this is before {self._words(ahead)}, and so would not count as following it", True)
        same = _first(self.recorded, self.step)
        if same and self.step in _ONCE:
            yield _Slip(f"{self._words(same)} is on record. The earlier one counts; to correct a date, void it", True)
        elif self.step == "work_started":
            follower = _first(self.earlier, *(step for step, after in _FOLLOWS.items() if after == self.step))
            if follower and self.calendar.end(follower.at) < self.calendar.start(self.event.at):
                yield _Slip(f"this is after {self._words(follower)}, which would not count as following it", True)

    def _of_visit(self) -> Iterator[_Slip]:
        is_approved = any(one.day <= self.day for one in permits.approvals(self.history, self.end))
        if is_approved or _first(self.earlier, "work_started"):
            return
        begins = _first(self.later, "issued", "work_started", "applied")
        if begins:
            cause = f"this is before {self._words(begins)}, so the log would show a visit from before the permit"
            yield _Slip(cause, bool(_first(self.later, "issued", "applied")))

    def _of_issue(self) -> Iterator[_Slip]:
        terms = self.history.permit_rules.life if self.history.permit_rules else None
        ends = self.calendar.words(self.calendar.day_after(self.day, terms.lasts)) if terms else ""
        effect = "To correct a date, void the other"
        if terms:
            effect = f"This would start a new life of {terms.lasts}, to {ends}, with extensions counted afresh. "
            effect += "For more time, extend the permit; to correct a date, void the other"
        following = _first(self.later, "issued")
        last = _last(self.earlier, *permits.DECIDING)
        issued = _last(self.earlier, "issued")
        if following:
            yield _Slip(f"{self._words(following)} is on record, and would still count. Void it if it is wrong", True)
        elif issued and last and last.type != "applied":
            yield _Slip(f"{self._words(issued)} is on record. {effect}", self._is_in_force())
        elif last and last.type in ("denied", "abandoned"):
            yield _Slip(f"this follows {self._words(last)} with no new application. The permit would be in force")
        elif terms and self._is_in_force():
            yield _Slip(f"it is already in force. This would start a new life of {terms.lasts}, to {ends}")

    def _of_extension(self, event: Extended) -> Iterator[_Slip]:
        life = permits.life(self.history, self.end)
        ended = _first(self.recorded, "stabilized") or _last(self.recorded, *permits.DECIDING)
        renewed = _first(self.later, "issued")
        twin = self._twin()
        if renewed:
            yield _Slip(f"this is before {self._words(renewed)}, so the present expiry would not move", True)
        elif ended and ended.type in ("stabilized", "abandoned"):
            yield _Slip(f"{self._words(ended)} is on record, so more days would change nothing")
        elif life and life.expires + event.days * DAY < self.day:
            expires = self.calendar.words(life.expires + event.days * DAY)
            yield _Slip(f"the days count from the old expiry, so it would still have expired on {expires}")
        elif twin:
            yield _Slip("it was already extended on that day. These days would be added to those")

    def _of_review(self) -> Iterator[_Slip]:
        last = _last(self.earlier, *permits.DECIDING)
        is_under_review = bool(last and last.type == "applied")
        if self.step == "applied" and last and is_under_review and not self._is_in_force():
            yield _Slip(f"{self._words(last)} is undecided. If its review is still running, it would run from this day")
        elif self.step == "applied" and self._is_in_force():
            yield _Slip("the permit is in force. This would start a new review")
        elif self.step == "denied" and self._is_in_force() and not is_under_review:
            yield _Slip("the permit is in force, and would stay so. To take it back, void its issue or revoke it")
        elif self.step == "denied" and last and last.type == self.step and current_appeal(self.history):
            yield _Slip(f"{self._words(last)} is on record, and was appealed. This would count as a new refusal")
        elif self.step in ("denied", "abandoned") and last and last.type == self.step:
            yield _Slip(f"{self._words(last)} is on record, so this would change nothing")
        elif self.step in ("info_requested", "info_received") and last and not is_under_review:
            yield _Slip(f"this follows {self._words(last)}. No review is running, so no deadline would move")

    def _of_construction(self) -> Iterator[_Slip]:
        last = _last(self.earlier, "work_started", "work_paused", "work_resumed", "stabilized")
        state = last.type if last else ""
        opening = self.history.circumstances.opening
        issued = _first(self.later, "issued")
        if self.step == "work_started" and issued and not self._is_in_force():
            yield _Slip(f"this is before {self._words(issued)}. It would show as work begun with no permit")
        elif self.step in ("work_paused", "work_resumed") and not _first(self.earlier, opening):
            yield _Slip("no start of construction is on record, and no inspection is owed until it is")
        elif last and self.step in ("work_paused", "work_resumed") and state == "stabilized":
            yield _Slip(f"this follows {self._words(last)}. No inspection would be owed again")
        elif last and self.step == "work_paused" and state == "work_paused":
            yield _Slip(f"{self._words(last)} is on record, and work has not resumed. The pause would count from then")
        elif self.step == "work_resumed" and state != "work_paused" and not ends_a_state(self.event, self.history):
            yield _Slip("no pause is on record before it, so no storm would be excused")
        elif self.step == "abandoned" and self.history.circumstances.opening == "issued":
            began, ended = permits.span_of_duties(self.history)
            closing = self.history.circumstances.closing[0]
            if began and not ended and closing != self.step:
                name = self.history.rules.pack.step_name(closing)
                yield _Slip(f"it has been issued, so its duties would stay owed until “{name}” is recorded")
        elif self.step == "abandoned" and state not in ("", "stabilized") and self.history.duties(self.history.record):
            yield _Slip("work has started, so inspections would stay owed until the site is stabilized")

    def _of_own_step(self) -> Iterator[_Slip]:
        """One that the pack names, or another that starts or meets its clocks."""
        if not isinstance(self.event, Reached | NoticeGiven | AsBuilt) or not self.history.permit_rules:
            return
        starts = [clock.starts for clock in self.history.clocks if self.step in clock.met_by and not clock.early]
        ahead = None if _first(self.earlier, *starts) else _first(self.later, *starts)
        begins = _first(self.recorded, "applied", "issued", "work_started")
        named = self.event.day if isinstance(self.event, NoticeGiven) else None
        day = min(self.day, named or self.day)
        twin = self._twin()
        if begins and day < self.calendar.day(begins.at) and not (named and begins.type == "work_started"):
            yield _Slip(f"{self.calendar.words(day)} is before {self._words(begins)}. Any deadline would count from it")
        elif isinstance(self.event, NoticeGiven):
            return  # It may come ahead of its step, and there may be several in a day.
        elif ahead:
            yield _Slip(f"this is before {self._words(ahead)}, and so would not answer it")
        elif twin:
            yield _Slip(f"{self._words(twin)} is on record. This would count as another")

    def _answers_an_appeal(self) -> bool:
        """Whether the outcome of one calls for this step."""
        appeal = current_appeal(self.history)
        if not appeal or appeal.steps[-1] not in self.earlier:
            return False
        outcome = appeal.steps[-1].reached
        return any(clock.starts == outcome and self.step in clock.met_by for clock in self.history.clocks)

    def _is_in_force(self) -> bool:
        """On the day of the event."""
        decisions = permits.decisions(self.history, self.end)
        decided = [one for one in decisions if one.day < self.day or (one.entry and one.day == self.day)]
        last = next((one for one in reversed(decided) if one.step in (*permits.IN_FORCE, "abandoned")), None)
        lapsed = [life.approved for life in permits.lives(self.history, self.end) if life.expires < self.day]
        return bool(last and last.step in permits.IN_FORCE and last not in lapsed)

    def _twin(self) -> Event | None:
        return _first([other for other in self.recorded if self.calendar.day(other.at) == self.day], self.step)

    def _words(self, other: Event) -> str:
        return f"“{self.history.rules.pack.step_name(step_of(other))}” on {self.calendar.words(other.at)}"


def _first(events: Sequence[Event], *steps: str) -> Event | None:
    return next((event for event in events if step_of(event) in steps), None)


def _last(events: Sequence[Event], *steps: str) -> Event | None:
    return _first(events[::-1], *steps)
