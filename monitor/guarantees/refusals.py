"""Why an entry cannot be added to the ledger. Each is judged by what was recorded before it."""

from collections.abc import Iterable
from typing import assert_never

from monitor.guarantees.ledger import Balance, Ledger
from monitor.model.errors import Problem, quoted, unknown
from monitor.model.events.any_event import AnyEvent
from monitor.model.events.entries import Entry
from monitor.model.events.money import (
    AboutGuarantee,
    Approval,
    Cost,
    DefaultNotice,
    Draw,
    NonRenewal,
    OpeningBalance,
    Payment,
    Refund,
    Release,
    Renewal,
    Replacement,
    Stage,
    Sum,
    TaxRoll,
)
from monitor.model.fields import PORTIONS, Portion
from monitor.model.money.cents import as_dollars
from monitor.model.records.history import History


def refusal(ledger: Ledger, event: AnyEvent) -> Problem | None:
    if not isinstance(event, Sum | AboutGuarantee):
        return None
    ledger.today = ledger.rules.calendar.day(event.at)
    match event:
        case Payment():
            return _of_recovery(ledger, event)
        case TaxRoll():
            return _of_recovery(ledger, event) or _of_parcels(ledger.history, event)
        case Refund():
            most = ledger.accounts.of(ledger.accounts.refunded_party(event)).refundable_from(event.portion)
            return _over(event.amount, most, f"recovered for {event.portion} beyond the city's costs")
        case Stage():
            return _of_portion(ledger, event, "construction")
        case Approval() | Release() | Draw() | OpeningBalance():
            return _of_portion(ledger, event, event.portion)
        case Renewal():
            is_past = event.expires < ledger.rules.calendar.day(event.at)
            return Problem(("expires",), "is before the renewal itself") if is_past else None
        case NonRenewal():
            if ledger.guarantees[event.guarantee].evergreen:
                return None
            return Problem(("guarantee",), f"{event.guarantee} is not evergreen, so it does not renew anyway")
        case Replacement():
            return _of_replacement(ledger, event)
        case Cost() | DefaultNotice():
            return None
        case _:
            assert_never(event)


def unfounded(history: History, entries: Iterable[Entry]) -> list[Entry]:
    """Those that let money go or charge it, and that the entries before them do not allow."""
    ledger = Ledger(history)
    found = []
    for entry in entries:
        if _lets_money_go(entry.event) and refusal(ledger, entry.event):
            found.append(entry)
        ledger.post(entry.event)
    return found


def _lets_money_go(event: AnyEvent) -> bool:
    if not isinstance(event, Sum | AboutGuarantee):
        return False
    match event:
        case Release() | Draw() | TaxRoll() | Refund() | Replacement():
            return True
        case Cost() | Payment() | Stage() | Approval() | OpeningBalance():
            return False
        case DefaultNotice() | Renewal() | NonRenewal():
            return False
        case _:
            assert_never(event)


def _of_recovery(ledger: Ledger, event: Payment | TaxRoll) -> Problem | None:
    accounts = ledger.accounts
    named = accounts.named_by(event)
    if named:
        most = accounts.unpaid_by_portion(named, event.case).total()
        return _over(event.amount, most, "still owed in this case" if event.case else "that this party still owes")
    most = ledger.collectable(event.portion)
    if event.amount <= most:  # After a void, the sum may still be one party's while the debt that is left is another's.
        shares = ledger.payers(event)
        most = sum(min(cents, ledger.collectable(event.portion, party)) for party, cents in shares.items())
    return _over(event.amount, most, f"still owed for {event.portion}, after payments, charges and draws")


def _of_portion(
    ledger: Ledger, event: Stage | Approval | Release | Draw | OpeningBalance, portion: Portion
) -> Problem | None:
    balance = ledger.balance(event.guarantee, portion)
    if not balance:
        return Problem(("portion",), f"guarantee {event.guarantee} has no {portion} portion")
    match event:
        case Stage():
            return None
        case Approval() | Release():
            return _of_release(ledger, event, balance)
        case Draw():
            return _of_draw(ledger, event, balance)
        case OpeningBalance():
            if balance.held != balance.posted:
                return Problem(("portion",), "already has releases or draws, so its opening balance cannot change")
            return _over(event.released + event.drawn, balance.posted, "that was posted", "released")
        case _:
            assert_never(event)


def _of_release(ledger: Ledger, event: Approval | Release, balance: Balance) -> Problem | None:
    which = f"the {event.portion} portion of {event.guarantee}"
    if not balance.earned_by:
        return Problem(("amount",), f"nothing of {which} is releasable until {balance.reason}")
    over = _over(event.amount, balance.releasable, f"releasable from {which} ({balance.arithmetic})")
    if not over and isinstance(event, Approval):
        approved = as_dollars(balance.approved_unreleased)
        return _over(
            event.amount, balance.unapproved, f"of {which} that is left to approve; {approved} is approved already"
        )
    if over or not ledger.rules.settings.release_needs_approval:
        return over
    approved = f"of {which} that the Director has approved and is not yet released"
    return _over(event.amount, balance.approved_unreleased, approved)


def _of_draw(ledger: Ledger, draw: Draw, balance: Balance) -> Problem | None:
    calendar = ledger.rules.calendar
    guarantee_id = draw.guarantee
    expiry = ledger.expiry(guarantee_id, calendar.day(draw.at))
    if expiry.day and expiry.is_past(calendar.day(draw.at)):
        return Problem(("at",), f"is after {guarantee_id} expired, on {calendar.words(expiry.day)}")
    notices = (event for event in ledger.events[guarantee_id] if isinstance(event, DefaultNotice))
    if not any(calendar.start(notice.at) <= calendar.end(draw.at) for notice in notices):
        return Problem(("guarantee",), f"{guarantee_id} has had no written notice of default before this day")
    most = ledger.drawable(draw.portion, guarantee_id) + draw.estimate
    why = "that is owed or estimated for work not yet done"
    if ledger.collectable(draw.portion) > ledger.drawable(draw.portion, guarantee_id):
        why += f"; the rest is the debt of a party for which {guarantee_id} does not answer"
    return _over(draw.amount, balance.held, f"held for {draw.portion}") or _over(draw.amount, most, why)


def _of_replacement(ledger: Ledger, event: Replacement) -> Problem | None:
    old = event.guarantee
    new = event.to
    day = ledger.rules.calendar.day(event.at)
    if new == old or new not in ledger.guarantees:
        return Problem(
            ("to",), unknown(f"other guarantee under {ledger.history.record.id}:", new, {*ledger.guarantees} - {old})
        )
    if not ledger.holds(old):
        return Problem(("guarantee",), f"{old} holds nothing")
    if ledger.expiry(new, day).is_past(day):
        return Problem(("to",), f"{new} has expired")
    if any(isinstance(e, Replacement) and e.to == new for events in ledger.events.values() for e in events):
        return Problem(("to",), f"{new} already stands in for another guarantee")
    for portion in PORTIONS:
        held = ledger.held(new, portion)
        needed = ledger.held(old, portion)
        if held < needed:
            return Problem(
                ("to",), f"{new} holds {as_dollars(held)} for {portion}, and {old} holds {as_dollars(needed)}"
            )
    return None


def _of_parcels(history: History, roll: TaxRoll) -> Problem | None:
    site = history.sites[history.record.site or ""][-1].record
    if not site.parcels:
        return Problem(("under",), f"the site {quoted(site.name or site.id)} has no parcels to charge")
    stray = next((parcel for parcel in roll.shares if parcel not in site.parcels), None)
    return Problem(("shares",), unknown("parcel at this site:", stray, site.parcels)) if stray else None


def _over(amount: int, most: int, what: str, field: str = "amount") -> Problem | None:
    return (
        Problem((field,), f"{as_dollars(amount)} is more than the {as_dollars(most)} {what}") if amount > most else None
    )
