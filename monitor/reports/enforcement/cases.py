"""The town's cases, and what is overdue with no open case."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from monitor.enforcement.cases import Case, cases_of
from monitor.enforcement.proposals import proposal
from monitor.model.obligations.obligation import Obligation
from monitor.model.pack import Pack
from monitor.model.records.history import History
from monitor.model.records.parties import CITY
from monitor.reports import status_schema
from monitor.schedules import permits
from monitor.schedules.appeals.course import appeal_status
from monitor.store.enforcement import cases
from monitor.store.obligations import obligations
from monitor.store.session import Session


def without_a_case(now: datetime, unclosed: Iterable[Obligation], found: Iterable[Case]) -> list[list[Obligation]]:
    """One list for each agreement, permit or facility, and party."""
    taken_up = _taken_up(found)
    overdue = [o for o in unclosed if o.deadline < now and o.id not in taken_up and o.party != CITY]

    groups = defaultdict(list)
    for obligation in overdue:
        groups[obligation.under, obligation.party].append(obligation)
    return list(groups.values())


def longest_without_a_case(session: Session, found: Collection[Case], most: int) -> tuple[list[list[Obligation]], int]:
    """The first of those lists, and how many there are in all."""
    first, count = obligations.longest_overdue(session.db, session.now, _taken_up(found), most)
    return without_a_case(session.now, first, found), count


def _taken_up(found: Iterable[Case]) -> set[str]:
    return {obligation.id for case in found if not case.closed for obligation in case.owed}


def permit_status(history: History, now: datetime) -> str:
    """An order that is in force outranks the permit's own progress, and an appeal outranks a refusal."""
    orders = [taken for case in cases_of(history, {}).values() for taken in case.steps if taken.is_in_force]
    ordered = filter(None, (taken.rung.permit_status for taken in reversed(orders)))
    status = next(ordered, permits.permit_status(history, now))
    return (appeal_status(history) or status) if status in ("denied", "applied") else status


def permit_statuses(pack: Pack) -> set[str]:
    """All that `permit_status` can give."""
    ladders = filter(None, [pack.enforcement.construction, pack.enforcement.post_construction])
    ordered = (rung.permit_status for ladder in ladders for rung in ladder.steps)
    return set(filter(None, [*permits.STATUSES, *ordered, *(one.status for one in pack.milestones.values())]))


def case_rows(session: Session) -> list[status_schema.CaseRow]:
    rows: list[status_schema.CaseRow] = []
    iso = session.rules.calendar.iso
    for case in cases.every(session).values():
        proposed = proposal(case, session.now)
        latest = case.steps[-1]
        rows.append(
            {
                "id": case.id,
                "under": case.history.record.id,
                "party": case.party,
                "ladder": "construction" if case.history.is_construction else "post_construction",
                "step": latest.rung.id,
                "until": iso(latest.until) if latest.until else None,
                "delivery": latest.delivery,
                "status": proposed.status,
                "proposed": (proposed.about if proposed.type == "enforcement" else proposed.type) or None,
                "why": proposed.why,
            }
        )
    return rows
