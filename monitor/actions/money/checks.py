"""Refuses an entry, a void or a change of a guarantee that the ledger does not allow."""

from monitor.guarantees.ledger import Ledger
from monitor.guarantees.refusals import refusal, unfounded
from monitor.model.errors import BadInput, quoted
from monitor.model.events.base import Void
from monitor.model.events.entries import Entry, standing
from monitor.model.events.money import AboutGuarantee, Sum
from monitor.model.records.history import History


def check_money(entry: Entry, history: History) -> None:
    event = entry.event
    if isinstance(event, Sum | AboutGuarantee) and (problem := refusal(Ledger.of(history), event)):
        raise BadInput.of([problem])
    if isinstance(event, Void):
        already = unfounded(history, history.standing)
        for resting in unfounded(history, standing([*history.entries, entry])):
            if resting not in already:
                raise BadInput(f"the {resting.event.type} {resting.id!r} rests on {quoted(event.event)}", "event")
