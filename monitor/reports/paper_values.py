"""The facts that the template of an event's letter is given."""

from typing import Any

from monitor.enforcement.cases import Case, Taken, cases_of, ladder_of, rungs_for
from monitor.guarantees.ledger import Ledger
from monitor.model.case_events import Step
from monitor.model.context import Context
from monitor.model.events import Entry
from monitor.model.history import History
from monitor.model.money import as_dollars
from monitor.model.money_events import DefaultNotice, Release
from monitor.model.permit_events import Milestone
from monitor.store import context, obligations
from monitor.store.session import Session

Values = dict[str, Any]


def case_of(session: Session, entry: Entry, history: History) -> tuple[Case, Taken]:
    cases = cases_of(history, obligations.under(session.db, [entry.under])).values()
    return next((case, taken) for case in cases for taken in case.steps if taken.entry.id == entry.id)


def values_of(session: Session, entry: Entry, history: History) -> Values:
    """Plain text only, so that a template can reach nothing else."""
    event, calendar = entry.event, history.calendar
    names: Context = context.load(session.db, session.rules, [], [entry.under])
    site = names.sites[history.record.site or ""]
    values: Values = {
        "site": names.site(site.id),
        "where": ", ".join(filter(None, [names.site(site.id), site.address])),
        "parcels": list(site.parcels),
        "instrument": names.instrument(entry.under),
        "date": calendar.words(calendar.day(event.at)),
        "note": event.note or "",
    }
    ledger = Ledger(history)
    for earlier in history.standing[: history.standing.index(entry) + 1]:
        ledger.post(earlier.event)
    if isinstance(event, Step):
        return values | _of_step(*case_of(session, entry, history), ledger)
    if isinstance(event, Release | DefaultNotice):
        return values | _of_guarantee(event, ledger)
    if isinstance(event, Milestone):
        review = next((clock.clause for clock in history.clocks if "denied" in clock.met_by), None)
        appeals = (ladder := ladder_of(history)) and ladder.appeals
        return values | {"reason": event.reason, "clause": review or "", "appeals": appeals or ""}
    own = [duty for duty in history.duties(history.record) if not duty.party]
    return values | {"duties": [(duty.task or duty.id, session.rules.words_of(duty.schedule)) for duty in own]}


def _of_guarantee(event: Release | DefaultNotice, ledger: Ledger) -> Values:
    guarantee, calendar, terms = ledger.guarantees[event.guarantee], ledger.rules.calendar, ledger.rules.pack.guarantees
    own = [balance for balance in ledger.balances() if balance.guarantee == guarantee]
    values: Values = {"guarantee": guarantee.title, "issuer": guarantee.issuer or "", "clause": own[0].clause or ""}
    values["held"] = as_dollars(ledger.holds(guarantee.id))
    if isinstance(event, DefaultNotice):
        return values | {"until": calendar.words(calendar.after(event.at, terms.default_notice_allows))}
    balance = next(one for one in own if one.portion == event.portion)
    sums = {"Released before": balance.released - event.amount, "Drawn": balance.drawn, "Released now": event.amount}
    rows = [("Posted", balance.posted), *((label, cents) for label, cents in sums.items() if cents)]
    rows += [("Still held", balance.held)] + [("Of that, kept for our costs", balance.withheld)] * bool(
        balance.withheld
    )
    since = f" on {calendar.words(calendar.day(balance.earned_by.at))}" if balance.earned_by else ""
    values |= {"amount": as_dollars(event.amount), "portion": event.portion, "reason": balance.reason + since}
    return values | {"sums": [(label, as_dollars(cents)) for label, cents in rows]}


def _of_step(case: Case, taken: Taken, ledger: Ledger) -> Values:
    """What may follow comes from the case's own ladder, so nobody is threatened with another's penalties."""
    ladder, rung, words = case.ladder, taken.rung, case.history.calendar.words
    so_far = case.steps[: case.steps.index(taken) + 1]
    ahead = [one for one in rungs_for(case.history) if one.id not in {step.rung.id for step in so_far}]
    values: Values = {
        "step": rung.name,
        "clause": rung.clause or ladder.name,
        "violation": taken.step.violation or case.violation,
        "remedy": next(filter(None, (one.step.remedy for one in reversed(so_far))), ""),
        "until": words(taken.until) if taken.until else "the day given",
        "may_follow": [one.warning for one in ahead if one.warning],
        "collected_as": ladder.collected_as,
        "appeals": (rung.appealable and ladder.appeals) or "",
        "forfeitures": "",
    }
    if fines := ladder.forfeitures:
        first, repeat = fines.first.words, fines.repeat.words
        values["forfeitures"] = (
            f"On conviction, the forfeiture is {first}, with the costs of prosecution. "
            f"For the same provision again within {fines.repeat_within}, it is {repeat}."
        )
    if billed := ledger.debts.bills.get(taken.entry.id):
        day = case.history.calendar.day
        rows = [(f"{words(day(cost.at))}: {cost.note or 'Work'}", cost.amount) for cost in billed.costs]
        rate = getattr(taken.step, "rate", 0)
        added = {"Already paid or recovered": -billed.credited, f"Interest at {rate}% a year": billed.interest}
        rows += [row for row in (*added.items(), ("Legal costs", billed.legal_costs)) if row[1]]
        values["sums"] = [(label, as_dollars(cents)) for label, cents in [*rows, ("Total", billed.total)]]
        values["total"] = as_dollars(billed.total)
    return values
