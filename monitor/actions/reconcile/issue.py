"""Works out what each agreement and permit owes and frees, and writes the differences."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from monitor.actions.reconcile.gauges import find_excursions, find_triggers
from monitor.actions.reconcile.sweep import NextLooks, Sweep
from monitor.guarantees.ledger import Ledger
from monitor.model.history import History
from monitor.model.obligations import Obligation, duty_key
from monitor.model.times import LONG_AGO
from monitor.schedules.derive import derive
from monitor.schedules.series import Triggers
from monitor.schedules.terms import Terms, rain_rules, sensor_rules, terms_by_duty
from monitor.store import histories, levels, obligations, readings, releasable, triggers
from monitor.store.releasable import Releasable
from monitor.store.session import Session


def look_at_instruments(sweep: Sweep, names: list[str]) -> NextLooks:
    db, rules, now = sweep.session
    found = histories.load(db, rules, names)
    terms = {name: terms_by_duty(history) for name, history in found.items()}
    triggered = _triggers(sweep.session, terms)
    derived = {name: derive(history, terms[name], triggered, now) for name, history in found.items()}
    _write_differences(sweep, names, [owed for result in derived.values() for owed in result.obligations])
    _note_releasable(sweep, found.values())
    return {name: derived[name].next_opening for name in names}


def _triggers(session: Session, terms: Mapping[str, dict[str, list[Terms]]]) -> Triggers:
    db, followed = session.db, {name: rain_rules(changes) for name, changes in terms.items()}
    for rule in triggers.watch(db, followed):
        find_triggers(session, rule)
    for limit in levels.watch(db, {name: sensor_rules(changes) for name, changes in terms.items()}):
        find_excursions(session, limit, readings.since(db, limit.sensor, LONG_AGO))
    rules = set().union(*followed.values())
    storms = {rule: [t for t in triggers.of_rule(db, rule) if not t.withdrawn] for rule in rules}
    return Triggers(storms, levels.StoredLevels(db))


def _write_differences(sweep: Sweep, names: list[str], owed: list[Obligation]) -> None:
    db, _, now = sweep.session
    issued = obligations.under(db, names)
    changed = [(old, new) for new in owed if (old := issued.pop(new.id, None)) != new]
    changed += [
        (old, replace(old, outcome="withdrawn", closed_by=None, closed_at=now))
        for old in issued.values()
        if old.outcome != "withdrawn"
    ]
    obligations.save(db, [new for _, new in changed])
    sweep.changed += changed
    sweep.to_look_at["obligation"].update(new.id for _, new in changed)
    sweep.to_look_at["duty"].update(duty_key(new.under, new.duty) for _, new in changed)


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
            lapses = ledger.expiry(name, sweep.session.today).lapses if ledger.holds(name) else None
            new = Releasable(name, cents.get("construction", 0), cents.get("maintenance", 0), old.rose_at, lapses)
            if new != old:
                changed.append(new._replace(rose_at=now) if rose else new)
    releasable.save(db, changed)
    sweep.to_look_at["guarantee"].update(row.guarantee for row in changed)
