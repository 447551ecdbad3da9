"""Stores staff's word on a source's readings, and says what that does. However far it reaches, nobody waits long."""

from collections.abc import Callable
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

from monitor import progress
from monitor.actions.gauges.files.turns import has_little_effect
from monitor.actions.gauges.readings import find_source
from monitor.actions.obligations.reconcile import catch_up, follow_source, follow_up, make_way, reconcile_briefly
from monitor.actions.records.imports import Imported
from monitor.actions.town import Town
from monitor.model.times import LONG_AGO
from monitor.store.database import PATIENCE
from monitor.store.gauges import rain
from monitor.store.mail import notices
from monitor.store.obligations import obligations
from monitor.store.session import Session

T = TypeVar("T")


class Ruled(NamedTuple, Generic[T]):
    result: T
    rain: int
    """By how much the source's total rose."""
    effect: Imported


def rule(town: Town, source_id: str, since: datetime, store: Callable[[Session], T], dry_run: bool) -> Ruled[T]:
    """`store` writes the facts, which bear on the readings from about `since` on."""
    make_way(town)
    with town.view() as session:
        find_source(session, source_id)
        is_small = town.database.is_in_memory or has_little_effect(session, source_id, since, weight=2)
    if is_small:
        with town.change(keep=not dry_run) as session:
            follow_source(session, source_id)
            return _with_effect(session, source_id, store, follow_up)
    with progress.step("Working out the effect"), town.rehearsal() as rehearsed:
        if not dry_run:  # First, to stop a false alarm's mail. The rehearsal still sees the town as it was.
            with town.change() as session:
                follow_source(session, source_id)
                store(session)
        catch_up(rehearsed)
        ruled = _with_effect(rehearsed, source_id, store, catch_up)
    if not dry_run:
        reconcile_briefly(town, PATIENCE)
    return ruled


def _with_effect(
    session: Session, source_id: str, store: Callable[[Session], T], work_out: Callable[[Session], object]
) -> Ruled[T]:
    db = session.db
    last_notice = notices.newest(db)
    total = rain.total_since(db, source_id, LONG_AGO)
    with obligations.noting_changes(db) as changed:
        result = store(session)
        work_out(session)
    effect = Imported(obligations=changed, mail=notices.stages_waiting(db, last_notice))
    return Ruled(result, rain.total_since(db, source_id, LONG_AGO) - total, effect)
