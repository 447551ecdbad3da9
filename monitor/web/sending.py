"""The forms by which an owner or a permit's holder sends something for review."""

from collections.abc import Sequence

from fastapi import Response

from monitor.actions.submissions import submit
from monitor.model.history import History
from monitor.model.obligations import Obligation
from monitor.model.submissions import Request
from monitor.store import context, histories, obligations
from monitor.web.forms import Entered, Field, Form, Group, key_of, new_key
from monitor.web.visit import Visit, found


def owed_by_holder(here: Visit) -> tuple[Obligation, str, History]:
    """The obligation in the address, and a line about it. Another party's is not found."""
    with here.town.view() as (db, rules, _):
        named = obligations.named(db, [here.query("id")]).values()
        owed = found(next((one for one in named if one.party == here.owner.party.id), None))
        line = f"{owed.task}, at {context.load(db, rules, [owed]).where(owed)}. Due {rules.calendar.words(owed.due)}."
        return owed, line, histories.one(db, rules, owed.under)


def send(
    here: Visit,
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
        request = kind.parse(given, here.town.rules.calendar.zone)
        submit(here.town, here.owner, key_of(here), request, owed.id if owed else None, *uploads)
        return here.go(here.home, "Thank you. We have it, and will write when we have reviewed it.")

    return Form(here, title, fields, initial or {}, "Send", lead, here.home, new_key()).handle(save)
