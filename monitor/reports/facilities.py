"""How each facility stands, and the results of its inspections."""

from collections import defaultdict
from typing import NamedTuple

from monitor.model.calendar import DAY
from monitor.model.context import Context
from monitor.model.events import Work
from monitor.model.obligations import Obligation
from monitor.model.records import Facility
from monitor.model.times import When
from monitor.reports import event_words
from monitor.reports.dossier import histories_of, is_at
from monitor.reports.overview import DAYS
from monitor.store import obligations
from monitor.store.session import Session

STATUSES = ("overdue", "due after rain", "due soon", "up to date", "no agreement")
"""The most pressing comes first."""


class Standing(NamedTuple):
    facility: Facility
    status: str
    next: Obligation | None


class PublicResult(NamedTuple):
    """Holds nothing that was typed freely at the visit, since that can name a person."""

    day: When
    title: str
    result: str
    checklist: list[tuple[str, str]]
    repairs: list[str]
    """The status of each corrective action."""


def standings(session: Session, names: Context) -> list[Standing]:
    owed, agreements = defaultdict(list), defaultdict(list)
    for obligation in obligations.unclosed(session.db):
        if obligation.facility or obligation.under not in names.permits:
            owed[obligation.site].append(obligation)
    for agreement in names.agreements.values():
        agreements[agreement.site].append(agreement)
    found = []
    for facility in names.facilities.values():
        own = [o for o in owed[facility.site or ""] if o.facility in (None, facility.id)]
        applies = [
            any(o.deadline < session.now for o in own),
            any(o.kind == "rain" for o in own),
            any(o.deadline < session.now + DAYS * DAY for o in own),
            bool(own) or any(a.covers(facility, session.today) for a in agreements[facility.site or ""]),
            True,
        ]
        found.append(Standing(facility, STATUSES[applies.index(True)], next(iter(own), None)))
    return sorted(found, key=lambda standing: STATUSES.index(standing.status))


def public_results(session: Session, facility: Facility) -> list[PublicResult]:
    """Newest first."""
    calendar, found = session.rules.calendar, histories_of(session, facility)
    owed, results = obligations.under(session.db, found).values(), []
    for history in found.values():
        tasks = {duty.id: duty.task or duty.id for duty in history.every_duty}
        for entry, work in history.events(Work):
            done = [tasks[name] for name in work.duties if name in tasks]
            if is_at(entry, history, facility) and (done or work.checklist or work.findings):
                checklist = [(one.item, event_words.RESULTS[one.result]) for one in work.checklist]
                repairs = [o.status(session.now) for o in owed if o.found_by == entry.id]
                title = "; ".join(done) or "Inspection"
                results.append(
                    PublicResult(calendar.day(work.at), title, event_words.result_of(work), checklist, repairs)
                )
    return sorted(results, key=lambda result: result.day)[::-1]
