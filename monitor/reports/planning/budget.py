"""The city's own facilities: the work done, what it has cost, and what the next five years may cost."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from monitor.model.events.entries import Entry
from monitor.model.events.money import Cost
from monitor.model.fields import as_word
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.model.records.parties import CITY
from monitor.model.records.places import Facility
from monitor.model.records.templates import Template, UsualDuty
from monitor.reports.inspections.visits import Visit, histories_at, visits_of
from monitor.reports.obligations.outlook import YEARS, outlook
from monitor.reports.planning.dredging import is_dredging, projections
from monitor.reports.planning.dredging_costs import Dredge, dredge_at
from monitor.reports.records.dossier import answered_for
from monitor.schedules.periods import periods
from monitor.store.records import records
from monitor.store.session import Session
from monitor.wording.reading import read_wording


class Item(NamedTuple):
    task: str
    basis: str
    costs: Mapping[int, int]
    """By year."""
    is_unpriced: bool = False


_UNKNOWN = Item("Upkeep", "No template gives the usual work for its type", {}, is_unpriced=True)


@dataclass
class Budget:
    """Of one facility, or of an agreement, for what it shares among several."""

    record: Facility | Agreement
    visits: list[Visit] = field(default_factory=list)
    costs: list[tuple[Entry, Cost]] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    @property
    def spent(self) -> int:
        return sum(cost.amount for _, cost in self.costs)

    def cost_in(self, year: int) -> int:
        return sum(item.costs.get(year, 0) for item in self.items)


def years_from(today: date) -> range:
    return range(today.year, today.year + YEARS + 1)


def budgets(
    session: Session, names: Context, facilities: Collection[Facility], templates: Mapping[str, Template]
) -> list[Budget]:
    """For those of these facilities that are the city's own. One that is retired keeps its past, and has no future."""
    kept = _kept_by_city(session)
    own = {one.id: one for one in facilities if _is_citys(one, kept[one.site or ""], session.today)}
    sites = sorted({facility.site or "" for facility in own.values()})
    every = histories_at(session, sites)
    sheet = _Sheet(session, own, records.belonging_to(session.db, Facility, sites))
    for history in every.values():
        sheet.add_past(history)
    ahead = outlook(session, every.values(), CITY)
    for line in ahead.lines:
        budget = sheet.budget_of(line.agreement, line.duty.facility)
        if budget and line.due:
            costs = {year: line.cost_in(year) for year in ahead.years}
            task = line.duty.task or line.duty.id
            budget.items.append(Item(task, f"Agreement {line.agreement.id}", costs, not line.duty.estimate))
    active = [facility for facility in own.values() if names.retired.status(facility) == "active"]
    agreements = records.belonging_to(session.db, Agreement, sites)
    bare = [
        one for one in active if _has_no_terms(one, agreements[one.site or ""], kept[one.site or ""], session.today)
    ]
    dredges = {one.facility.id: one for one in ahead.dredges if one.facility.id in own}
    dredges |= {key: dredge_at(session, own[key], found) for key, found in projections(session, bare).items()}
    usual = _Usual(session, templates)
    for facility in bare:
        sheet.budgets[facility.noun, facility.id].items += list(usual.items(facility)) or [_UNKNOWN]
        dredge = dredges.get(facility.id)
        if dredge and not dredge.cost:
            dredges[facility.id] = replace(dredge, cost=usual.dredging_cost(facility))
    for key, dredge in dredges.items():
        if dredge.year and not dredge.is_scheduled:
            sheet.budgets[Facility.noun, key].items.append(_dredging_item(dredge, ahead.years))
    for budget in sheet.budgets.values():
        budget.visits.sort(key=lambda visit: session.rules.calendar.start(visit.work.at))
    return list(sheet.budgets.values())


def likely_the_citys(session: Session) -> list[str]:
    """The ids of all its own facilities, and of few others."""
    kept = records.belonging_to(session.db, Facility, _kept_by_city(session)).values()
    owned = records.holding(session.db, Facility, f'"{CITY}"', '"public"')
    return list(dict.fromkeys(one.id for some in (owned, *kept) for one in some))


def _dredging_item(dredge: Dredge, years: range) -> Item:
    costs = {year: dredge.cost_in(year) for year in years}
    return Item("Dredging", f"Projected: {dredge.when.lower()}", costs, not dredge.cost and dredge.year in years)


def _kept_by_city(session: Session) -> dict[str, list[Agreement]]:
    """By site, the agreements for which the city is responsible today."""
    found = defaultdict(list)
    for history in answered_for(session, CITY).values():
        if isinstance(history.record, Agreement) and history.responsible(session.today, history.record) == CITY:
            found[history.record.site].append(history.record)
    return found


def _is_citys(facility: Facility, kept: Sequence[Agreement], today: date) -> bool:
    is_owned = facility.owner == CITY or (facility.ownership == "public" and not facility.owner)
    return is_owned or any(agreement.covers(facility, today) for agreement in kept)


def _has_no_terms(facility: Facility, there: Sequence[Agreement], kept: Sequence[Agreement], today: date) -> bool:
    """No agreement says what it needs, or leaves it to another party."""
    covering = [agreement for agreement in there if agreement.covers(facility, today)]
    return all(one in kept and not any(duty.facility in (None, facility.id) for duty in one.duties) for one in covering)


class _Sheet:
    """Puts each visit and cost in one budget, so that the totals count nothing twice."""

    def __init__(self, session: Session, own: Mapping[str, Facility], at_site: Mapping[str, list[Facility]]) -> None:
        self._calendar = session.rules.calendar
        self._own = own
        self._at_site = at_site
        self.budgets = {(one.noun, one.id): Budget(one) for one in own.values()}

    def budget_of(self, record: Facility | Agreement, facility_id: str | None = None) -> Budget | None:
        if isinstance(record, Facility) or facility_id:
            return self.budgets.get((Facility.noun, facility_id or record.id))
        covered = [one.id for one in self._at_site[record.site] if record.covers(one, record.effective)]
        if len(covered) == 1:
            return self.budgets.get((Facility.noun, covered[0]))
        if self._own.keys().isdisjoint(covered):
            return None
        return self.budgets.setdefault((record.noun, record.id), Budget(record))

    def add_past(self, history: History) -> None:
        record = history.record
        if not isinstance(record, Facility | Agreement):
            return
        for visit in visits_of(history):
            for facility in visit.facilities(self._at_site[record.site or ""]):
                if facility.id in self._own:
                    self.budgets[facility.noun, facility.id].visits.append(visit)
        for entry, cost in history.events(Cost):
            # What the city spent for another party is that party's debt, and is in Finance.
            is_own = not cost.case and history.responsible(self._calendar.day(cost.at), record) == CITY
            budget = self.budget_of(record) if is_own else None
            if budget:
                budget.costs.append((entry, cost))


class _Usual:
    """The upkeep that the template for its type gives a facility with no agreement."""

    def __init__(self, session: Session, templates: Mapping[str, Template]) -> None:
        self._session = session
        self._templates = templates
        wordings = {duty.when for template in templates.values() for duty in template.duties}
        self._schedules = {words: read_wording(words, session.rules.pack).schedules for words in wordings}

    def items(self, facility: Facility) -> Iterator[Item]:
        for duty in self._duties(facility):
            costs: dict[int, int] = defaultdict(int)
            for due in self._due(duty, facility):
                costs[due.year] += duty.estimate or 0
            if costs:
                yield Item(duty.task, f"Usual for its type: {duty.when}", dict(costs), not duty.estimate)

    def dredging_cost(self, facility: Facility) -> int | None:
        return next((duty.estimate for duty in self._duties(facility) if is_dredging(duty.task)), None)

    def _duties(self, facility: Facility) -> Sequence[UsualDuty]:
        template = self._templates.get(as_word(facility.type or ""))
        return template.duties if template else ()

    def _due(self, duty: UsualDuty, facility: Facility) -> set[date]:
        today = self._session.today
        last = date(today.year + YEARS, 12, 31)
        # With no day to count from, a fixed one keeps a five-yearly task from moving away as the years pass.
        anchor = facility.installed or date(2000, 1, 1)
        found = set()
        for schedule in self._schedules[duty.when]:
            every = periods(schedule, anchor, self._session.rules.calendar, today)
            found |= {one.due for one in takewhile(lambda one: one.opens <= last, every) if today <= one.due <= last}
        return found
