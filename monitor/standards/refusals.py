"""Why a submittal, a fee, a set of figures or a ruling cannot be recorded."""

from collections.abc import Collection, Iterable

from monitor.model.errors import BadInput, Forbidden, Problem, inside, unknown
from monitor.model.events.base import Event
from monitor.model.events.permits import FeePaid, Figures, Ruled, Ruling, Submittal
from monitor.model.fields import DIRECTORS, Role
from monitor.model.permits.standards import SITE, read_figures
from monitor.model.records.history import History
from monitor.standards.checking import Checked
from monitor.standards.design import checks_of


def check_application_event(event: Event, history: History, roles: Collection[Role]) -> None:
    rules = history.permit_rules
    if isinstance(event, Submittal):
        for field in ("items", "not_needed"):
            _check_named("item", getattr(event, field), [item.id for item in rules.application] if rules else (), field)
        if event.not_needed and not event.note:
            raise BadInput("is required, to say why an item is not needed", "note")
    elif isinstance(event, FeePaid):
        _check_named("fee", [event.fee], [fee.id for fee in rules.fees] if rules else (), "fee")
    elif isinstance(event, Figures):
        _check_named("group of figures", [event.about], history.rules.pack.figures, "about")
        if bool(event.part) == (event.about == SITE):
            raise BadInput("should be left out, for the whole site" if event.part else "is required", "part")
        problems = read_figures(history.rules.pack.figures[event.about].figures, dict(event.values), "figure")[1]
        if problems:
            raise BadInput.of(Problem(("values", *place), cause) for place, cause in problems)
    elif isinstance(event, Ruling):
        found = {one.key: one for one in checks_of(history)}
        for index, ruled in enumerate(event.results):
            with inside("results", index):
                _check_named("standard", [ruled.standard], {standard for standard, _ in found}, "standard")
                key = ruled.standard, (ruled.part or "").casefold()
                _check_named("part", key[1:], [part for standard, part in found if standard == ruled.standard], "part")
                _check_ruled(ruled, found[key], roles)


def _check_ruled(ruled: Ruled, checked: Checked, roles: Collection[Role]) -> None:
    if ruled.result == checked.result:
        return
    if ruled.result == "pass":
        raise BadInput(f"cannot be a pass on these figures. {checked.basis}", "result")
    if ruled.result == "mep" and not checked.standard.mep:
        raise BadInput(f"cannot be that: {checked.clause} makes no room for the maximum extent practicable", "result")
    if not ruled.reason:
        raise BadInput("is required, since this is not what the figures show", "reason")
    if ruled.result != "fail" and DIRECTORS.isdisjoint(roles):
        raise Forbidden("is for the Director to decide, since this is not what the figures show", "result")


def _check_named(what: str, names: Iterable[str], known: Collection[str], field: str) -> None:
    for name in names:
        if name not in known:
            raise BadInput(unknown(what, name, known), field)
