"""Why an event cannot be added to an agreement's or a permit's history."""

from collections.abc import Mapping

from monitor.model.errors import BadInput, quoted, unknown
from monitor.model.events import AboutDuties, Event, Extension, Milestone, Transfer, Work
from monitor.model.history import History
from monitor.model.money_events import Cost
from monitor.model.obligations import Obligation
from monitor.model.records import Facility, Permit
from monitor.schedules import permits


def check_event(event: Event, history: History) -> None:
    record, calendar = history.record, history.calendar
    if isinstance(record, Facility) and not isinstance(event, AboutDuties | Cost):
        raise BadInput(f"{quoted(record.id)} is a facility; a {event.type} needs an agreement or permit", "under")
    if isinstance(event, Work):
        _check_work(event, history)
    if isinstance(event, AboutDuties):
        _check_duties(event, history)
    if isinstance(event, Extension) and not event.obligations and calendar.end(event.until) < calendar.start(event.at):
        raise BadInput("is before the extension itself; to excuse late work, name its obligation", "until")
    if isinstance(event, Transfer) and event.to == history.responsible(calendar.day(event.at), record):
        raise BadInput(f"{quoted(event.to)} is already responsible", "to")
    if isinstance(event, Milestone):
        if not isinstance(record, Permit):
            raise BadInput(f"{quoted(record.id)} is an agreement; only a permit is {event.type!r}", "under")
        started = permits.first(history, "work_started")
        if event.type == "stabilized" and started and calendar.start(event.at) < started:
            raise BadInput(f"is before work started, on {calendar.words(started)}", "at")


def check_binding(event: AboutDuties, owed: Mapping[str, Obligation], history: History) -> None:
    """`owed` is all that has been issued under the event's agreement or permit."""
    calendar = history.calendar
    if len(event.obligations) > 1 and not isinstance(event, Work):
        raise BadInput(f"a {event.type} is for one obligation", "obligations")
    for index, name in enumerate(event.obligations):
        if not (obligation := owed.get(name)):
            cause = unknown(f"obligation under {event.under}:", name, owed)
        elif obligation.duty not in event.named:
            cause = f"{name} belongs to the duty {obligation.duty!r}, which this event does not name"
        elif obligation.outcome == "withdrawn":
            cause = f"{name} was withdrawn"
        elif calendar.end(event.at) < (
            calendar.start(obligation.opens) if isinstance(event, Work) else obligation.arises
        ):
            cause = f"{name} did not open until {calendar.words(obligation.opens)}"
        elif isinstance(event, Extension) and calendar.end(event.until) <= calendar.end(obligation.first_due):
            cause = f"{name} was already allowed until {calendar.words(obligation.first_due)}"
        else:
            continue
        raise BadInput(cause, "obligations", index)


def duty_names(history: History) -> set[str]:
    return {duty.id for duty in history.every_duty}


def _check_work(work: Work, history: History) -> None:
    if isinstance(history.record, Permit) and not work.phase:
        raise BadInput("is required under a permit: the log must say what phase construction is in", "phase")
    taken = duty_names(history) | {finding.id for _, _, finding in history.findings()}
    for index, finding in enumerate(work.findings):
        if finding.id in taken:
            raise BadInput(f"{quoted(finding.id)} is already used under {work.under}", "findings", index, "id")
        if finding.due and history.calendar.end(finding.due) < history.calendar.start(work.at):
            raise BadInput("is before the visit that found it", "findings", index, "due")
        taken.add(finding.id)


def _check_duties(event: AboutDuties, history: History) -> None:
    calendar = history.calendar
    found = {finding.id: visit.at for _, visit, finding in history.findings()}
    if isinstance(event, Work):
        found |= {finding.id: event.at for finding in event.findings}
    known = duty_names(history) | found.keys()
    for index, name in enumerate(event.named):
        place = ("duties", index) if isinstance(event, Work) else ("duty",)
        if name not in known:
            raise BadInput(unknown("duty", name, known), *place)
        if name in found and calendar.end(event.at) < calendar.start(found[name]):
            raise BadInput(f"{quoted(name)} was not found until {calendar.words(found[name])}", *place)
