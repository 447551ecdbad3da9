"""Changes the settings that make the rules, and says what that does. It learns that from a rehearsal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from monitor import progress
from monitor.actions.obligations.rebuild import queue_everything
from monitor.actions.obligations.reconcile import catch_up
from monitor.actions.records.at_once.running import finish_bulk
from monitor.actions.town import Town, adopt_rules
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.settings import Rules
from monitor.store.access import audit
from monitor.store.mail import notices, untold
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.obligations.obligations import Change
from monitor.store.session import Session


@dataclass(frozen=True)
class Effect:
    rules: Rules
    added: list[Change]
    moved: list[Change]
    """Those with another deadline or outcome."""
    withdrawn: list[Change]
    newly_overdue: list[Change]
    """Each is among the added or moved too, as are the next."""
    newly_late: list[Change]
    """Closed ones that now count against their party."""
    mail: dict[str, list[str]]
    """For each recipient, the stages of the notices that would go now."""


class _Previewed(NamedTuple):
    basis: tuple[object, ...]
    at: datetime
    newly_overdue: list[str]


_FRESH_FOR = timedelta(minutes=15)
_last: dict[Path, _Previewed] = {}
"""For each home. A large town takes minutes to work out, so saving does not do again what was just shown."""


def preview(town: Town, changes: Mapping[str, object], tell_of_past: bool = False) -> Effect:
    adopt_rules(town)
    rules = town.settings_file.rules_with(changes)
    with town.rehearsal() as session, progress.step("Working out what would change"):
        basis = _basis(session, rules)
        effect = _work_out(session, rules, tell_of_past)
    _last[town.home] = _Previewed(basis, session.now, [new.id for _, new in effect.newly_overdue])
    return effect


def _basis(before: Session, rules: Rules) -> tuple[object, ...]:
    """All that a preview rests on, apart from the hour and what devices send."""
    return before.rules.fingerprint, rules.fingerprint, before.today, audit.newest(before.db)


def _newly_overdue(town: Town, changes: Mapping[str, object]) -> list[str]:
    last = _last.get(town.home)
    with town.view() as session:
        basis = _basis(session, town.settings_file.rules_with(changes))
    if last and last.basis == basis and last.at <= session.now < last.at + _FRESH_FOR:
        return last.newly_overdue
    return [new.id for _, new in preview(town, changes).newly_overdue]


def change_rules(
    town: Town, changes: Mapping[str, object], seen: str, by: str, said: Sequence[str], tell_of_past: bool = False
) -> None:
    """`said` is for the audit trail. The file is written last, so that a failure leaves the old rules in force."""
    adopt_rules(town)
    past = [] if tell_of_past else _newly_overdue(town, changes)
    with town.change() as session:
        untold.add(session.db, past, session.now)
        for line in said:
            audit.add(session, by, "changed", "rules", detail=line)
        town.settings_file.save(changes, seen)
    finish_bulk(town)


def _work_out(before: Session, rules: Rules, tell_of_past: bool) -> Effect:
    db, _, now = before
    catch_up(before)  # What was due anyway is no effect of the change.
    last_notice = notices.newest(db)
    session = before._replace(rules=rules)
    with obligations.noting_changes(db) as changes:
        if rules.fingerprint != before.rules.fingerprint:
            queue_everything(session)
        catch_up(session)
    overdue = _newly(changes, now, "overdue")
    if overdue and not tell_of_past:
        untold.add(db, [new.id for _, new in overdue], now)
        reconcile_queue.mark(db, "obligation", [new.id for _, new in overdue])
        reconcile_queue.mark(db, "duty", {duty_key(new.under, new.duty) for _, new in overdue})
        catch_up(session)
    return Effect(
        rules,
        added=[(old, new) for old, new in changes if _stands(new) and not _stands(old)],
        moved=[
            (old, new)
            for old, new in changes
            if old and _stands(old) and _stands(new) and (old.due, old.outcome) != (new.due, new.outcome)
        ],
        withdrawn=[(old, new) for old, new in changes if _stands(old) and not _stands(new)],
        newly_overdue=overdue,
        newly_late=_newly(changes, now, "late", "missed"),
        mail=notices.stages_waiting(db, last_notice),
    )


def _stands(owed: Obligation | None) -> bool:
    return owed is not None and owed.outcome != "withdrawn"


def _newly(changes: Sequence[Change], now: datetime, *statuses: str) -> list[Change]:
    return [
        (old, new) for old, new in changes if new.status(now) in statuses and not (old and old.status(now) in statuses)
    ]
