"""Reconcile's step for agreements and permits of which only the rain has changed. It reads none of their history."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from monitor.actions.gauges.radar.triggers import standing
from monitor.actions.mail.reconcile import note_reminders
from monitor.actions.obligations.issue import write_differences
from monitor.actions.obligations.sweep import NextRuns, Sweep
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.obligations.storm_duties import StormDuties
from monitor.schedules.rain.next_storm import owed_from, rule_of, with_arrears
from monitor.store.obligations import obligations, reconcile_queue, storm_duties
from monitor.store.session import Session


def reconcile_storms(sweep: Sweep, instrument_ids: list[str]) -> NextRuns:
    """Any of which it cannot be sure is passed on to the full replay."""
    session = sweep.session
    db, rules, now = session
    reconcile_queue.hold(db, "under", instrument_ids)
    cuts = storm_duties.take_changes(db, instrument_ids)  # Nothing that arose before its cut has changed.
    outdated = reconcile_queue.unsettled(db, "under", cuts, now) | sweep.queued["under"]
    ready = storm_duties.under(db, rules, cuts.keys() - outdated)
    ready = {under: one for under, one in ready.items() if one.after < min(cuts[under], now)}
    arising = _arising(session, ready, cuts)
    stored = _recent(session, {under: cuts[under] for under in arising})
    for under in _brought_back(session, arising, stored, cuts):
        del arising[under]
    sweep.queued["under"].update(cuts.keys() - arising.keys())

    oldest = obligations.first_unclosed(db, {duty_key(one, duty.duty) for one in arising for duty in ready[one].duties})
    issued: dict[str, Obligation] = {}
    owed: list[Obligation] = []
    for under, new in arising.items():
        cut = cuts[under]
        duty_ids = {duty.duty for duty in ready[under].duties}
        there = [one for one in stored[under].values() if one.duty in duty_ids]
        issued |= {one.id: one for one in there}
        others = (one for one in there if one.kind != "rain" or one.arises < cut)
        owed += with_arrears([*new, *others], cut, oldest)
    changed = write_differences(sweep, issued, owed)
    note_reminders(session, {old.party for old, _ in changed if old})
    return dict.fromkeys(instrument_ids)


def _arising(
    session: Session, ready: Mapping[str, StormDuties], cuts: Mapping[str, datetime]
) -> dict[str, list[Obligation]]:
    followed = {rule_of(duty) for one in ready.values() for duty in one.duties}
    since = min((cuts[under] for under in ready), default=session.now)
    storms = standing(session, followed | {rule.shared for rule in followed}, since)
    found = {under: owed_from(cuts[under], under, one, storms, session.rules.calendar) for under, one in ready.items()}
    return {under: new for under, new in found.items() if new is not None}


def _recent(session: Session, cuts: Mapping[str, datetime]) -> dict[str, dict[str, Obligation]]:
    """For each, those that fall due from its cut on."""
    found = defaultdict[str, dict[str, Obligation]](dict)
    for one in obligations.due_from(session.db, cuts, min(cuts.values(), default=session.now)):
        if one.deadline >= cuts[one.under]:
            found[one.under][one.id] = one
    return found


def _brought_back(
    session: Session,
    arising: Mapping[str, list[Obligation]],
    stored: Mapping[str, dict[str, Obligation]],
    cuts: Mapping[str, datetime],
) -> set[str]:
    """Those where a trigger has the id of an earlier or withdrawn obligation, which an event may name."""
    ids = [one.id for new in arising.values() for one in new]
    known = {one.id: one for under in arising for one in stored[under].values()}
    known |= obligations.named(session.db, (one for one in ids if one not in known))
    same = (known[one] for one in ids if one in known)
    return {old.under for old in same if old.outcome == "withdrawn" or old.arises < cuts[old.under]}
