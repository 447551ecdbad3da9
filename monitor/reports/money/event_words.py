"""The ledger's events in the words of a page."""

from collections.abc import Iterator
from typing import assert_never

from monitor.guarantees.parties import Parties
from monitor.model.calendar import Calendar
from monitor.model.events.money import (
    AboutGuarantee,
    Approval,
    Cost,
    DefaultNotice,
    Draw,
    MoneyEvent,
    NonRenewal,
    OpeningBalance,
    Payment,
    Refund,
    Release,
    Renewal,
    Replacement,
    Stage,
    TaxRoll,
)
from monitor.model.money.cents import as_dollars
from monitor.model.records.context import Context
from monitor.model.records.history import History

MONEY_TITLES = {
    "cost": "City cost",
    "approval": "Release approved",
    "release": "Money released",
    "payment": "Payment",
    "tax_roll": "Put on the tax roll",
    "refund": "Refund",
    "stage": "Stage allowed",
    "default_notice": "Notice of default",
    "draw": "Money drawn",
    "renewal": "Guarantee renewed",
    "non_renewal": "Notice of non-renewal",
    "replacement": "Guarantee replaced",
    "opening_balance": "Opening balance",
}
BANKING = ("payment", "refund", "release", "draw", "renewal", "non_renewal", "replacement", "opening_balance")
"""The events whose notes say how money moved. A records packet takes the numbers in them out of all its text."""


def money_facts(event: MoneyEvent, calendar: Calendar) -> Iterator[tuple[str, str | None]]:
    if isinstance(event, AboutGuarantee):
        yield "Guarantee", event.guarantee
    match event:
        case Cost() | Payment() | TaxRoll() | Refund() | Approval() | Release():
            yield "Portion", event.portion
            yield "Amount", as_dollars(event.amount)
        case Draw():
            yield "Portion", event.portion
            yield "Amount", as_dollars(event.amount)
            yield "Estimate", dollars_if_any(event.estimate)
        case OpeningBalance():
            yield "Portion", event.portion
            yield "Released", dollars_if_any(event.released)
            yield "Drawn", dollars_if_any(event.drawn)
        case Stage():
            yield "Percent", str(event.percent or "")
            yield "Percent retained", str(event.retainage or "")
        case Renewal():
            yield "Expires", calendar.words(event.expires)
        case Replacement():
            yield "Replaced by", event.to
        case DefaultNotice() | NonRenewal():
            pass
        case _:
            assert_never(event)


def whose_money(event: MoneyEvent, history: History, names: Context) -> Iterator[tuple[str, str]]:
    """Said only where more than one party could be meant."""
    parties = Parties(history)
    if len(parties.every) > 1 and isinstance(event, Cost):
        yield "Owed by", names.party(parties.debtor(event))
    elif len(parties.every) > 1 and isinstance(event, Payment | TaxRoll | Refund) and event.party:
        yield "For", names.party(event.party)


def dollars_if_any(cents: int | None) -> str | None:
    return as_dollars(cents) if cents else None
