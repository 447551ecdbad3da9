"""Makes the outbox hold exactly the notices that are due."""

from datetime import datetime

from monitor.actions.mail.directory import directory
from monitor.actions.obligations.sweep import NextRuns, Sweep
from monitor.model.calendar import DAY
from monitor.model.mail.notices import Topic
from monitor.model.obligations.obligation import duty_key
from monitor.model.records.parties import CITY, Party
from monitor.notify import stages
from monitor.store.mail import letters, notices
from monitor.store.obligations import obligations
from monitor.store.owners import submissions
from monitor.store.records import records


def reconcile_parties(sweep: Sweep, names: list[str]) -> NextRuns:
    """When a board changes, the new contacts hear how things stand, and the old ones hear no more."""
    db, rules, now = sweep.session
    for owed in obligations.unclosed_of(db, names):
        sweep.queued["obligation"].add(owed.id)
        sweep.queued["duty"].add(duty_key(owed.under, owed.duty))
    changes = {}
    found = records.named(db, Party, names)
    today = sweep.session.today
    letters.note_no_email(db, names, (name for name in found if name != CITY and not found[name].emails_on(today)))
    for name, party in found.items():
        days = [c.since for c in party.contacts if c.since] + [c.until + DAY for c in party.contacts if c.until]
        changes[name] = min((at for at in map(rules.calendar.start, days) if at > now), default=None)
    return dict.fromkeys(names) | changes


def reconcile_obligations(sweep: Sweep, names: list[str]) -> NextRuns:
    db, rules, now = sweep.session
    owed = obligations.named(db, names)
    told = notices.told(db, "obligation", names)
    people = directory(sweep.session, (obligation.party for obligation in owed.values()))
    paused = _paused(sweep, [name for name, found in owed.items() if not found.outcome])
    due = {
        name: stages.for_obligation(found, told[name], people, rules, now, paused.get(name, now))
        for name, found in owed.items()
    }
    return queue_due(sweep, "obligation", names, due)


def reconcile_duties(sweep: Sweep, names: list[str]) -> NextRuns:
    db, rules, now = sweep.session
    unclosed = obligations.unclosed_by_duty(db, names)
    behind = [name for name, owed in unclosed.items() if owed[0].deadline < now]
    told = notices.told(db, "duty", behind)
    reported = notices.reported_overdue(db, behind, now)
    people = directory(sweep.session, (owed.party for name in behind for owed in unclosed[name]))
    paused = _paused(sweep, behind)
    due = {
        name: stages.for_duty(unclosed[name], reported[name], told[name], people, rules, now, paused) for name in names
    }
    return queue_due(sweep, "duty", names, due)


def _paused(sweep: Sweep, subjects: list[str]) -> dict[str, datetime]:
    """Until when each obligation's party is left in peace."""
    if subjects and sweep.under_review is None:
        sweep.under_review = submissions.under_review(sweep.session.db)
    length = sweep.session.rules.pack.notices.pause_for_review.length
    return {name: since + length for name, since in (sweep.under_review or {}).items()}


def queue_due(sweep: Sweep, topic: Topic, names: list[str], due: dict[str, stages.Due]) -> NextRuns:
    db, _, now = sweep.session
    notices.queue(db, topic, {name: found.notices for name, found in due.items()}, now)
    return dict.fromkeys(names) | {name: found.next_run for name, found in due.items()}
