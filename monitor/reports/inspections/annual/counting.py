"""Counts the rows. A count is the rows that it selects, so the two cannot disagree."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from decimal import Decimal

from monitor.model.period import Period
from monitor.model.settings import Rules
from monitor.reports.inspections.annual.coverage import Inventory
from monitor.reports.inspections.annual.definitions import NOTES, OF_SECTION
from monitor.reports.inspections.annual.report import Count, Line, Report, Row, Section, Table
from monitor.reports.inspections.annual.rows import CONSTRUCTION, MIXED, POST_CONSTRUCTION, SCHEDULES, Fact, Facts
from monitor.reports.inspections.coverage import IN_CYCLE, LAPSED, NEVER
from monitor.reports.inspections.visits import NOT_STATED
from monitor.reports.records import event_words
from monitor.store.session import Session

_VISIT = ("When", "Site", "Facilities", "Under", "Stage", "Ownership", "Done by", "Name", "Findings", "By rule")
_PLACE = ("Id", "Ownership", "Inspections", "By the city", "By the owner", "Not stated", "Last")
_OWED = ("Task", "Site", "Under", "Stage")
_JUDGED = ("done", "late", "missed", "overdue")
_SIDES = {"city": "By the city", "owner": "By the owner"}


def annual_report(session: Session, period: Period) -> Report:
    unfinished = ["The period had not ended when this was counted."] if period.last >= session.today else []
    return Report(
        first=period.first,
        last=period.last,
        as_of=session.now,
        office=session.rules.settings.office,
        notes=NOTES + unfinished,
        sections=list(map(_Tally.section, _tallies(session, period))),  # Each is let go before the next is made.
    )


def _tallies(session: Session, period: Period) -> Iterator["_Tally"]:
    facts = Facts(session, period)
    inventory = Inventory(session, period, facts.names)
    yield _visits(_Tally("inspections", "Inspections", _VISIT, facts.visits("inspection")))
    yield _places(_Tally("facilities", "Facilities inspected", ("Facility", *_PLACE), facts.facilities()))
    yield from _coverage(inventory)
    yield from _acres_treated(inventory)
    del inventory
    yield _places(_Tally("sites", "Construction sites inspected", ("Site", *_PLACE), facts.sites()))
    yield _visits(_Tally("maintenance", "Maintenance visits", _VISIT, facts.visits("maintenance")))
    facts.forget_visits()
    yield _deadlines(facts)
    yield _findings(facts)
    yield _enforcement(facts, session.rules)
    yield _permits(facts)


class _Tally:
    """A choice of rows is the set of their places. Counts are not validated, which would copy every place."""

    def __init__(self, key: str, title: str, columns: Iterable[str], facts: Iterable[Fact]) -> None:
        self.key = key
        self.title = title
        self.definition = OF_SECTION.get(key, "")
        self.columns = list(columns)
        self.lines = list[Line]()
        self.rows = list[Row]()
        once: dict[str | int, str | int] = {}  # Most cells repeat others.
        for fact in facts:
            cells = tuple(once.setdefault(cell, cell) for cell in (fact.get(column, "") for column in self.columns))
            self.rows.append(Row(str(fact["id"]), str(fact["page"]), list(cells)))
        self.all = set(range(len(self.rows)))
        stages = (CONSTRUCTION, POST_CONSTRUCTION) if "Stage" in self.columns else ()
        self._stages = {stage.replace("-", "_"): self.having("Stage", stage) for stage in stages}

    def cells(self, column: str, chosen: Iterable[int]) -> Iterator[str]:
        across = self.columns.index(column)
        return (str(self.rows[place].cells[across]) for place in chosen)

    def where(self, column: str, holds: Callable[[str], bool]) -> set[int]:
        return {place for place, cell in zip(self.all, self.cells(column, self.all), strict=True) if holds(cell)}

    def having(self, column: str, *values: str) -> set[int]:
        return self.where(column, values.__contains__)

    def filled(self, column: str) -> set[int]:
        return self.where(column, bool)

    def count(self, key: str, label: str, chosen: set[int], if_any: bool = False) -> None:
        if chosen or not if_any:
            counts = {
                column: Count.model_construct(rows=sorted(found)) for column, found in self._by_stage(chosen).items()
            }
            self.lines.append(Line(key=key, label=label, counts=counts))

    def rate(self, key: str, label: str, chosen: set[int], if_any: bool = False) -> None:
        if chosen or not if_any:
            done = self.having("Status", "done")
            counts = {
                column: Count.model_construct(rows=sorted(found), on_time=len(found & done))
                for column, found in self._by_stage(chosen & self.having("Status", *_JUDGED)).items()
            }
            self.lines.append(Line(key=key, label=label, counts=counts))

    def share(self, key: str, label: str, chosen: Collection[int]) -> None:
        count = Count.model_construct(rows=sorted(self.all), on_time=len(chosen))
        self.lines.append(Line(key=key, label=label, counts={"total": count}))

    def acres(self, key: str, label: str, chosen: set[int]) -> None:
        found = sorted(chosen & self.filled("Acres"))
        count = Count.model_construct(rows=found, acres=sum(map(Decimal, self.cells("Acres", found)), Decimal()))
        self.lines.append(Line(key=key, label=label, counts={"total": count}))

    def section(self) -> Section:
        table = Table(columns=self.columns, rows=self.rows)
        return Section(key=self.key, title=self.title, definition=self.definition, lines=self.lines, table=table)

    def _by_stage(self, chosen: set[int]) -> dict[str, set[int]]:
        return {column: chosen & found for column, found in self._stages.items()} | {"total": chosen}


def _visits(tally: _Tally) -> _Tally:
    _by_side_and_ownership(tally, {side: tally.having("Done by", side) for side in (*_SIDES, NOT_STATED)})
    nowhere = tally.having("Stage", POST_CONSTRUCTION) - tally.filled("Facilities")
    tally.count("no_facility", "At no facility on record", nowhere, if_any=True)
    tally.count("other", "Under permits of neither stage", tally.having("Stage", "other"), if_any=True)
    tally.count("by_rule", "Kind, or on whose behalf, worked out by rule", tally.filled("By rule"), if_any=True)
    return tally


def _places(tally: _Tally) -> _Tally:
    columns = _SIDES | {NOT_STATED: "Not stated"}
    _by_side_and_ownership(tally, {side: tally.all - tally.having(column, "0") for side, column in columns.items()})
    return tally


def _by_side_and_ownership(tally: _Tally, by: dict[str, set[int]]) -> None:
    tally.count("all", "All", tally.all)
    for side, label in _SIDES.items():
        tally.count(f"by_{side}", label, by[side])
    tally.count("by_not_stated", "On whose behalf is not stated", by[NOT_STATED], if_any=True)
    for kind in ("public", "private"):
        owned = tally.having("Ownership", kind)
        tally.count(kind, kind.capitalize(), owned)
        for side, label in _SIDES.items():
            both = owned & by[side]
            tally.count(f"{kind}_by_{side}", f"{kind.capitalize()}, {label.lower()}", both, if_any=kind == "public")
    tally.count("mixed", "Public and private in one visit", tally.having("Ownership", MIXED), if_any=True)
    tally.count("ownership_not_stated", "Ownership is not stated", tally.having("Ownership", NOT_STATED), if_any=True)


def _coverage(inventory: Inventory) -> Iterator[_Tally]:
    columns = ("Facility", "Id", "Last", "Coverage", "In the period", "Acres")
    for number, program in enumerate(inventory.programs, 1):
        # A title names a sheet, so it cannot hold the user's words.
        title = "Coverage" if len(inventory.programs) == 1 else f"Coverage, program {number}"
        tally = _Tally(f"coverage_{program.id}", title, columns, inventory.covered(program))
        tally.definition = f"{program.task}, every {program.every}. {OF_SECTION['coverage']}"
        in_cycle = tally.having("Coverage", IN_CYCLE)
        tally.count("all", f"Facilities under “{program.task}”", tally.all)
        tally.count("inspected", "Inspected in the period", tally.filled("In the period"))
        tally.count("in_cycle", "Inspected within the cycle", in_cycle)
        tally.count("lapsed", "Last inspected before the cycle", tally.having("Coverage", LAPSED))
        tally.count("never", "Never inspected", tally.having("Coverage", NEVER))
        tally.share("rate", "Coverage", in_cycle)
        if tally.filled("Acres"):
            tally.acres("acres", "Acres that drain to those within the cycle", in_cycle)
        yield tally


def _acres_treated(inventory: Inventory) -> Iterator[_Tally]:
    if all(facility.drainage_acres is None for facility in inventory.facilities):
        return
    columns = ("Facility", "Id", "Receiving water", "Installed", "Acres")
    tally = _Tally("acres", "Acres treated", columns, inventory.draining())
    counted = tally.filled("Acres")
    tally.acres("all", "Acres treated", tally.all)
    new = tally.where("Installed", lambda day: day >= str(inventory.period.first))
    tally.acres("new", "Acres treated by those installed in the period", new)
    names: dict[str, str] = {}
    draining: dict[str, set[int]] = defaultdict(set)
    for place, name in enumerate(tally.cells("Receiving water", sorted(tally.all))):
        names.setdefault(name.casefold(), name)
        draining[name.casefold()].add(place)
    for water in sorted(water for water, places in draining.items() if water and places & counted):
        tally.acres(f"to_{water}", f"Acres that drain to {names[water]}", draining[water])
    tally.count("counted", "Facilities with a drainage area", counted)
    tally.count("unknown", "Facilities with none on record, which add nothing", tally.all - counted)
    yield tally


def _deadlines(facts: Facts) -> _Tally:
    columns = (*_OWED, "Schedule", "Owed by", "Due", "Status", "Closed")
    tally = _Tally("deadlines", "Deadlines", columns, facts.deadlines())
    _by_status(tally, {"done": "Done on time", "late": "Done late", "missed": "Missed"})
    for kind, words in SCHEDULES.items():
        tally.rate(
            f"rate_{kind}",
            f"On-time rate, {words}",
            tally.having("Schedule", words),
            if_any=kind in ("forecast", "sensor", "follow_up", "permit", "program"),
        )
    for side, words in (("city", "the city"), ("owner", "owners")):
        tally.rate(f"rate_{side}", f"On-time rate of {words}", tally.having("Owed by", side))
    return tally


def _findings(facts: Facts) -> _Tally:
    tally = _Tally("findings", "Findings", (*_OWED, "Found", "Due", "Status", "Closed"), facts.findings())
    _by_status(tally, {"done": "Put right on time", "late": "Put right late"})
    return tally


def _by_status(tally: _Tally, closed: dict[str, str]) -> None:
    tally.count("all", "All", tally.all)
    for status, label in (closed | {"overdue": "Overdue", "waived": "Waived", "open": "Not yet due"}).items():
        tally.count(status, label, tally.having("Status", status))
    tally.rate("rate", "On-time rate", tally.all)


def _enforcement(facts: Facts, rules: Rules) -> _Tally:
    found = sorted(facts.enforcement(), key=lambda fact: str(fact["When"]))
    tally = _Tally(
        "enforcement", "Enforcement", ("Action", "When", "Site", "Under", "Stage", "Case", "Since then"), found
    )
    ladders = (rules.pack.enforcement.construction, rules.pack.enforcement.post_construction)
    kinds = {rung.id: rung.name for ladder in ladders if ladder for rung in ladder.steps}
    kinds |= {kind: event_words.TITLES[kind] for kind in ("default_notice", "draw")}
    # A step that a changed pack no longer has was still taken.
    kinds |= {str(fact["kind"]): str(fact["Action"]) for fact in found if fact["kind"] not in kinds}
    tally.count("all", "All actions", tally.all)
    for kind, label in kinds.items():
        tally.count(kind, label, {place for place, fact in enumerate(found) if fact["kind"] == kind})
    opening = {place for place, fact in enumerate(found) if fact.get("Case") == fact["id"]}
    tally.count("cases_opened", "Of all actions, those that opened a case", opening)
    tally.count("overturned", "Of all actions, those overturned", tally.having("Since then", "overturned"), if_any=True)
    return tally


def _permits(facts: Facts) -> _Tally:
    tally = _Tally(
        "permits", "Permits", ("Under", "Site", "Stage", "Issued", "Under way", "Final inspection"), facts.permits()
    )
    tally.count("issued", "Issued", tally.filled("Issued"))
    tally.count("under_way", "With work under way", tally.filled("Under way"))
    tally.count("final_inspection", "Final inspection passed", tally.filled("Final inspection"))
    return tally
