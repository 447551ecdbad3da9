"""Which entries of the ledger have a letter, to whom, and the facts that its template is given."""

from typing import Any

from monitor.guarantees.ledger import Ledger
from monitor.guarantees.parties import Parties
from monitor.model.events.money import AboutGuarantee, DefaultNotice, MoneyEvent, Release
from monitor.model.money.cents import as_dollars
from monitor.model.records.history import History

MONEY_LETTERS = frozenset({"release", "default_notice"})


def money_letter(event: MoneyEvent, history: History) -> tuple[str, str] | None:
    """Its template and party. It is the money of whoever posted it, who may have left long ago."""
    if not isinstance(event, AboutGuarantee) or event.type not in MONEY_LETTERS:
        return None
    guarantee = next(one for one in history.guarantees if one.id == event.guarantee)
    return event.type, guarantee.posted_by or Parties(history).secured[guarantee.id]


def guarantee_values(event: AboutGuarantee, ledger: Ledger) -> dict[str, Any]:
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
    assert isinstance(event, Release), "each of MONEY_LETTERS needs its facts here"
    balance = next(one for one in own if one.portion == event.portion)
    sums = {"Released before": balance.released - event.amount, "Drawn": balance.drawn, "Released now": event.amount}
    rows = [("Posted", balance.posted), *((label, cents) for label, cents in sums.items() if cents)]
    rows.append(("Still held", balance.held))
    if balance.withheld:
        rows.append(("Of that, kept for our costs", balance.withheld))
    since = f" on {calendar.words(calendar.day(balance.earned_by.at))}" if balance.earned_by else ""
    values |= {"amount": as_dollars(event.amount), "portion": event.portion, "reason": balance.reason + since}
    return values | {"sums": [(label, as_dollars(cents)) for label, cents in rows]}
