"""Reconcile's step for agreements and permits: works out what each owes, and writes the differences."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime

from monitor.actions.enforcement.reconcile import note_proposals
from monitor.actions.gauges.files.aftermath import note_untold
from monitor.actions.gauges.forecasts.following import follow_forecasts
from monitor.actions.gauges.radar.triggers import find_for_new, standing
from monitor.actions.gauges.reconcile import find_triggers
from monitor.actions.gauges.windows import find_excursions
from monitor.actions.mail.reconcile import note_earlier_deadlines, note_letters
from monitor.actions.money.reconcile import note_releasable
from monitor.actions.obligations.facility_states import note_facilities
from monitor.actions.obligations.sweep import NextRuns, Sweep
from monitor.model.events.enforcement import Step
from monitor.model.gauges.radar import is_cell
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.records.history import History
from monitor.model.times import LONG_AGO
from monitor.reports.records.instrument_gaps import findings
from monitor.schedules.derive import derive
from monitor.schedules.series import Triggers
from monitor.schedules.special.recurring import every_terms
from monitor.schedules.terms import Terms, rain_rules, sensor_rules
from monitor.store.gauges import levels, readings, triggers
from monitor.store.obligations import obligations, reconcile_queue, storm_duties, upcoming
from monitor.store.obligations.obligations import Change
from monitor.store.records import histories, noted_gaps, retirements
from monitor.store.session import Session


def reconcile_instruments(sweep: Sweep, instrument_ids: list[str]) -> NextRuns:
    db, rules, now = sweep.session
    found = histories.load(db, rules, instrument_ids)
    # A step of one permit may pass its site's conditions to another.
    neighbours = {one.record.id for history in found.values() for one in history.neighbours} - found.keys()
    if neighbours:
        reconcile_queue.hold(db, "under", neighbours)
        found |= histories.load(db, rules, neighbours)
    instrument_ids = [*instrument_ids, *sorted(neighbours)]
    terms = {instrument_id: every_terms(history) for instrument_id, history in found.items()}
    triggered = _triggers(sweep.session, terms)
    foreseen = follow_forecasts(sweep.session, found)
    retired = retirements.at_sites(db, rules.calendar, (history.record.site for history in found.values()))
    derived = {
        instrument_id: derive(
            history, terms[instrument_id], triggered._replace(forecasts=foreseen[instrument_id]), now, retired
        )
        for instrument_id, history in found.items()
    }
    owed = obligations.under(db, instrument_ids)
    changed = write_differences(sweep, owed, (one for result in derived.values() for one in result.obligations))
    owed |= {new.id: new for _, new in changed}
    storm_duties.note(db, rules, {instrument_id: result.storm_duties for instrument_id, result in derived.items()})
    upcoming.note(db, instrument_ids, (period for result in derived.values() for period in result.upcoming))
    note_facilities(sweep.session, found, owed.values(), retired)
    found = {instrument_id: _with_parties(history, owed) for instrument_id, history in found.items()}
    lapses = note_releasable(sweep, found.values())
    note_letters(sweep, found)
    turns = note_proposals(sweep.session, found, owed)
    changes = _note_gaps(sweep.session, found)
    return {
        one: min(filter(None, [derived[one].next_opening, changes.get(one), *turns[one], *lapses[one]]), default=None)
        for one in instrument_ids
    }


def _note_gaps(session: Session, found: Mapping[str, History]) -> dict[str, datetime]:
    """Returns when the passing of time alone may next change them."""
    every = {one.history.record.id: one for one in findings(session, found.values())[0]}
    noted_gaps.note(
        session.db,
        {under: [noted_gaps.UNSTEADY] if one.is_unsteady else one.gaps for under, one in every.items()},
        {under: one.parties for under, one in every.items()},
    )
    return {under: session.rules.calendar.start(one.changes_on) for under, one in every.items() if one.changes_on}


def _with_parties(history: History, owed: Mapping[str, Obligation]) -> History:
    """A case's debts follow its obligation, which may just have passed to another party."""
    if not history.events(Step):
        return history
    return replace(history, owed_by={obligation.id: obligation.party for obligation in owed.values()})


def _triggers(session: Session, terms: Mapping[str, dict[str, list[Terms]]]) -> Triggers:
    db = session.db
    followed = {instrument_id: rain_rules(changes) for instrument_id, changes in terms.items()}
    new = triggers.watch(db, followed)
    with_cells = {rule for rule in new if any(map(is_cell, rule.gauges))}
    for rule in new - with_cells:
        find_triggers(session, rule)
    find_for_new(session, with_cells)
    for limit in levels.watch(db, {instrument_id: sensor_rules(changes) for instrument_id, changes in terms.items()}):
        find_excursions(session, limit, readings.since(db, limit.sensor, LONG_AGO))
    storms = standing(session, set().union(*followed.values()))
    return Triggers(storms, levels.StoredLevels(db, session.rules))


def write_differences(sweep: Sweep, stored: Mapping[str, Obligation], owed: Iterable[Obligation]) -> list[Change]:
    """Any that is `stored` and no longer `owed` is withdrawn."""
    db, _, now = sweep.session
    issued = dict(stored)
    changed: list[Change] = []
    for new in owed:
        old = issued.pop(new.id, None)
        if old != new:
            changed.append((old, new))
    changed += [
        (old, replace(old, outcome="withdrawn", closed_by=None, closed_at=now))
        for old in issued.values()
        if old.outcome != "withdrawn"
    ]
    obligations.save(db, changed)
    note_untold(sweep.session, changed)
    note_earlier_deadlines(sweep, changed)
    sweep.changed += [pair for pair in changed if sweep.lists_new or pair[0]]
    sweep.queued["obligation"].update(new.id for _, new in changed)
    sweep.queued["duty"].update(duty_key(new.under, new.duty) for _, new in changed)
    return changed
