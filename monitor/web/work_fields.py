"""What the desk form and the field form for work have in common."""

from collections.abc import Sequence

from monitor.model.errors import BadInput
from monitor.model.history import History
from monitor.model.obligations import Obligation
from monitor.model.records import Permit
from monitor.store import obligations
from monitor.web.forms import Entered, Field
from monitor.web.visit import Visit

_PHASES = ("Clearing", "Grading", "Utilities", "Paving", "Building", "Landscaping", "Stabilizing")


def labelled(here: Visit, owed: Sequence[Obligation]) -> dict[str, str]:
    brief, now = here.town.rules.calendar.brief, here.town.clock()
    return {o.id: f"{o.task} ({'was due' if o.deadline < now else 'due'} {brief(o.due)})" for o in owed}


def phase_fields(history: History) -> list[Field]:
    phases = {phase: phase for phase in _PHASES}
    is_permit = isinstance(history.record, Permit)
    return [Field("phase", "Phase of construction", required=True, choices=phases)] if is_permit else []


def now_fields(here: Visit) -> Entered:
    return clock_fields(here) | {"by": here.person.name}


def clock_fields(here: Visit) -> Entered:
    now = here.town.clock().astimezone(here.town.rules.calendar.zone)
    return {"at": f"{now:%Y-%m-%d}", "at-time": f"{now:%H:%M}"}


def bound_to(here: Visit, names: Sequence[str]) -> Entered:
    """They may have been closed since the form was opened, and the visit still happened."""
    with here.town.view() as session:
        owed = obligations.named(session.db, names)
    if len(owed) < len(names):
        raise BadInput("is no longer one of the choices", "obligations")
    return {"obligations": list(names), "duties": list(dict.fromkeys(owed[name].duty for name in names))}
