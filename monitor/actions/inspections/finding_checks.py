"""Keeps a problem that was seen again from being lost, or closed by something that came before."""

from monitor.actions.obligations.reconcile import follow_up
from monitor.model.errors import BadInput, quoted, unknown
from monitor.model.events.any_event import AnyEvent
from monitor.model.events.base import Void
from monitor.model.events.obligations import Work
from monitor.model.inspections.cure_periods import cure_periods
from monitor.model.inspections.findings import is_about
from monitor.model.records.history import History
from monitor.store.records.findings import Repair, repairs_at
from monitor.store.session import Session


def check_findings(session: Session, event: AnyEvent, history: History) -> None:
    if isinstance(event, Work):
        for index, finding in enumerate(event.findings):
            if finding.site_wide and finding.facility:
                raise BadInput("cannot go with site_wide", "findings", index, "facility")
            cure_periods(history, history.calendar.day(event.at)).check(finding.kind, "findings", index, "kind")
        if event.still_open:
            follow_up(session, history.record.id)  # One file may hold both the finding and this.
        if event.still_open or any(one.id in event.duties for _, _, one in history.findings()):
            repairs = repairs_at(session, history.record.site)
            _check_still_open(event, repairs, history)
            _check_repaired(event, repairs, history)
    elif isinstance(event, Void) and any(entry.id == event.event for entry, _, _ in history.findings()):
        for owed, _, sightings in repairs_at(session, history.record.site):
            if owed.found_by == event.event and sightings and not owed.outcome:
                on = history.calendar.words(sightings[-1].entry.event.at)
                cause = f"{quoted(owed.task)} was seen still open on {on}. Voiding the visit that found it withdraws"
                event.doubt(f"{cause} the corrective action, and nobody would be chased for it")


def _check_still_open(work: Work, repairs: list[Repair], history: History) -> None:
    calendar = history.calendar
    for index, seen in enumerate(work.still_open):
        owed = next((one.owed for one in repairs if is_about(seen, work, one.owed)), None)
        if not owed:
            known = [one.owed.duty for one in repairs if one.owed.under == work.under]
            cause = unknown("finding", seen.id, known)
        elif calendar.day(work.at) < calendar.day(owed.opens):
            cause = f"{quoted(seen.id)} was not found until {calendar.words(owed.opens)}"
        elif owed.closed_at and owed.closed_at <= calendar.start(work.at):
            cause = (
                f"{quoted(seen.id)} was closed on {calendar.words(calendar.day(owed.closed_at))}; give a new finding"
            )
        elif owed.under == work.under and owed.duty in work.duties:
            cause = f"{quoted(seen.id)} is also among the duties that this visit met"
        else:
            continue
        raise BadInput(cause, "still_open", index, "id")


def _check_repaired(work: Work, repairs: list[Repair], history: History) -> None:
    """As when an owner's report has waited for review, and an inspector has been there since."""
    calendar = history.calendar
    for owed, _, sightings in repairs:
        if sightings and not owed.outcome and owed.under == work.under and owed.duty in work.duties:
            seen = sightings[-1].entry.event.at
            if calendar.end(work.at) < calendar.start(seen):
                work.doubt(f"is before {calendar.words(seen)}, when {quoted(owed.task)} was seen unrepaired", "at")
