"""All the facts about one agreement, permit or facility."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, TypeVar

from monitor.model.calendar import Calendar
from monitor.model.enforcement.ladders import Ladder
from monitor.model.events.base import Event, Void
from monitor.model.events.enforcement import Step
from monitor.model.events.entries import Entry, standing
from monitor.model.events.obligations import AboutDuties, DutyEvent, Finding, Work
from monitor.model.events.records import Transfer
from monitor.model.gauges.radar import DefaultGauge
from monitor.model.inspections.programs import Program
from monitor.model.money.guarantee import Guarantee
from monitor.model.obligations.waivers import StandingWaiver, standing_waivers
from monitor.model.permits.circumstances import Circumstances, by_id
from monitor.model.permits.conditions import PackDuty
from monitor.model.permits.permit import USUAL_TYPES, Permit
from monitor.model.permits.rules import Clock, DutyRules, Fee, PermitRules, Stage
from monitor.model.permits.special import Revision, revisions_of
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.base import Version
from monitor.model.records.parties import CITY
from monitor.model.records.places import Facility, Site
from monitor.model.settings import Rules
from monitor.model.times import FAR_AHEAD

E = TypeVar("E", bound=Event)
_NEWS_FOR = timedelta(days=45)
Instrument = Agreement | Permit | Facility


@dataclass(frozen=True)
class History:
    rules: Rules
    versions: Sequence[Version[Instrument]]
    sites: dict[str, list[Version[Site]]]
    entries: Sequence[Entry]
    """In the order recorded, voids included."""
    guarantees: Sequence[Guarantee]
    owed_by: Mapping[str, str] = field(default_factory=dict)
    """The party of each obligation over which a case was opened."""
    default_gauges: Sequence[DefaultGauge] = ()
    program_versions: Sequence[Sequence[Version[Program]]] = ()
    """Of a facility: those of each program that is, or ever was, for its type."""
    agreements: Sequence["History"] = ()
    """Of a facility: those at its site, without their visits."""
    namesake: Sequence[Version[Facility]] = ()
    """Of an agreement that has a facility's id: that facility, whose programs then go under the agreement."""
    neighbours: Sequence["History"] = ()
    """Of a permit whose site has special conditions: the others there."""

    @property
    def facility_versions(self) -> Sequence[Version[Instrument]]:
        return self.namesake or self.versions

    @property
    def programs(self) -> list[Program]:
        return [versions[-1].record for versions in self.program_versions]

    @property
    def record(self) -> Instrument:
        return self.versions[-1].record

    @cached_property
    def calendar(self) -> Calendar:
        return self.rules.calendar

    @property
    def is_construction(self) -> bool:
        return self.stage == "construction"

    @property
    def stage(self) -> Stage:
        return self.rules.pack.stage_of(self.record.type) if isinstance(self.record, Permit) else "post_construction"

    @property
    def completed_by(self) -> str:
        """The step that earns a guarantee's construction portion."""
        if self.stage == "post_construction":
            return "as_built"
        is_further = isinstance(self.record, Permit) and self.record.type not in USUAL_TYPES
        return self.permit_rules.closed_by if is_further and self.permit_rules else "stabilized"

    @property
    def ladder(self) -> Ladder | None:
        ladders = self.rules.pack.enforcement
        return ladders.construction if self.is_construction else ladders.post_construction

    @cached_property
    def standing(self) -> list[Entry]:
        return standing(self.entries)

    @cached_property
    def voids(self) -> dict[str, Entry]:
        """By the id of the event that each cancels."""
        return {entry.event.event: entry for entry in self.entries if isinstance(entry.event, Void)}

    @cached_property
    def every_duty(self) -> list[Duty]:
        """Those of each version, oldest first. Of a pack's variants, the one in force comes last."""
        versions = () if isinstance(self.record, Facility) else self.versions
        own = [duty for version in versions for duty in self.duties(version.record)]
        variants = [one for version in versions for each in self.variants(version.record).values() for one in each]
        own = [one for one in variants if not any(one is other for other in own)] + own
        return own + [program.duty_at(self.record.id) for program in self.programs]

    def events(self, kind: type[E]) -> list[tuple[Entry, E]]:
        """Those not voided, in the order that they happened."""
        found = self._by_kind
        if kind not in found:
            found[kind] = [pair for pair in found[Event] if isinstance(pair[1], kind)]
        return list(found[kind])

    @cached_property
    def _by_kind(self) -> dict[type, list[tuple[Entry, Any]]]:
        """Each kind is added when it is first asked for, since some are asked for at every visit."""
        start = self.calendar.start
        return {Event: sorted(((entry, entry.event) for entry in self.standing), key=lambda pair: start(pair[1].at))}

    @cached_property
    def in_turn(self) -> list[tuple[datetime, Entry]]:
        """In order, where one dated by day alone follows whatever had been recorded for that day before it."""
        latest: dict[date, datetime] = {}
        placed = []
        for entry in self.standing:
            at = self.calendar.start(entry.event.at)
            day = self.calendar.day(entry.event.at)
            latest[day] = max(at, latest.get(day, at))
            placed.append((at if isinstance(entry.event.at, datetime) else latest[day], entry))
        return sorted(placed, key=lambda pair: pair[0])

    def duty_events(self) -> list[tuple[Entry, DutyEvent]]:
        return [(entry, event) for entry, event in self.events(AboutDuties) if isinstance(event, DutyEvent)]

    @cached_property
    def waivers(self) -> list[StandingWaiver]:
        """Those that stand for a span of days, whether or not it is over."""
        return standing_waivers(self.standing, self.calendar)

    def findings(self) -> Iterator[tuple[Entry, Work, Finding]]:
        return iter(self._findings)

    @cached_property
    def _findings(self) -> list[tuple[Entry, Work, Finding]]:
        return [(entry, work, finding) for entry, work in self.events(Work) for finding in work.findings]

    def pack_rules(self, record: Instrument, day: date = date.max) -> DutyRules:
        pack = self.rules.pack_on(day)
        return pack.permits.get(record.type, pack.agreements) if isinstance(record, Permit) else pack.agreements

    @property
    def permit_rules(self) -> PermitRules | None:
        return self.rules.pack.permits.get(self.record.type) if isinstance(self.record, Permit) else None

    @cached_property
    def circumstances(self) -> Circumstances:
        """Of a permit."""
        return Circumstances(self)

    @cached_property
    def clock_variants(self) -> dict[str, list[Clock]]:
        return by_id(self.permit_rules.clocks) if self.permit_rules else {}

    @cached_property
    def clocks(self) -> tuple[Clock, ...]:
        """One for each id. Its variants listen for the same steps."""
        return tuple(self.circumstances.nearest(each, FAR_AHEAD) or each[0] for each in self.clock_variants.values())

    def clock(self, duty: str) -> Clock | None:
        return next((clock for clock in self.clocks if clock.id == duty), None)

    @cached_property
    def recurring_fees(self) -> dict[str, Fee]:
        return {fee.id: fee for fee in (self.permit_rules.fees if self.permit_rules else ()) if fee.every}

    def is_met_by_work(self, duty: str) -> bool:
        clock = self.clock(duty)
        return "work" in clock.met_by if clock else duty not in self.recurring_fees

    def variants(self, record: Instrument) -> dict[str, list[PackDuty]]:
        """The duties that the pack gives a permit, by id."""
        rules = self.rules.pack.permits.get(record.type) if isinstance(record, Permit) else None
        return by_id(rules.duties) if rules else {}

    @cached_property
    def conditions(self) -> dict[str, list[Revision]]:
        """A permit's special conditions and its site's, by id. A pack that later takes an id keeps it."""
        permit = self.record
        if not isinstance(permit, Permit):
            return {}
        found = revisions_of(self.versions, None, self.calendar)
        found |= revisions_of(self.sites[permit.site], permit.type, self.calendar)
        taken = {*self.variants(permit), *self.clock_variants} if found else ()
        return {duty_id: revisions for duty_id, revisions in found.items() if duty_id not in taken}

    def duties(self, record: Instrument, at: datetime = FAR_AHEAD) -> tuple[Duty, ...]:
        """With a permit's special conditions as they now stand, lifted ones too."""
        return (*self.usual_duties(record, at), *(revisions[-1].condition for revisions in self.conditions.values()))

    def usual_duties(self, record: Instrument, at: datetime = FAR_AHEAD) -> tuple[Duty, ...]:
        """One for each id. A permit's include those that wait for another state, but none that its facts rule out."""
        if isinstance(record, Permit) and record.type in self.rules.pack.permits:
            return tuple(
                filter(None, (self.circumstances.nearest(each, at) for each in self.variants(record).values()))
            )
        if isinstance(record, Facility):
            return tuple(program.duty_at(record.id) for program in self.programs if program.covers(record))
        return record.duties if isinstance(record, Agreement) else ()

    @cached_property
    def _transfers(self) -> list[tuple[date, str]]:
        return [(self.calendar.day(transfer.at), transfer.to) for _, transfer in self.events(Transfer)]

    def responsible(self, day: date, record: Instrument) -> str:
        party = CITY if isinstance(record, Facility) else record.party
        for since, to in self._transfers:
            if since <= day:
                party = to
        return party

    def answerable(self, day: date, record: Instrument) -> str:
        """Who must put right what is found. At a facility: its agreement's party, else its owner, else the city."""
        if not isinstance(record, Facility):
            return self.responsible(day, record)
        covering = self.covering(day, record)
        if not covering:
            return record.owner or CITY
        history, agreement = covering
        return history.responsible(day, agreement)

    def covering(self, day: date, facility: Facility) -> "tuple[History, Agreement] | None":
        """The agreement over it on that day. One that names the facility outranks one for the whole site."""
        then = ((history, history.version_on(day).record) for history in self.agreements)
        found = [(history, one) for history, one in then if isinstance(one, Agreement) and one.covers(facility, day)]
        return max(found, key=lambda pair: (bool(pair[1].named), pair[1].effective, pair[1].id), default=None)

    def names_a_program(self, duties: Container[str]) -> bool:
        return any(program.id in duties for program in self.programs)

    def party_of(self, first_step: Step) -> str:
        """A case is against whoever owes what it is about, else whoever was responsible when it was opened."""
        owing = (self.owed_by[one] for one in first_step.obligations if one in self.owed_by)
        day = self.calendar.day(first_step.at)
        record = self.record
        if isinstance(record, Facility):  # A sale must not pass an old case, and its debt, to the buyer.
            known_at = next((entry.recorded_at for entry in self.entries if entry.event is first_step), None)
            record = self.version_on(day, known_at).record
        return next(owing, self.answerable(day, record))

    def is_news(self, entry: Entry) -> bool:
        """Whether it was recorded soon enough after it happened for anyone to be written to."""
        return entry.recorded_at - self.calendar.start(entry.event.at) <= _NEWS_FOR

    def responsibility(self) -> list[tuple[date | None, str]]:
        """Who has been responsible, each from which day."""
        return [(None, self.responsible(date.min, self.record)), *self._transfers]

    def version_on(self, day: date, known_at: datetime | None = None) -> Version[Instrument]:
        """The version that governs a day, as things stood at `known_at`."""
        for version in reversed(self.versions):
            if (not known_at or version.recorded_at <= known_at) and (version.applies_from or day) <= day:
                return version
        return self.versions[0]
