"""What should happen next in a case. It is only ever a proposal."""

from datetime import datetime
from typing import NamedTuple

from monitor.enforcement.cases import Case, Taken, unpaid_on
from monitor.guarantees.ledger import Ledger
from monitor.model.enforcement.ladders import BILL
from monitor.model.money.cents import as_dollars


class Proposal(NamedTuple):
    status: str
    """`proposed`, `waiting`, `resolved` or `closed`."""
    why: str
    action: str = ""
    type: str = ""
    """Of the event that would carry it out."""
    about: str = ""
    """The step to take, or the event that it concerns."""


def proposal(case: Case, now: datetime) -> Proposal:
    if case.closed:
        return Proposal("closed", case.closed.reason)
    appealed = next((taken for taken in case.steps if taken.appeal), None)
    if appealed:
        return Proposal("waiting", f"The appeal against the {appealed.rung.name.lower()} has yet to be decided.")
    if case.is_cured and any(taken.is_in_force for taken in case.steps):
        return _winding_up(case, f"{case.how_cured}.")
    if case.fallen:
        return _after_appeal(case, case.fallen)
    about_money = _money(case, now)
    if about_money:
        return about_money
    if case.is_cured:
        return Proposal("resolved", f"{case.how_cured}, and nothing is owed.")
    # A step that was lifted is the latest word: nothing builds on the ones before it unless a person says so.
    last = case.steps[-1]
    if last.lifted:
        return _winding_up(case, f"The {last.rung.name.lower()} was lifted.")
    if last.rung.id == BILL:  # It is paid, so its own deadline no longer matters.
        return _next_rung(case, last)
    return _undelivered(last) or _running(case, last, now) or _next_rung(case, last)


def _winding_up(case: Case, why: str) -> Proposal:
    """A case cannot close while an order stands."""
    order = next((taken for taken in reversed(case.steps) if taken.is_in_force), None)
    if order:
        return Proposal("proposed", why, f"Retract the {order.rung.name.lower()}", "retraction", order.entry.id)
    return Proposal("proposed", why, "Close the case", "case_closed", case.id)


def _after_appeal(case: Case, fallen: Taken) -> Proposal:
    """Nothing more is billed or charged unless a person says so."""
    unpaid = case.debts(Ledger.of(case.history)).unpaid_in(case.id, case.history.calendar)
    left = f" {as_dollars(unpaid)} is still on the books; void whatever is not owed." if unpaid else ""
    return _winding_up(case, f"The {fallen.rung.name.lower()} fell on appeal.{left}")


def _money(case: Case, now: datetime) -> Proposal | None:
    debts = case.debts(Ledger.of(case.history))
    standing = case.standing
    parts = debts.unpaid_parts(case.history.calendar)
    unbilled = sum(parts[cost.entry_id] for cost in debts.unbilled if cost.case == case.id)
    left = {one.entry.id: unpaid_on(one, debts, case.history.calendar) for one in standing if one.rung.id == BILL}
    bills = [taken for taken in standing if left.get(taken.entry.id)]
    if unbilled and any(rung.id == BILL for rung in case.open_rungs):
        return Proposal("proposed", f"{as_dollars(unbilled)} of costs is unbilled.", "Send the bill", BILL, BILL)
    if any(taken.rung.does == "work" for taken in standing) and all(cost.case != case.id for cost in debts.spent):
        stray = sum(parts[cost.entry_id] for cost in debts.spent if not cost.case)
        caution = f" {as_dollars(stray)} is on record outside any case; if that was for this work, void it first."
        return Proposal(
            "proposed", "The city has done work." + (caution if stray else ""), "Record what it cost", "cost"
        )
    if not bills:
        return None
    why = f"The bill is past due, and {as_dollars(sum(left.values()))} is unpaid."
    onto_roll = Proposal("proposed", why, "Put it on the tax roll", "tax_roll")
    return _undelivered(bills[-1]) or _running(case, bills[-1], now) or onto_roll


def _undelivered(taken: Taken) -> Proposal | None:
    name = taken.rung.name.lower()
    if taken.delivery == "returned":
        why = f"The {name} came back undelivered. Check the address, and send it again."
        return Proposal("proposed", why, "Record the new mailing", "mailing", taken.entry.id)
    if taken.rung.certified and not taken.delivery:
        why = f"The {name} must go by certified mail."
        return Proposal("proposed", why, "Record the mailing", "mailing", taken.entry.id)
    return None


def _running(case: Case, taken: Taken, now: datetime) -> Proposal | None:
    calendar = case.history.calendar
    if taken.until and now <= calendar.end(taken.until):
        return Proposal("waiting", f"The {taken.rung.name.lower()} allows until {calendar.words(taken.until)}.")
    return None


def _next_rung(case: Case, last: Taken) -> Proposal:
    possible = {rung.id: rung for rung in case.open_rungs}
    name = last.rung.name.lower()
    rung = next((possible[step] for step in last.rung.then if step in possible), None)
    if rung:
        passed = f"The {name}'s deadline passed on {case.history.calendar.words(last.until)}." if last.until else ""
        return Proposal("proposed", passed or f"It follows the {name}.", rung.name, "enforcement", rung.id)
    if any(taken.rung.does == "work" for taken in case.standing):
        unclosed = [obligation for obligation in case.owed if not obligation.outcome]
        if unclosed:
            return Proposal("proposed", "The repair is still open.", "Record the work", "work", unclosed[0].id)
        return _winding_up(case, "The work is done, and nothing is owed.")
    return Proposal("waiting", f"The ladder has no step after the {name}.")
