"""Makes the outbox hold exactly the notices that are due."""

from monitor.actions.reconcile.sweep import NextLooks, Sweep, directory
from monitor.model.notices import Topic
from monitor.notify import stages
from monitor.store import notices, obligations, releasable


def look_at_obligations(sweep: Sweep, names: list[str]) -> NextLooks:
    db, rules, now = sweep.session
    owed, told = obligations.named(db, names), notices.told(db, "obligation", names)
    people = directory(sweep.session, (obligation.party for obligation in owed.values()))
    due = {name: stages.for_obligation(found, told[name], people, rules, now) for name, found in owed.items()}
    return _queue(sweep, "obligation", names, due)


def look_at_duties(sweep: Sweep, names: list[str]) -> NextLooks:
    db, rules, now = sweep.session
    unclosed = obligations.unclosed_by_duty(db, names)
    behind = [name for name, owed in unclosed.items() if owed[0].deadline < now]
    told, reported = notices.told(db, "duty", behind), notices.reported_overdue(db, behind, now)
    people = directory(sweep.session, (owed.party for name in behind for owed in unclosed[name]))
    due = {name: stages.for_duty(unclosed[name], reported[name], told[name], people, rules, now) for name in names}
    return _queue(sweep, "duty", names, due)


def look_at_guarantees(sweep: Sweep, names: list[str]) -> NextLooks:
    db = sweep.session.db
    people, told = directory(sweep.session), notices.told(db, "guarantee", names)
    due = {}
    for name, row in releasable.named(db, names).items():
        since = row.rose_at if row.construction or row.maintenance else None
        due[name] = stages.Due(stages.to_role("finance", "releasable", since, told[name], people), None)
    return _queue(sweep, "guarantee", names, due)


def _queue(sweep: Sweep, topic: Topic, names: list[str], due: dict[str, stages.Due]) -> NextLooks:
    db, _, now = sweep.session
    notices.queue(db, topic, {name: found.notices for name, found in due.items()}, now)
    return dict.fromkeys(names) | {name: found.look_again for name, found in due.items()}
