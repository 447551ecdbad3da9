"""Refuses an entry, a void or a change of a guarantee that the ledger does not allow."""

from collections.abc import Iterator

from monitor.guarantees.ledger import Ledger
from monitor.guarantees.refusals import refusal, unfounded
from monitor.model.errors import BadInput, Problem, quoted
from monitor.model.events.base import Void
from monitor.model.events.entries import Entry, standing
from monitor.model.events.money import AboutGuarantee, Replacement, Sum
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.history import History
from monitor.store.records import histories
from monitor.store.session import Session


def check_money(entry: Entry, history: History) -> None:
    event = entry.event
    if isinstance(event, Sum | AboutGuarantee):
        problem = refusal(Ledger.of(history), event)
        if problem:
            raise BadInput.of([problem])
    elif isinstance(event, Void):
        already = unfounded(history, history.standing)
        for resting in unfounded(history, standing([*history.entries, entry])):
            if resting not in already:
                raise BadInput(f"the {resting.event.type} {resting.id!r} rests on {quoted(event.event)}", "event")


def changed_guarantee_problems(session: Session, old: Guarantee, new: Guarantee) -> Iterator[Problem]:
    history = histories.one(session.db, session.rules, old.under)
    guarantee_ids = {event.guarantee for _, event in history.events(AboutGuarantee)}
    guarantee_ids |= {replacement.to for _, replacement in history.events(Replacement)}
    if old.id in guarantee_ids:
        for field in ("construction", "maintenance", "under", "posted_on"):
            if getattr(old, field) != getattr(new, field):
                yield Problem((field,), f"cannot change, because {old.id} already has entries in the ledger")
