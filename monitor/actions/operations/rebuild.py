"""Rebuilds the stored answers from the facts: on request, and when another release first opens the home."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from time import sleep

from pydantic import BaseModel

from monitor import progress
from monitor.actions.gauges import inherited
from monitor.actions.obligations.drift import DOING, Drift, Place, work_on, work_out_again
from monitor.actions.obligations.rebuild import take_up_rules
from monitor.actions.obligations.reconcile import SLICE_SECONDS
from monitor.actions.operations.clock_rollback import has_gone_back
from monitor.actions.town import Town
from monitor.store import meta
from monitor.store.access import audit
from monitor.store.obligations import reconcile_queue
from monitor.store.operations.job_lock import turn_at
from monitor.store.records import records
from monitor.store.session import Session

_REBUILT_BY = "rebuilt by"
_RULES = ("model", "schedules", "guarantees", "enforcement")
_MAX_NAMED = 20
_UNDER_WAY = "rebuild under way"
_PAUSE_SECONDS = 0.3
_PAUSES = 10
log = logging.getLogger(__name__)


class _Run(BaseModel):
    release: str
    by: str
    place: Place


def rebuild(town: Town, by: str, dry_run: bool = False) -> Drift:
    """One that was cut short goes on from where it was."""
    town = replace(town, needs_true_clock=True)
    if dry_run:
        with town.change(keep=False):
            pass  # Which refuses a clock that is far behind.
        with town.rehearsal() as session:
            inherited.mark_once(session)
            drift = work_out_again(session)
    else:
        with turn_at("rebuild", town.database, wait=True):
            drift = _in_slices(town, by, lambda: False)
        with town.view() as session:
            drift.failed = reconcile_queue.failing(session.db)
    drift.obligations.sort(key=lambda pair: pair[1].id)
    return drift


def rebuild_if_upgraded(town: Town, stopping: Callable[[], bool] = lambda: False) -> None:
    """Or if one was cut short. Not while the clock is behind, which would withdraw what has opened since."""
    with town.view() as session:
        if not is_wanted(session) or has_gone_back(session):
            return
    with turn_at("rebuild", town.database, wait=False) as is_ours:
        with town.view() as session:
            if not is_ours or not is_wanted(session):
                return
        drift = _in_slices(replace(town, needs_true_clock=True), "the upgrade", stopping)
    if drift.count:
        log.info("Rebuilt for this release. %s", _in_words(drift))


def is_wanted(session: Session) -> bool:
    return meta.get(session.db, _REBUILT_BY) != _release() or bool(_under_way(session))


def _in_slices(town: Town, by: str, stopping: Callable[[], bool]) -> Drift:
    """Its place is stored with each slice, so a kill loses nothing."""
    whole = Drift([], [])
    with town.view() as session:
        total = records.total(session.db)
    with progress.step(DOING, total) as step:
        while not stopping():
            with town.change() as session:
                run = _under_way(session) or _begin(session, by)
                whole.add(_slice(session, run, step))
                urgent = reconcile_queue.count_urgent(session.db)
            if run.place.is_end:
                break
            _let_urgent_work_by(town, urgent)
    return whole


def _begin(session: Session, by: str) -> _Run:
    inherited.mark_once(session)
    take_up_rules(session)
    return _Run(release=_release(), by=by, place=Place())


def _under_way(session: Session) -> _Run | None:
    """One that another release began does not count."""
    stored = meta.get(session.db, _UNDER_WAY)
    run = _Run.model_validate_json(stored) if stored else None
    return run if run and run.release == _release() else None


def _slice(session: Session, run: _Run, step: progress.Step) -> Drift:
    drift = work_on(session, run.place, step, SLICE_SECONDS)
    if drift.count:
        audit.add(session, run.by, "rebuilt", "everything", detail=_in_words(drift))
    meta.put(session.db, _UNDER_WAY, "" if run.place.is_end else run.model_dump_json())
    if run.place.is_end:
        meta.put(session.db, _REBUILT_BY, run.release)
    return drift


def _let_urgent_work_by(town: Town, urgent: int) -> None:
    """While the count moves, a service is at work on it. A town that is never quiet still gets its rebuild."""
    for _ in range(_PAUSES):
        before = urgent
        with town.view() as session:
            urgent = reconcile_queue.count_urgent(session.db)
        if urgent in (0, before):
            return
        sleep(_PAUSE_SECONDS)


@cache
def _release() -> str:
    """With a digest of the rules' source, since an install from git can bring a correction under the same number."""
    package = Path(__file__).parents[2]
    source = b"".join(path.read_bytes() for name in _RULES for path in sorted((package / name).rglob("*.py")))
    return f"{version('stormwater-monitor')} {sha256(source).hexdigest()[:16]}"


def _in_words(drift: Drift) -> str:
    named = [*(f"guarantee {new.guarantee}" for _, new in drift.guarantees), *(new.id for _, new in drift.obligations)]
    named += [f"{name.lower()} ({count:,})" for name, count in drift.others.items()]
    more = f", and {len(named) - _MAX_NAMED:,} more" if named[_MAX_NAMED:] else ""
    return f"Put right: {', '.join(named[:_MAX_NAMED])}{more}"
