"""Works out what each agreement and permit owes and frees, and writes the differences."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime

from monitor.actions.reconcile.gauges import find_excursions, find_triggers
from monitor.actions.reconcile.sweep import NextLooks, Sweep
from monitor.enforcement.cases import cases_of
from monitor.enforcement.proposals import proposal
from monitor.guarantees.expiry import Expiry
from monitor.guarantees.ledger import Ledger
from monitor.model.calendar import INSTANT
from monitor.model.case_events import Step
from monitor.model.history import History
from monitor.model.obligations import Obligation, duty_key
from monitor.model.times import LONG_AGO
from monitor.reports.papers import unmade
from monitor.schedules.derive import derive
from monitor.schedules.series import Triggers
from monitor.schedules.terms import Terms, rain_rules, sensor_rules, terms_by_duty
from monitor.store import cases, histories, levels, obligations, papers, readings, releasable, triggers
from monitor.store.releasable import Releasable
from monitor.store.session import Session


def look_at_instruments(sweep: Sweep, names: list[str]) -> NextLooks:
    db, rules, now = sweep.session
    found = histories.load(db, rules, names)
    terms = {name: terms_by_duty(history) for name, history in found.items()}
    triggered = _triggers(sweep.session, terms)
    derived = {name: derive(history, terms[name], triggered, now) for name, history in found.items()}
    owed = _write_differences(sweep, names, [one for result in derived.values() for one in result.obligations])
    _note_releasable(sweep, found.values())
    papers.note_unmade(db, names, unmade(sweep.session, found.values()))
    turns = _note_proposals(sweep.session, found, owed)
    return {name: min(filter(None, [derived[name].next_opening, *turns[name]]), default=None) for name in names}


def _triggers(session: Session, terms: Mapping[str, dict[str, list[Terms]]]) -> Triggers:
    db, followed = session.db, {name: rain_rules(changes) for name, changes in terms.items()}
    for rule in triggers.watch(db, followed):
        find_triggers(session, rule)
    for limit in levels.watch(db, {name: sensor_rules(changes) for name, changes in terms.items()}):
        find_excursions(session, limit, readings.since(db, limit.sensor, LONG_AGO))
    rules = set().union(*followed.values())
    storms = {rule: [t for t in triggers.of_rule(db, rule) if not t.withdrawn] for rule in rules}
    return Triggers(storms, levels.StoredLevels(db))


def _write_differences(sweep: Sweep, names: list[str], owed: list[Obligation]) -> dict[str, Obligation]:
    """Returns all that are now stored, withdrawn ones included."""
    db, _, now = sweep.session
    stored = obligations.under(db, names)
    issued = dict(stored)
    changed = [(old, new) for new in owed if (old := issued.pop(new.id, None)) != new]
    changed += [
        (old, replace(old, outcome="withdrawn", closed_by=None, closed_at=now))
        for old in issued.values()
        if old.outcome != "withdrawn"
    ]
    obligations.save(db, changed)
    sweep.changed += changed
    sweep.to_look_at["obligation"].update(new.id for _, new in changed)
    sweep.to_look_at["duty"].update(duty_key(new.under, new.duty) for _, new in changed)
    return stored | {new.id: new for _, new in changed}


def _note_proposals(
    session: Session, found: Mapping[str, History], owed: Mapping[str, Obligation]
) -> dict[str, list[datetime]]:
    """Returns the times to come at which a step's deadline passes, which may call for another."""
    proposed, turns = [], defaultdict[str, list[datetime]](list)
    for name, history in found.items():
        for case in cases_of(history, owed).values() if history.events(Step) else ():
            if (next_step := proposal(case, session.now)).status == "proposed":
                proposed.append(cases.Proposed(case.id, name, next_step.action, next_step.why))
            ends = (history.calendar.end(taken.until) + INSTANT for taken in case.steps if taken.until)
            turns[name] += [at for at in ends if at > session.now and not case.closed]
    cases.note_proposed(session.db, found, proposed)
    return turns


def _note_releasable(sweep: Sweep, found: Collection[History]) -> None:
    db, _, now = sweep.session
    before = releasable.named(db, (guarantee.id for history in found for guarantee in history.guarantees))
    changed = []
    for ledger in (Ledger.of(history) for history in found if history.guarantees):
        balances = ledger.balances()
        for name in ledger.guarantees:
            cents = {balance.portion: balance.releasable for balance in balances if balance.guarantee.id == name}
            old = before.get(name, Releasable(name))
            rose = any(amount > getattr(old, portion) for portion, amount in cents.items())
            expiry = ledger.expiry(name, sweep.session.today) if (held := ledger.holds(name)) else Expiry(None)
            free = cents.get("construction", 0), cents.get("maintenance", 0)
            new = Releasable(name, *free, old.rose_at, expiry.lapses, held, expiry.is_unknown)
            if new != old:
                changed.append(new._replace(rose_at=now) if rose else new)
    releasable.save(db, changed)
    sweep.to_look_at["guarantee"].update(row.guarantee for row in changed)
