"""Reconcile's work on guarantees: notes how each stands, and queues the notices to finance."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from monitor.actions.mail.directory import directory
from monitor.actions.mail.reconcile import queue_due
from monitor.actions.obligations.sweep import NextRuns, Sweep
from monitor.guarantees.expiry import Expiry
from monitor.guarantees.ledger import Ledger
from monitor.model.calendar import DAY
from monitor.model.records.history import History
from monitor.notify.money import stages
from monitor.store.mail import notices
from monitor.store.money import releasable
from monitor.store.money.releasable import Releasable


def reconcile_guarantees(sweep: Sweep, guarantee_ids: list[str]) -> NextRuns:
    db, rules, now = sweep.session
    people = directory(sweep.session)
    told = notices.told(db, "guarantee", guarantee_ids)
    due = {}
    for guarantee_id, row in releasable.named(db, guarantee_ids).items():
        since = row.rose_at if row.construction or row.maintenance else None
        due[guarantee_id] = stages.for_guarantee(since, row.lapses, told[guarantee_id], people, rules, now)
    return queue_due(sweep, "guarantee", guarantee_ids, due)


def note_releasable(sweep: Sweep, found: Collection[History]) -> dict[str, list[datetime]]:
    """Returns the times to come at which a guarantee lapses, and a debt may pass from it to another."""
    db, rules, now = sweep.session
    today = sweep.session.today
    lapses = defaultdict[str, list[datetime]](list)
    before = releasable.named(db, (guarantee.id for history in found for guarantee in history.guarantees))
    changed = []
    for ledger in (Ledger.of(history, today=today) for history in found if history.guarantees):
        balances = ledger.balances()
        for guarantee_id in ledger.guarantees:
            own = [balance for balance in balances if balance.guarantee.id == guarantee_id]
            cents = {balance.portion: balance.releasable for balance in own}
            old = before.get(guarantee_id, Releasable(guarantee_id))
            rose = any(amount > getattr(old, portion) for portion, amount in cents.items())
            held = ledger.holds(guarantee_id)
            expiry = ledger.expiry(guarantee_id, today) if held else Expiry(None)
            if expiry.lapses and not expiry.is_past(today) and ledger.debts.unpaid:
                lapses[ledger.history.record.id].append(rules.calendar.start(expiry.lapses + DAY))
            free = cents.get("construction", 0), cents.get("maintenance", 0)
            paid_out = sum(one.released for one in own), sum(one.drawn for one in own)
            new = Releasable(guarantee_id, *free, old.rose_at, expiry.lapses, held, expiry.is_unknown, *paid_out)
            if new != old:
                changed.append(new._replace(rose_at=now) if rose else new)
    releasable.save(db, changed)
    sweep.queued["guarantee"].update(row.guarantee for row in changed)
    return lapses
