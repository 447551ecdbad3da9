"""Refuses an entry, a void or a change of a guarantee that the ledger does not allow."""

from collections.abc import Iterator
from dataclasses import replace

from monitor.guarantees.ledger import Ledger
from monitor.guarantees.refusals import refusal, unfounded
from monitor.guarantees.slips import check_likely, check_possible
from monitor.model.errors import BadInput, Problem, RestsOn
from monitor.model.events.base import Void
from monitor.model.events.entries import Entry
from monitor.model.events.money import AboutGuarantee, FromPortion, Renewal, Replacement, Sum, TaxRoll
from monitor.model.money.cents import as_dollars
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.history import History
from monitor.store.records import histories
from monitor.store.session import Session


def check_money(entry: Entry, history: History) -> None:
    event = entry.event
    if isinstance(event, Sum | AboutGuarantee):
        ledger = Ledger.of(history)
        check_possible(ledger, event)
        problem = refusal(ledger, event)
        if problem:
            raise BadInput.of([problem])
        check_likely(ledger, event)
    elif isinstance(event, Void):
        resting = next(_resting_on(entry, event, history), None)
        if resting:
            raise RestsOn(_in_words(resting, history), resting.id)


def _resting_on(entry: Entry, void: Void, history: History) -> Iterator[Entry]:
    after = replace(history, entries=[*history.entries, entry])
    already = unfounded(history, history.standing)
    yield from (resting for resting in unfounded(after, after.standing) if resting not in already)
    ledger = Ledger.of(history)
    billed = ledger.debts.bills.get(void.event)
    if billed:
        charges = ledger.accounts.charges_for({void.event, *(cost.entry_id for cost in billed.costs)})
        yield from (resting for resting in history.standing if resting.id in charges)


def _in_words(entry: Entry, history: History) -> str:
    event = entry.event
    what = "tax-roll charge" if isinstance(event, TaxRoll) else event.type
    amount = f" of {as_dollars(event.amount)}" if isinstance(event, Sum | FromPortion) else ""
    return f"the {what}{amount} on {history.calendar.words(history.calendar.day(event.at))}"


def new_guarantee_problems(session: Session, guarantee: Guarantee) -> Iterator[Problem]:
    if guarantee.expires and guarantee.posted_on and guarantee.expires < guarantee.posted_on:
        yield Problem(("expires",), f"is before it was posted, on {session.rules.calendar.words(guarantee.posted_on)}")


def changed_guarantee_problems(session: Session, old: Guarantee, new: Guarantee) -> Iterator[Problem]:
    history = histories.one(session.db, session.rules, old.under)
    guarantee_ids = {event.guarantee for _, event in history.events(AboutGuarantee)}
    guarantee_ids |= {replacement.to for _, replacement in history.events(Replacement)}
    if old.id in guarantee_ids:
        for field in ("construction", "maintenance", "under", "posted_on"):
            if getattr(old, field) != getattr(new, field):
                yield Problem((field,), f"cannot change, because {old.id} already has entries in the ledger")
    if (old.expires, old.posted_on) != (new.expires, new.posted_on):
        yield from new_guarantee_problems(session, new)
    renewals = [renewal for _, renewal in history.events(Renewal) if renewal.guarantee == old.id]
    if renewals and new.expires not in (old.expires, renewals[-1].expires):
        until = session.rules.calendar.words(renewals[-1].expires)
        cause = f"cannot change, because {old.id} was renewed until {until}; record a renewal, or void that one"
        yield Problem(("expires",), cause)
