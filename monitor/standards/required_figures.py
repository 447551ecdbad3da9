"""The figures that a permit's engineer is asked for: only those that bear on this site."""

from collections.abc import Iterable

from monitor.model.pack import Pack
from monitor.model.permits.formulas import Formula
from monitor.model.permits.permit import Permit
from monitor.model.permits.standards import Figure
from monitor.model.records.history import History
from monitor.standards.application import known_of
from monitor.standards.applying import by_facts, checked_under


def required_figures(history: History) -> dict[str, list[Figure]]:
    """By group. A figure that no standard reads is a design value, and is asked for along with its group."""
    pack = history.rules.pack
    known = known_of(history)
    permit = history.record
    assert isinstance(permit, Permit)
    live = [
        standard
        for standard in pack.standards
        if checked_under(standard, known) == permit.type and by_facts(standard, known).then in ("yes", "unknown")
    ]
    wanted: set[str] = set()
    for standard in live:
        possible = [one for one in standard.requires if known.value(one.when) is not False or known.may_hold(one.when)]
        sure = next((place for place, one in enumerate(possible) if known.value(one.when) is True), len(possible))
        formulas = [case.when for case in standard.applies if case.when and known.may_hold(case.when)]
        wanted |= _names(pack, [*formulas, *(formula for one in possible[: sure + 1] for formula in one.every_formula)])
    unread = pack.every_figure.keys() - _names(pack, (formula for one in pack.standards for formula in one.formulas))
    return {
        name: [figure for figure in group.figures if figure.id in wanted | unread]
        for name, group in pack.figures.items()
        if permit.type in group.always_under or any(figure.id in wanted for figure in group.figures)
    }


def _names(pack: Pack, formulas: Iterable[Formula]) -> set[str]:
    names = {name for formula in formulas for name in formula.names}
    terms = [pack.terms[name] for name in names if name in pack.terms]
    return names | (_names(pack, terms) if terms else set())
