"""How each facility stands, and the results of its inspections."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from monitor.model.calendar import DAY
from monitor.model.events.obligations import Work
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.places import Facility
from monitor.model.times import When
from monitor.reports.obligations.today import DAYS
from monitor.reports.records import event_words
from monitor.reports.records.dossier import histories_of, is_at
from monitor.store.database import batches
from monitor.store.obligations import obligations, upcoming
from monitor.store.obligations.upcoming import Upcoming
from monitor.store.records import records
from monitor.store.session import Session

STATUSES = ("overdue", "due after rain", "due soon", "up to date", "no agreement", "planned", "retired")
"""The most pressing comes first."""


class Standing(NamedTuple):
    facility: Facility
    status: str
    next: Obligation | Upcoming | None


class PublicResult(NamedTuple):
    """Holds nothing that was typed freely at the visit, since that can name a person."""

    day: When
    title: str
    result: str
    checklist: list[tuple[str, str]]
    repairs: list[str]
    """The status of each corrective action."""


def standings(session: Session, names: Context) -> list[Standing]:
    first: dict[tuple[str | None, str | None, bool], Obligation] = {}
    for one in obligations.in_turn(session.db, False, {}):
        if one.facility or one.under not in names.permits:
            first.setdefault((one.site, one.facility, one.kind == "rain"), one)
    soon = session.rules.calendar.end(session.today + DAYS * DAY)
    coming: dict[tuple[str | None, str | None], Upcoming] = {}
    for period in upcoming.every(session.db):
        if period.facility or period.under not in names.permits:
            coming.setdefault((period.site, period.facility), period)
    unsure = []
    found = {}
    for facility_id, facility in names.facilities.items():
        keys = product([facility.site], [None, facility_id], [False, True])
        own = sorted((first[key] for key in keys if key in first), key=obligations.in_order)
        applies = [
            any(o.deadline < session.now for o in own),
            any(o.kind == "rain" for o in own),
            any(o.deadline <= soon for o in own),
            True,
        ]
        later = (coming.get((facility.site, place)) for place in (None, facility_id))
        dated: list[Obligation | Upcoming] = [*own[:1], *filter(None, later)]
        soonest = min(dated, key=lambda one: session.rules.calendar.end(one.due), default=None)
        found[facility_id] = Standing(facility, STATUSES[applies.index(True)], soonest)
        status = names.retired.status(facility)
        if status == "retired" or (status == "planned" and not own):
            found[facility_id] = Standing(facility, status, None)
        elif not own:
            unsure.append(facility)
    for facility, _ in uncovered(session, unsure):
        found[facility.id] = Standing(facility, "no agreement", found[facility.id].next)
    return sorted(found.values(), key=lambda standing: STATUSES.index(standing.status))


def uncovered(session: Session, facilities: Iterable[Facility]) -> Iterator[tuple[Facility, list[Agreement]]]:
    """Those that no agreement covers today, each with its site's agreements."""
    for batch in batches(facilities):
        at_site = records.belonging_to(session.db, Agreement, {facility.site or "" for facility in batch})
        for facility in batch:
            there = at_site[facility.site or ""]
            if not any(agreement.covers(facility, session.today) for agreement in there):
                yield facility, there


def public_results(session: Session, facility: Facility) -> list[PublicResult]:
    """Newest first."""
    calendar = session.rules.calendar
    found = histories_of(session, facility)
    owed = obligations.under(session.db, found).values()
    results = []
    for history in found.values():
        tasks = {duty.id: duty.task or duty.id for duty in history.every_duty}
        for entry, work in history.events(Work):
            done = [tasks[duty_id] for duty_id in work.duties if duty_id in tasks]
            if is_at(entry, history, facility) and (done or work.checklist or work.findings):
                checklist = [(one.item, event_words.RESULTS[one.result]) for one in work.checklist]
                repairs = [o.status(session.now) for o in owed if o.found_by == entry.id]
                title = "; ".join(done) or "Inspection"
                results.append(
                    PublicResult(calendar.day(work.at), title, event_words.result_of(work), checklist, repairs)
                )
    return sorted(results, key=lambda result: result.day)[::-1]
