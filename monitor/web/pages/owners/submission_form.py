"""The forms by which an owner or a permit's holder sends something for review."""

from collections.abc import Sequence

from fastapi import Response

from monitor.actions.owners.submissions import submit
from monitor.model.obligations.obligation import Obligation
from monitor.model.owners.submissions import Request
from monitor.model.records.history import History
from monitor.store.obligations import obligations
from monitor.store.records import context, histories
from monitor.web.forms import Entered, Field, Form, Group, new_key, posted_key
from monitor.web.page_request import PageRequest, found


def owed_by_holder(request: PageRequest) -> tuple[Obligation, str, History]:
    """The obligation in the address, and a line about it. Another party's is not found."""
    with request.town.view() as (db, rules, _):
        matching = obligations.named(db, [request.query("id")]).values()
        owed = found(next((one for one in matching if one.party == request.owner.party.id), None))
        line = f"{owed.task}, at {context.load(db, rules, [owed]).where(owed)}. Due {rules.calendar.words(owed.due)}."
        return owed, line, histories.one(db, rules, owed.under)


def send(
    request: PageRequest,
    title: str,
    lead: str,
    fields: Sequence[Field | Group],
    kind: type[Request],
    owed: Obligation | None,
    initial: Entered | None = None,
) -> Response:
    def save(entered: Entered) -> Response:
        uploads = entered.pop("photos", []), entered.pop("documents", [])
        given = {name: value for name, value in (initial or {}).items() if name in kind.model_fields} | entered
        sent = kind.parse(given, request.town.rules.calendar.zone)
        submit(request.town, request.owner, posted_key(request), sent, owed.id if owed else None, *uploads)
        return request.redirect(request.home, "Thank you. We have it, and will write when we have reviewed it.")

    return Form(request, title, fields, initial or {}, "Send", lead, request.home, new_key()).handle(save)
