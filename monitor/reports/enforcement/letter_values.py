"""The facts that the letter of an enforcement step is given, and whether it still has a purpose."""

from typing import Any

from monitor.enforcement.cases import Case, Taken, agreement_over, cases_of, rungs_for, unpaid_on
from monitor.guarantees.ledger import Ledger
from monitor.model.enforcement.ladders import BILL
from monitor.model.events.enforcement import Decision
from monitor.model.events.entries import Entry
from monitor.model.money.cents import as_dollars
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.history import History
from monitor.model.records.places import Facility
from monitor.store.enforcement.cases import enforced
from monitor.store.records import context
from monitor.store.session import Session


def case_of(session: Session, entry: Entry, history: History) -> tuple[Case, Taken]:
    cases = cases_of(history, enforced(session.db, [history])).values()
    return next((case, taken) for case in cases for taken in case.steps if taken.entry.id == entry.id)


def why_groundless(session: Session, entry: Entry, history: History) -> str:
    """Why the step's letter should not have gone, if it should not. An order's holds until the order falls."""
    case, taken = case_of(session, entry, history)
    if isinstance(taken.lifted, Decision):
        return "It fell on appeal."
    at = history.calendar.start(taken.step.at)
    about = _asked_for(case, taken) if taken.rung.does != "order" else []
    if about and all(owed.outcome == "withdrawn" and not owed.closed_by for owed in about):
        return "What it asks for was withdrawn."
    if about and all(owed.outcome in ("done", "late", "waived") and (owed.closed_at or at) < at for owed in about):
        return "What it asks for had already been done or waived."
    return ""


def is_overtaken(session: Session, entry: Entry, history: History) -> bool:
    """Nobody who has paid, or has put things right, should be chased."""
    case, taken = case_of(session, entry, history)
    if case.closed or case.fallen or taken.lifted:
        return True
    if taken.rung.id == BILL:
        return not unpaid_on(taken, case.debts(Ledger.of(history)), history.calendar)
    about = _asked_for(case, taken)
    return bool(about) and all(owed.outcome for owed in about)


def _asked_for(case: Case, taken: Taken) -> list[Obligation]:
    """A step that states a violation of its own is not about the others in its case."""
    if taken.rung.id == BILL:
        return []
    return [owed for owed in case.owed if not taken.step.violation or owed.id in taken.step.obligations]


def facility_values(session: Session, case: Case) -> dict[str, str]:
    """For a case under a facility: which it is, and why the party answers for it."""
    facility = case.history.record
    if not isinstance(facility, Facility):
        return {}
    agreement = agreement_over(case.history, case.history.calendar.day(case.steps[0].step.at))
    names = context.load(session.db, session.rules, [], [(agreement or facility).id], facilities=[facility.id])
    as_owner = (
        ", as its owner" if any(getattr(v.record, "owner", "") == case.party for v in case.history.versions) else ""
    )
    return {
        "where": ", ".join(filter(None, [names.place_of(facility.id), names.sites[facility.site or ""].address])),
        "instrument": names.instrument(agreement.id) if agreement else f"the city's code{as_owner}",
    }


def step_values(case: Case, taken: Taken, ledger: Ledger) -> dict[str, Any]:
    """What may follow comes from the case's own ladder, so nobody is threatened with another's penalties."""
    ladder = case.ladder
    rung = taken.rung
    words = case.history.calendar.words
    so_far = case.steps[: case.steps.index(taken) + 1]
    ahead = [one for one in rungs_for(case.history) if one.id not in {step.rung.id for step in so_far}]
    values: dict[str, Any] = {
        "step": rung.name,
        "clause": rung.clause or ladder.name,
        "violation": taken.step.violation or case.violation,
        "remedy": next(filter(None, (one.step.remedy for one in reversed(so_far))), ""),
        "until": words(taken.until) if taken.until else "the day given",
        "may_follow": [one.warning for one in ahead if one.warning],
        "collected_as": ladder.collected_as,
        "appeals": (ladder.appeals or "") if rung.appealable else "",
        "forfeitures": "",
    }
    fines = ladder.forfeitures
    if fines:
        values["forfeitures"] = (
            f"On conviction, the forfeiture is {fines.first.words}, with the costs of prosecution. "
            f"For the same provision again within {fines.repeat_within}, it is {fines.repeat.words}."
        )
    billed = case.debts(ledger).bills.get(taken.entry.id)
    if billed:
        day = case.history.calendar.day
        rows = [(f"{words(day(cost.at))}: {cost.note or 'Work'}", cost.amount) for cost in billed.costs]
        rate = getattr(taken.step, "rate", 0)
        added = {"Already paid or recovered": -billed.credited, f"Interest at {rate}% a year": billed.interest}
        rows += [row for row in (*added.items(), ("Legal costs", billed.legal_costs)) if row[1]]
        values["sums"] = [(label, as_dollars(cents)) for label, cents in [*rows, ("Total", billed.total)]]
        values["total"] = as_dollars(billed.total)
        left = unpaid_on(taken, case.debts(Ledger.of(case.history)), case.history.calendar)
        values["left"] = as_dollars(left) if left < billed.total else ""
    return values
