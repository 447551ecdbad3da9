"""The facts that the letter of an enforcement step is given."""

from typing import Any

from monitor.enforcement.cases import Case, Taken, cases_of, rungs_for
from monitor.guarantees.ledger import Ledger
from monitor.model.events.entries import Entry
from monitor.model.money.cents import as_dollars
from monitor.model.records.history import History
from monitor.store.obligations import obligations
from monitor.store.session import Session


def case_of(session: Session, entry: Entry, history: History) -> tuple[Case, Taken]:
    cases = cases_of(history, obligations.under(session.db, [entry.under])).values()
    return next((case, taken) for case in cases for taken in case.steps if taken.entry.id == entry.id)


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
    billed = ledger.debts.bills.get(taken.entry.id)
    if billed:
        day = case.history.calendar.day
        rows = [(f"{words(day(cost.at))}: {cost.note or 'Work'}", cost.amount) for cost in billed.costs]
        rate = getattr(taken.step, "rate", 0)
        added = {"Already paid or recovered": -billed.credited, f"Interest at {rate}% a year": billed.interest}
        rows += [row for row in (*added.items(), ("Legal costs", billed.legal_costs)) if row[1]]
        values["sums"] = [(label, as_dollars(cents)) for label, cents in [*rows, ("Total", billed.total)]]
        values["total"] = as_dollars(billed.total)
    return values
