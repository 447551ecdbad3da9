"""The facts that the letter about a release or a default is given."""

from typing import Any

from monitor.guarantees.ledger import Ledger
from monitor.model.events.money import DefaultNotice, Release
from monitor.model.money.cents import as_dollars


def guarantee_values(event: Release | DefaultNotice, ledger: Ledger) -> dict[str, Any]:
    guarantee = ledger.guarantees[event.guarantee]
    calendar = ledger.rules.calendar
    terms = ledger.rules.pack.guarantees
    own = [balance for balance in ledger.balances() if balance.guarantee == guarantee]
    values: dict[str, Any] = {
        "guarantee": guarantee.title,
        "issuer": guarantee.issuer or "",
        "clause": own[0].clause or "",
    }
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
