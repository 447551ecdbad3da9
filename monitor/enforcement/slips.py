"""Dates and orders in a case that are impossible, or more likely a slip. Only new entries are asked."""

from collections.abc import Mapping
from datetime import datetime
from typing import assert_never

from monitor.enforcement.cases import Case, Taken, cases_of
from monitor.guarantees.ledger import Ledger
from monitor.model.calendar import Calendar
from monitor.model.enforcement.ladders import Rung
from monitor.model.errors import BadInput, quoted
from monitor.model.events.any_event import AnyEvent
from monitor.model.events.enforcement import AboutStep, Appeal, Bill, CaseClosed, Decision, Mailing, Retraction, Step
from monitor.model.events.money import Cost, DefaultNotice
from monitor.model.money.cents import as_dollars
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.history import History
from monitor.model.times import When


def check_slips(event: AnyEvent, history: History, owed: Mapping[str, Obligation], now: datetime) -> None:
    """For an event that its case allows. What is impossible is refused before anything is asked."""
    calendar = history.calendar
    ladder = history.ladder
    cases = cases_of(history, owed)
    if isinstance(event, Step) and ladder:
        rung = ladder.rungs[event.step]
        case = cases.get(event.case or "")
        _check_not_before(event, rung, case, history, owed)
        doubts = _about_step(event, rung, case, calendar) if case else _about_opening(event, cases, owed)
        until = event.until or (calendar.after(event.at, rung.allows) if rung.allows else None)
        doubts += _about_deadline(until if rung.letter else None, calendar, now)
        if case and _is_before_latest(event, case):
            event.doubt(". ".join(doubts))
        _ask(event, doubts)
    elif isinstance(event, DefaultNotice):
        until = calendar.after(event.at, history.rules.pack.guarantees.default_notice_allows)
        _ask(event, _about_deadline(until, calendar, now))
    elif isinstance(event, Cost) and event.case and cases[event.case].closed:
        event.query("The case is closed, so this cost would be owed but could not be billed in it")
    elif isinstance(event, AboutStep):
        steps = {taken.entry.id: taken for case in cases.values() for taken in case.steps}
        match event:
            case Mailing():
                _check_mailing(event, steps.get(event.event), history)
            case Decision():
                appealed = next(taken for taken in steps.values() if taken.appeal and taken.appeal.id == event.event)
                _check_decision(event, appealed, calendar)
            case CaseClosed():
                _check_closing(event, cases[event.event])
            case Appeal() | Retraction():
                pass
            case _:
                assert_never(event)


def _ask(event: AnyEvent, doubts: list[str]) -> None:
    """All at once, since one confirmation answers them all."""
    if doubts:
        event.query(". ".join(doubts))


def _check_not_before(
    step: Step, rung: Rung, case: Case | None, history: History, owed: Mapping[str, Obligation]
) -> None:
    calendar = history.calendar
    earlier: list[tuple[str, When]] = [
        (f"{quoted(owed[one].task)} became owed", owed[one].arises) for one in step.obligations
    ]
    needed = [taken for taken in (case.standing if case else ()) if taken.rung.id in rung.after]
    earlier += [(f"the {taken.rung.name.lower()} that it follows", taken.step.at) for taken in needed[:1]]
    if case and isinstance(step, Bill):
        costs = case.debts(Ledger.of(history)).to_bill(step, calendar).costs
        earlier += [(f"the cost of {as_dollars(cost.amount)} that it bills", cost.at) for cost in costs]
    for what, when in earlier:
        if calendar.end(step.at) < calendar.start(when):
            raise BadInput(f"is before {what}, on {calendar.words(calendar.day(when))}", "at")


def _about_opening(step: Step, cases: Mapping[str, Case], owed: Mapping[str, Obligation]) -> list[str]:
    taken_up = {obligation.id for case in cases.values() if not case.closed for obligation in case.owed}
    twice = [one for one in step.obligations if one in taken_up]
    return [f"A case is already open about {quoted(owed[one].task)}, and this would open a second" for one in twice[:1]]


def _is_before_latest(step: Step, case: Case) -> bool:
    calendar = case.history.calendar
    return calendar.end(step.at) < calendar.start(case.steps[-1].step.at)


def _about_step(step: Step, rung: Rung, case: Case, calendar: Calendar) -> list[str]:
    doubts = []
    last = case.steps[-1]
    name = f"{last.rung.name.lower()} of {calendar.words(calendar.day(last.step.at))}"
    if _is_before_latest(step, case):
        doubts.append(f"This is dated before the {name}, and yet it would count as the latest step")
    elif last.rung == rung and not last.lifted and not isinstance(step, Bill):
        doubts.append(f"The {name} is on record already, and this would be a second")
    elif rung.id in last.rung.then and last.until and calendar.start(step.at) <= calendar.end(last.until):
        doubts.append(f"The {name} allows until {calendar.words(last.until)}, and this would not wait for that")
    if any(taken.appeal for taken in case.steps):
        doubts.append("An appeal has yet to be decided, and this step would stand whatever its outcome")
    if case.is_cured and not step.violation and rung.does in ("order", "work", "other"):
        doubts.append(f"{case.how_cured}, so this step would be on record with nothing left to enforce")
    return doubts


def _about_deadline(until: When | None, calendar: Calendar, now: datetime) -> list[str]:
    if until and calendar.end(until) < now:
        return [f"Its deadline, {calendar.words(until)}, has passed, so its letter would be held back from printing"]
    return []


def _check_mailing(mailing: Mailing, taken: Taken | None, history: History) -> None:
    calendar = history.calendar
    day = calendar.day(mailing.at)
    others = [other for _, other in history.events(Mailing) if other.event == mailing.event]
    first = next((calendar.day(other.at) for other in others if other.status == "mailed"), None)
    if mailing.status != "mailed" and first and day < first:
        raise BadInput(f"is before it was mailed, on {calendar.words(first)}", "at")
    doubts = []
    if others and day < calendar.day(others[-1].at):
        last = others[-1]
        doubts.append(f"It was {last.status} later, on {calendar.words(last.at)}, and that would still be what counts")
    elif others and others[-1].status == mailing.status:
        doubts.append(f"It is on record as {mailing.status} already, on {calendar.words(others[-1].at)}")
    if mailing.status == "mailed" and taken and taken.until and calendar.day(taken.until) < day:
        doubts.append(f"Its deadline, {calendar.words(taken.until)}, had passed by then, and mailing does not move it")
    _ask(mailing, doubts)


def _check_decision(decision: Decision, taken: Taken, calendar: Calendar) -> None:
    until = decision.until
    if not until:
        if decision.outcome == "modified":
            decision.query("is empty, so the step would stand as it is, apart from your note", "until")
    elif decision.outcome == "granted":
        raise BadInput("cannot be given, because the step falls", "until")
    elif calendar.end(until) < calendar.start(decision.at):
        raise BadInput("is before the decision itself", "until")
    elif taken.until and calendar.end(until) < calendar.end(taken.until):
        decision.doubt(f"is before the present one, {calendar.words(taken.until)}, so it would take time away", "until")


def _check_closing(closing: CaseClosed, case: Case) -> None:
    calendar = case.history.calendar
    last = max(case.steps, key=lambda taken: calendar.start(taken.step.at))
    if calendar.end(closing.at) < calendar.start(last.step.at):
        raise BadInput(f"is before the {last.rung.name.lower()}, of {calendar.words(last.step.at)}", "at")
    unpaid = case.debts(Ledger.of(case.history)).unpaid_in(case.id, calendar)
    doubts = [f"{quoted(one.task)} is not done, and would still be owed" for one in case.owed if not one.outcome]
    if unpaid:
        doubts.append(
            f"{as_dollars(unpaid)} is unpaid. It would still be owed, but no bill or charge would be proposed"
        )
    if any(taken.appeal for taken in case.steps):
        doubts.append("An appeal has yet to be decided, and closing the case does not decide it")
    _ask(closing, doubts)
