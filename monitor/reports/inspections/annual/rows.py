"""The rows behind the counts: one for each thing that happened, or fell due, in the period."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from sys import intern
from typing import NamedTuple

from monitor import progress
from monitor.enforcement.cases import cases_of
from monitor.model.calendar import DAY
from monitor.model.events.enforcement import Decision
from monitor.model.events.entries import Entry
from monitor.model.events.money import DefaultNotice, Draw
from monitor.model.events.permits import Milestone
from monitor.model.events.records import FinalInspection
from monitor.model.obligations.obligation import Obligation
from monitor.model.period import Period
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.model.records.parties import CITY
from monitor.model.records.places import Facility, Site
from monitor.model.times import When
from monitor.reports.inspections.visits import NOT_STATED, Visit, ownership, visits_of
from monitor.reports.printouts import stamp
from monitor.reports.records import event_words
from monitor.schedules import permits
from monitor.store.database import batches
from monitor.store.obligations import obligations
from monitor.store.records import events, histories, records, retirements
from monitor.store.session import Session

Fact = dict[str, str | int]
"""By column. A name in lower case is counted by or linked to, and not shown."""
CONSTRUCTION = "construction"
POST_CONSTRUCTION = "post-construction"
MIXED = "public and private"
SCHEDULES = {
    "calendar": "routine",
    "rain": "after rain",
    "forecast": "before a forecast storm",
    "sensor": "after a sensor's reading",
    "follow_up": "after other work",
    "permit": "permit clocks",
    "program": "the city's programs",
}
_AT_A_TIME = 40
_Covered = tuple[tuple[str, str], ...]
"""The id and ownership of each facility."""


class _Under(NamedTuple):
    """What the rows need of a history, which is too large to keep."""

    site: str
    site_name: str
    stage: str
    recurring_fees: Collection[str]


class _Visited(NamedTuple):
    """The same of a visit."""

    id: str
    under: str
    at: When
    kind: str
    is_construction: bool
    done_by: str
    by: str
    findings: int
    by_rule: str
    ownership: str
    covered: _Covered


class Facts:
    def __init__(self, session: Session, period: Period) -> None:
        self._db, rules, self.now = session
        self.period = period
        self.calendar = rules.calendar
        self._no_names = Context(rules, {}, {}, {}, {}, {}, {})
        self.names = replace(
            self._no_names,
            sites=records.every(self._db, Site),
            facilities=records.every(self._db, Facility),
            retired=retirements.every(self._db, self.calendar),
        )
        self._span = self.calendar.start(period.first), self.calendar.end(period.last)
        self.at_site: dict[str | None, list[Facility]] = defaultdict(list)
        for facility in self.names.facilities.values():
            self.at_site[facility.site].append(facility)
        self._instruments: dict[str, _Under] = {}
        self._visited: list[_Visited] = []
        self._coverings: dict[_Covered, _Covered] = {}
        self._enforcement: list[Fact] = []
        self._permits: list[Fact] = []
        instrument_ids = {*records.ids(self._db, Agreement), *records.ids(self._db, Permit)}
        instrument_ids.update(events.instruments_with(self._db, ["work"]))
        instrument_ids.update(obligations.facilities_due(self._db, *self._span))
        near = self._span[0] - 2 * DAY, self._span[1] + 2 * DAY  # A visit may have been recorded in another time zone.
        for batch in batches(progress.counted("Counting", sorted(instrument_ids)), _AT_A_TIME):
            for _, history in sorted(histories.load(self._db, rules, batch, visits=near).items()):
                self._take(history)
        self._visited.sort(key=lambda visit: self.calendar.start(visit.at))

    def visits(self, kind: str) -> Iterator[Fact]:
        for visit in (visit for visit in self._visited if visit.kind == kind):
            owners = {owner for _, owner in visit.covered} or {visit.ownership}
            yield self._under(visit.id, "event", visit.under) | {
                "When": stamp(visit.at, self.calendar),
                "Facilities": ", ".join(facility_id for facility_id, _ in visit.covered),
                "Ownership": owners.pop() if len(owners) == 1 else MIXED,
                "Done by": visit.done_by,
                "Name": visit.by,
                "Findings": visit.findings,
                "By rule": visit.by_rule,
            }

    def facilities(self) -> Iterator[Fact]:
        found: dict[str, list[_Visited]] = defaultdict(list)
        owners: dict[str, str] = {}
        for visit in self._inspections(is_construction=False):
            owners.update(visit.covered)
            for facility_id, _ in visit.covered:
                found[facility_id].append(visit)
        for facility_id, visits in found.items():
            place = {"Facility": self.names.place_of(facility_id), "Id": facility_id}
            yield {"id": facility_id, "page": "facility"} | place | self._inspected(owners[facility_id], visits)

    def sites(self) -> Iterator[Fact]:
        found: dict[str, list[_Visited]] = defaultdict(list)
        for visit in self._inspections(is_construction=True):
            found[self._instruments[visit.under].site].append(visit)
        for site, visits in found.items():
            place = {"Site": self.names.site(site), "Id": site}
            yield {"id": site, "page": "site"} | place | self._inspected(visits[-1].ownership, visits)

    def forget_visits(self) -> None:
        """And the places visited, once their rows are made, to leave room for the rest."""
        self.names = self._no_names
        self.at_site = {}
        self._visited = []
        self._coverings = {}

    def deadlines(self) -> Iterator[Fact]:
        due = (o for o in obligations.each(self._db, self._span) if o.outcome != "withdrawn" and o.kind != "finding")
        for owed, fact in self._obligations(o for o in due if o.duty not in self._instruments[o.under].recurring_fees):
            yield fact | {"Schedule": SCHEDULES[owed.kind], "Owed by": "city" if owed.party == CITY else "owner"}

    def findings(self) -> Iterator[Fact]:
        repairs = obligations.each(self._db, kind="finding")
        found = (o for o in repairs if o.outcome != "withdrawn" and self._holds(o.opens))
        for owed, fact in self._obligations(found):
            yield fact | {"Found": stamp(owed.opens, self.calendar)}

    def enforcement(self) -> Iterator[Fact]:
        return iter(self._enforcement)

    def permits(self) -> Iterator[Fact]:
        return iter(self._permits)

    def _take(self, history: History) -> None:
        record = history.record
        stage = intern(history.stage.replace("_", "-"))
        site = intern(record.site or "")
        self._instruments[record.id] = _Under(site, self.names.site(site), stage, tuple(history.recurring_fees))
        self._visited += [self._kept(visit) for visit in visits_of(history) if self._holds(visit.work.at)]
        self._enforcement += self._steps(history)
        self._permits += self._stages(history) if isinstance(record, Permit) else ()

    def _kept(self, visit: Visit) -> _Visited:
        covered = tuple((facility.id, ownership(facility, visit)) for facility in self._covered(visit))
        return _Visited(
            id=visit.entry.id,
            under=visit.history.record.id,
            at=visit.work.at,
            kind=visit.kind,
            is_construction=visit.history.is_construction,
            done_by=visit.done_by,
            by=intern(visit.work.by),
            findings=len(visit.work.findings),
            by_rule=intern(", ".join(visit.by_rule)),
            ownership=ownership(None, visit),
            covered=self._coverings.setdefault(covered, covered),
        )

    def _steps(self, history: History) -> Iterator[Fact]:
        for case in cases_of(history, {}).values():
            for taken in (taken for taken in case.steps if self._holds(taken.step.at)):
                since = "overturned" if isinstance(taken.lifted, Decision) else "retracted" if taken.lifted else ""
                step = {"kind": taken.rung.id, "Action": taken.rung.name, "Case": case.id, "Since then": since}
                yield self._happened(taken.entry, history) | step
        for entry in history.standing:
            event = entry.event
            if isinstance(event, DefaultNotice | Draw) and self._holds(event.at):
                yield self._happened(entry, history) | {"kind": event.type, "Action": event_words.title_of(event)}

    def _stages(self, history: History) -> Iterator[Fact]:
        issued = [e.at for _, e in history.events(Milestone) if e.type == "issued" and self._holds(e.at)]
        passed = [e.at for _, e in history.events(FinalInspection) if self._holds(e.at)]
        period = self.period
        active = any(first <= period.last and period.first <= last for first, last in permits.under_way(history))
        if issued or passed or active:
            yield self._under(history.record.id, "permit", history.record.id) | {
                "Issued": stamp(issued[0], self.calendar) if issued else "",
                "Under way": "yes" if active else "",
                "Final inspection": stamp(passed[0], self.calendar) if passed else "",
            }

    def _holds(self, when: When) -> bool:
        return self.period.holds(when, self.calendar)

    def _inspections(self, is_construction: bool) -> list[_Visited]:
        return [v for v in self._visited if v.kind == "inspection" and v.is_construction == is_construction]

    def _covered(self, visit: Visit) -> list[Facility]:
        if visit.history.stage != "post_construction":
            return []
        retired = self.names.retired.facilities
        at = self.calendar.start(visit.work.at)
        there = self.at_site[visit.history.record.site]
        return visit.facilities([one for one in there if one.id not in retired or at <= retired[one.id].at])

    def _inspected(self, owner: str, visits: list[_Visited]) -> Fact:
        sides = Counter(visit.done_by for visit in visits)
        return {
            "Ownership": owner,
            "Inspections": len(visits),
            "By the city": sides["city"],
            "By the owner": sides["owner"],
            "Not stated": sides[NOT_STATED],
            "Last": stamp(visits[-1].at, self.calendar),
        }

    def _under(self, row_id: str, page: str, under: str) -> Fact:
        _, site_name, stage, _ = self._instruments[under]
        return {"id": row_id, "page": page, "Site": site_name, "Under": under, "Stage": stage}

    def _happened(self, entry: Entry, history: History) -> Fact:
        return self._under(entry.id, "event", history.record.id) | {"When": stamp(entry.event.at, self.calendar)}

    def _obligations(self, found: Iterable[Obligation]) -> Iterator[tuple[Obligation, Fact]]:
        for batch in batches(found):
            closed_at = events.times_of(self._db, {owed.closed_by for owed in batch if owed.closed_by})
            for owed in batch:
                closed = None if owed.outcome == "missed" else closed_at.get(owed.closed_by or "")
                fact = self._under(owed.id, "obligation", owed.under) | {
                    "Task": owed.task,
                    "Due": stamp(owed.due, self.calendar),
                    "Status": owed.status(self.now),
                    "Closed": stamp(closed, self.calendar),
                }
                yield owed, fact
