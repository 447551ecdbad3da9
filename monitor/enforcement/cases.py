"""The enforcement cases under one agreement or permit, put together from its events."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from monitor.model.enforcement.ladders import Ladder, Rung
from monitor.model.events.enforcement import Appeal, CaseClosed, Decision, Mailing, Retraction, Step
from monitor.model.events.entries import Entry
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.history import History
from monitor.model.records.places import Facility
from monitor.model.times import When


@dataclass
class Taken:
    """A step, and what has become of it."""

    entry: Entry
    step: Step
    rung: Rung
    until: When | None
    mailings: list[Mailing] = field(default_factory=list)
    appeal: Entry | None = None
    """One that has yet to be decided."""
    lifted: Retraction | Decision | None = None

    @property
    def is_in_force(self) -> bool:
        return self.rung.does == "order" and not self.lifted

    @property
    def delivery(self) -> str | None:
        return self.mailings[-1].status if self.mailings else None


@dataclass
class Case:
    id: str
    history: History
    ladder: Ladder
    party: str = ""
    steps: list[Taken] = field(default_factory=list)
    owed: list[Obligation] = field(default_factory=list)
    closed: CaseClosed | None = None

    @property
    def standing(self) -> list[Taken]:
        return [taken for taken in self.steps if not taken.lifted]

    @property
    def violation(self) -> str:
        stated = (taken.step.violation for taken in self.steps)
        return next(filter(None, stated), "; ".join(obligation.task for obligation in self.owed))

    @property
    def is_cured(self) -> bool:
        return bool(self.owed) and all(obligation.outcome for obligation in self.owed)

    @property
    def open_rungs(self) -> list[Rung]:
        return rungs_after(self.history, {taken.rung.id for taken in self.standing}) if not self.closed else []


def ladder_of(history: History) -> Ladder | None:
    ladders = history.rules.pack.enforcement
    if isinstance(history.record, Facility):
        return None
    return ladders.construction if history.is_construction else ladders.post_construction


def rungs_for(history: History) -> list[Rung]:
    ladder = ladder_of(history)
    is_permit = isinstance(history.record, Permit)
    return [rung for rung in (ladder.steps if ladder else ()) if is_permit or not rung.only_for_permits]


def rungs_after(history: History, taken: set[str]) -> list[Rung]:
    return [rung for rung in rungs_for(history) if not rung.after or taken & set(rung.after)]


def cases_of(history: History, owed: Mapping[str, Obligation]) -> dict[str, Case]:
    calendar = history.calendar
    ladder = ladder_of(history) or Ladder.parse({"name": "Enforcement", "collected_as": "charge", "steps": []})
    cases: dict[str, Case] = {}
    steps: dict[str, Taken] = {}
    for entry in history.standing:
        event = entry.event
        if isinstance(event, Step):
            case = cases.setdefault(event.case or entry.id, Case(event.case or entry.id, history, ladder))
            # A step that a changed pack no longer has is still part of the record.
            rung = ladder.rungs.get(event.step) or Rung.parse({"id": event.step, "name": event.step})
            until = event.until or (calendar.after(event.at, rung.allows) if rung.allows else None)
            case.steps.append(steps.setdefault(entry.id, Taken(entry, event, rung, until)))
            case.owed += [owed[name] for name in event.obligations if name in owed and owed[name] not in case.owed]
            responsible = history.responsible(calendar.day(event.at), history.record)
            case.party = case.party or next((obligation.party for obligation in case.owed), responsible)
        elif isinstance(event, CaseClosed) and event.event in cases:
            cases[event.event].closed = event
        elif isinstance(event, Mailing | Retraction | Appeal | Decision) and (taken := steps.get(event.event)):
            if isinstance(event, Mailing):
                taken.mailings = sorted([*taken.mailings, event], key=lambda mailing: calendar.day(mailing.at))
            elif isinstance(event, Retraction):
                taken.lifted = event
            elif isinstance(event, Appeal):
                taken.appeal = entry
                steps[entry.id] = taken  # Its decision names the appeal.
            else:
                taken.appeal = None
                taken.until = event.until or taken.until
                taken.lifted = event if event.outcome == "granted" else taken.lifted
    return cases
