"""The obligations that should exist, worked out afresh from the facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from monitor.model.events.entries import Entry
from monitor.model.events.gauges import Snowmelt
from monitor.model.events.obligations import Extension, Finding, Reassignment, Work
from monitor.model.inspections.cure_periods import cure_periods
from monitor.model.inspections.findings import facility_of
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.obligations.storm_duties import StormDuties
from monitor.model.records.agreements import Duty
from monitor.model.records.base import Version
from monitor.model.records.history import History, Instrument
from monitor.model.records.retirements import Retirements
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.schedules.city_work import city_work
from monitor.schedules.clocks import on_the_clock, turns
from monitor.schedules.draft import Draft, settle
from monitor.schedules.fees.account import fee_accounts
from monitor.schedules.programs.owed import under_programs
from monitor.schedules.rain.next_storm import storm_duties
from monitor.schedules.replay import Happening, replay_duty
from monitor.schedules.retiring import cut_off, ending, ending_of_finding
from monitor.schedules.series import Series, Triggers, Visit
from monitor.schedules.special.once import owed_once
from monitor.schedules.special.recurring import as_stated
from monitor.schedules.terms import Terms
from monitor.schedules.unsafe.putting_off import put_off
from monitor.schedules.waivers.excusing import Excuses


@dataclass(frozen=True)
class Derived:
    obligations: list[Obligation]
    next_opening: datetime | None
    """Until then, only a new fact can change the list."""
    upcoming: Sequence[Obligation] = ()
    """The next period of each schedule, unless an open one runs right up to it."""
    storm_duties: StormDuties | None = None


def derive(
    history: History,
    changes: dict[str, list[Terms]],
    triggers: Triggers,
    now: datetime,
    retired: Retirements | None = None,
) -> Derived:
    retired = retired or Retirements()
    places = {duty.id: duty.facility for duty in history.every_duty}
    happenings: dict[str, list[Happening]] = defaultdict(list)
    in_order = sorted([*history.duty_events(), *city_work(history)], key=lambda one: history.calendar.start(one[1].at))
    standing = {waiver.id for waiver in history.waivers}
    for entry, event in in_order:
        for duty in () if entry.id in standing else dict.fromkeys(event.named):
            happenings[duty].append((entry, event))
    recorded = {entry.id: entry.recorded_at for entry in history.entries}

    followed = {one.after for duty in history.every_duty for one in duty.schedule if one.after}
    triggers = triggers._replace(visits={duty: _visits(history, duty, happenings[duty]) for duty in followed})
    triggers = triggers._replace(melts=history.events(Snowmelt))

    def describe(obligation: Draft) -> None:
        _describe(obligation, history, recorded.get(obligation.closed_by or ""), now)

    obligations = []
    openings = []
    upcoming: list[Draft] = []
    every_series: list[Series] = []
    for duty, terms in changes.items():
        excuses = Excuses(history, duty)
        found = replay_duty(history.record.id, duty, terms, happenings[duty], triggers, history.calendar, now, excuses)
        every_series += found
        excuses.lift()  # What ends before it falls due is withdrawn, waiver or not.
        owed = [obligation for series in found for obligation in series.finish()]
        excuses.close(owed)
        for obligation in owed:
            describe(obligation)
        for series in found:
            put_off(series.owed.values(), history, series.end_of, now)
        excuses.close(owed)  # It may have been put off into a waiver's days.
        owed = [one for one in owed if cut_off(one, ending(history, one.facility, retired), history)]
        _note_arrears(owed)
        obligations += owed
        if not ending(history, places[duty], retired):
            openings += [at for series in found for at in series.openings()]
            unopened = filter(None, (series.next_unopened() for series in found))
            upcoming += (period for period in unopened if not excuses.covering(period))
    cycles, endings = under_programs(history, happenings, now, retired)
    openings += endings
    for owed in cycles:
        _note_arrears(owed)
        obligations += owed
    for clock in history.clocks:
        owed = on_the_clock(history, clock, now)
        put_off(owed, history)
        Excuses(history, clock.id).close(owed)
        _note_arrears(owed)
        obligations += owed
        openings += turns(clock, owed, now)
        changes_of_variant = history.circumstances.turns(history.clock_variants[clock.id])
        openings += (one.since for one in changes_of_variant if one.since > now)
    for duty, revisions in history.conditions.items():
        for once in filter(None, [owed_once(history, revisions, happenings[duty])]):
            describe(once)
            if once.arises > now:
                openings.append(once.arises)
            elif cut_off(once, ending(history, once.facility, retired), history):
                _note_arrears([once])
                obligations.append(once)
    for account in fee_accounts(history, now):
        _note_arrears(account.obligations)
        obligations += account.obligations
        openings += filter(None, [account.next_opening])
    for entry, visit, finding in history.findings():
        action = _corrective_action(history, entry, visit, finding, happenings[finding.id])
        if cut_off(action, ending_of_finding(history, visit, action.facility, retired), history):
            _note_arrears([action])
            obligations.append(action)
    heirs = {one: event.to for _, event in history.events(Reassignment) for one in event.obligations}
    for obligation in obligations:
        obligation.party = heirs.get(obligation.id, obligation.party)
    for period in upcoming:
        describe(period)
    return Derived(
        [draft.frozen() for draft in obligations],
        min(openings, default=None),
        [draft.frozen() for draft in upcoming],
        storm_duties(history, changes, every_series, retired, describe),
    )


def _visits(history: History, duty_id: str, happenings: Iterable[Happening]) -> list[Visit]:
    task = {duty.id: duty.task for duty in history.every_duty}.get(duty_id) or duty_id
    return [Visit(event.at, task) for _, event in happenings if isinstance(event, Work)]


def _describe(obligation: Draft, history: History, closing_recorded: datetime | None, now: datetime) -> None:
    """A closed obligation keeps the words and party of the version under which it was closed."""
    calendar = history.calendar
    day = calendar.day(obligation.arises if obligation.is_triggered else obligation.first_due)
    governing = history.version_on(day, closing_recorded)
    version, duty = next(
        (version, duty)
        for version in _outwards(history, governing.number)
        for duty in _as_worded(history, version.record, obligation, now)
        if duty.id == obligation.duty
    )
    duty = as_stated(history, duty.id, day, closing_recorded) or duty
    record = version.record
    counts_on = calendar.day(min(obligation.deadline, obligation.closed_at or FAR_AHEAD))
    obligation.party = duty.party or history.responsible(counts_on, record)
    obligation.site = record.site or ""
    obligation.facility = duty.facility
    obligation.task = duty.task or duty.id
    obligation.clause = duty.clause or history.pack_rules(record).clause
    obligation.remind = str(duty.remind) if duty.remind else None
    obligation.version = version.number


def _as_worded(history: History, record: Instrument, obligation: Draft, now: datetime) -> Sequence[Duty]:
    variants = history.variants(record).get(obligation.duty)
    return [history.circumstances.variant_of(variants, obligation, now)] if variants else history.duties(record)


def _outwards(history: History, number: int) -> Iterator[Version[Instrument]]:
    """This version, then the earlier ones, then the later."""
    yield from reversed(history.versions[:number])
    yield from history.versions[number:]


def _note_arrears(owed: Iterable[Draft]) -> None:
    since = LONG_AGO
    until = LONG_AGO
    for obligation in sorted(owed, key=lambda obligation: obligation.deadline):
        if obligation.deadline > until:
            since = obligation.deadline
        until = max(until, obligation.closed_at or FAR_AHEAD)
        if not obligation.outcome:
            obligation.behind_since = since


def _corrective_action(
    history: History, entry: Entry, visit: Work, finding: Finding, happenings: Iterable[Happening]
) -> Draft:
    calendar = history.calendar
    day = history.calendar.day(visit.at)
    record = history.version_on(day, entry.recorded_at).record
    since = [(later, event) for later, event in happenings if calendar.end(event.at) >= calendar.start(visit.at)]
    # A closed one keeps the period under which it was closed.
    closing = next((later.recorded_at for later, event in since if not isinstance(event, Extension)), None)
    cure = cure_periods(history, day, closing).of(finding.kind)
    due = finding.due or calendar.after(visit.at, cure.within)
    kind = f". {cure.title}" + ("" if finding.due else f": due within {cure.within}") if cure.id else ""
    action = Draft(
        id=duty_key(record.id, finding.id),
        under=record.id,
        duty=finding.id,
        kind="finding",
        opens=visit.at,
        due=due,
        first_due=due,
        arises=calendar.start(visit.at),
        deadline=calendar.end(due),
        basis=f"found by {visit.by} on {calendar.words(day)}{kind}",
        found_by=entry.id,
        party=history.answerable(day, record),
        site=record.site or "",
        facility=facility_of(history, visit, finding),
        task=finding.text,
        clause=cure.clause,
    )
    excuses = Excuses(history, finding.id)
    for later, event in since:
        excuses.close([action], calendar.start(event.at))
        settle(action, later, event, calendar)
    excuses.close([action])
    return action
