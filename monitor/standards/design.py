"""A permit's design as it has been submitted, ruled on and approved."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from monitor.model.events.entries import Entry
from monitor.model.events.permits import Figures, Reached, Ruled, Ruling
from monitor.model.pack import Pack
from monitor.model.permits.permit import Permit
from monitor.model.permits.standards import SITE
from monitor.model.records.history import History
from monitor.model.times import FAR_AHEAD
from monitor.schedules import permits
from monitor.standards.applying import by_facts, checked_under
from monitor.standards.checking import INCOMPLETE, NOT_APPLICABLE, Checked, check
from monitor.standards.known import Decided, Known, Texts

Design = Mapping[str, Mapping[str, Texts]]
"""For each group of figures, those of each of its parts."""


class Standing(NamedTuple):
    checked: Checked
    ruled: Ruled | None = None
    entry: Entry | None = None
    """Of the ruling, which holds only while the figures that it was made on do."""

    @property
    def result(self) -> str:
        return self.ruled.result if self.ruled else self.checked.result

    @property
    def is_settled(self) -> bool:
        return self.result == NOT_APPLICABLE or bool(self.ruled and self.ruled.result != "fail")


def checks(pack: Pack, facts: Texts, design: Design, kind: str | None = None) -> Iterator[Checked]:
    """Of the standards that are checked under this kind of permit, or of all."""
    whole = {SITE: design[SITE][""]} if SITE in design else {}
    known = Known(pack, facts, whole)
    for standard in pack.standards:
        if kind not in (None, checked_under(standard, known)):
            continue
        decided = by_facts(standard, known)
        group = pack.figures[standard.each]
        is_out = known.decide(standard.applies, Decided("yes")).then in ("no", "exempt")
        parts = design.get(standard.each)
        if standard.each == SITE or decided.then != "yes" or (is_out and not parts):
            yield check(standard, known)
        elif parts:
            for part, own in parts.items():
                yield check(standard, Known(pack, facts, whole | {standard.each: own}), part)
        else:
            result, why = (INCOMPLETE, "Needs") if known.value(group.needed_if) else (NOT_APPLICABLE, "None is entered")
            yield Checked(standard, None, result, standard.clause, why=f"{why}: {group.name}.")


def latest_figures(history: History, entries: Iterable[Entry] | None = None) -> list[tuple[Entry, Figures]]:
    counted = None if entries is None else {entry.id for entry in entries}
    in_turn = (entry for _, entry in history.in_turn if counted is None or entry.id in counted)
    found = ((entry, entry.event) for entry in in_turn if isinstance(entry.event, Figures))
    return list(
        {(figures.about, (figures.part or "").casefold()): (entry, figures) for entry, figures in found}.values()
    )


def figures_for(history: History, about: str, part: str | None) -> Figures | None:
    """Those that count now, however the part's name is capitalized."""
    wanted = about, (part or "").casefold()
    return next((one for _, one in latest_figures(history) if (one.about, (one.part or "").casefold()) == wanted), None)


def checks_of(
    history: History, entries: Sequence[Entry] | None = None, known_at: datetime = FAR_AHEAD
) -> list[Checked]:
    permit = history.record
    design = dict[str, dict[str, Texts]]()
    assert isinstance(permit, Permit)
    for _, figures in latest_figures(history, entries):
        design.setdefault(figures.about, {})[figures.part or ""] = dict(figures.values)
    sites = history.sites[permit.site]
    site = next((one for one in reversed(sites) if one.recorded_at <= known_at), sites[0]).record
    return list(checks(history.rules.pack, dict(site.facts), design, permit.type))


def standings(history: History) -> list[Standing]:
    found = {one.key: Standing(one) for one in checks_of(history)}
    for place, entry in enumerate(history.standing):
        if isinstance(entry.event, Ruling):
            then = {one.key: one for one in checks_of(history, history.standing[:place], entry.recorded_at)}
            for ruled in entry.event.results:
                key = ruled.standard, (ruled.part or "").casefold()
                if key in found and then.get(key) == found[key].checked:
                    found[key] = Standing(found[key].checked, ruled, entry)
    return list(found.values())


def approved_figures(history: History, now: datetime) -> list[tuple[Entry, Figures]]:
    """As they stood when the permit, or its latest amendment, was approved."""
    day = history.calendar.day
    milestones = history.rules.pack.milestones
    order = history.standing
    approvals = [
        (day(event.at), order.index(entry))
        for entry, event in history.events(Reached)
        if event.reached in milestones and milestones[event.reached].approves_design
    ]
    approved = permits.approval(history, now)
    if approved:
        approvals.append((approved.day, order.index(approved.entry) if approved.entry else len(order)))
    if not approvals:
        return []
    return latest_figures(history, (one for n, one in enumerate(order) if (day(one.event.at), n) < max(approvals)))
