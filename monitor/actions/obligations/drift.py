"""Works out again all that follows from the facts, and finds where the stored answers differed.

Reconcile looks only at what a new fact or the time has touched, so a corrected rule would not reach the rest.
"""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from math import inf
from time import monotonic
from typing import NamedTuple

from sqlalchemy import Connection

from monitor import progress
from monitor.actions.obligations.issue import reconcile_instruments
from monitor.actions.obligations.rebuild import take_up_rules
from monitor.actions.obligations.reconcile import catch_up, redo, settle
from monitor.actions.obligations.sweep import Sweep
from monitor.model.gauges.sources import Source
from monitor.model.inspections.inspectors import Inspector
from monitor.model.mail.notices import Topic
from monitor.model.money.guarantee import Guarantee
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Record
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.store.database import AnyRow
from monitor.store.gauges import radar, rain
from monitor.store.mail import notices
from monitor.store.money import releasable
from monitor.store.money.releasable import Releasable
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.obligations.obligations import Change
from monitor.store.operations import ready_answers
from monitor.store.records import records, search
from monitor.store.residents import reports
from monitor.store.session import Session

Due = Mapping[tuple[str, str], datetime]
"""What reconcile had yet to look at, by topic and subject, and since when."""
DOING = "Working everything out again"
_RESUME_AFTER = timedelta(hours=1, microseconds=7)
"""Reconcile leaves the rest of a long source to the rebuild for so long. No other plan falls on such an odd time."""
_OF_THE_PRESENT = ("reminder", "expiring", "silent", "correction")


@dataclass
class Drift:
    obligations: list[Change]
    guarantees: list[tuple[Releasable, Releasable]]
    others: dict[str, int] = field(default_factory=dict)
    """How many rows differed, of each other kind of stored answer."""
    unsent: int = 0
    """Notices about the past, which now count as told."""
    failed: list[AnyRow] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.obligations) + len(self.guarantees) + sum(self.others.values())

    def add(self, more: "Drift") -> None:
        self.obligations += more.obligations
        self.guarantees += more.guarantees
        self.others = dict(Counter(self.others) + Counter(more.others))
        self.unsent += more.unsent


class Stage(NamedTuple):
    topic: Topic | None
    kind: type[Record] | None
    at_once: int


STAGES = (
    Stage("source", Source, 1),
    Stage("cell", None, 20),
    Stage("under", Agreement, 3),
    Stage("under", Permit, 3),
    Stage("under", Facility, 10),
    Stage("party", Party, 100),
    Stage("guarantee", Guarantee, 50),
    Stage("report", None, 50),
    Stage("inspector", Inspector, 50),
    Stage(None, Site, 200),
)


@dataclass
class Place:
    """How far a rebuild has got."""

    stage: int = 0
    after: str = ""
    done: int = 0
    begun: str = ""
    """The source that was too long for one slice."""

    @property
    def is_end(self) -> bool:
        return self.stage == len(STAGES)


def work_out_again(session: Session) -> Drift:
    """All in the one transaction, so it is for a rehearsal or an empty home."""
    take_up_rules(session)
    with progress.step(DOING, records.total(session.db)) as step:
        drift = work_on(session, Place(), step, inf)
    catch_up(session)
    drift.failed = reconcile_queue.failing(session.db)
    return drift


def work_on(session: Session, place: Place, step: progress.Step, seconds: float) -> Drift:
    """Moves `place` on. What was due for reconcile anyway is no drift, and is mailed as usual."""
    until = monotonic() + seconds
    due = cache(lambda: reconcile_queue.due_since(session.db, session.now))
    resume_at = session.now + _RESUME_AFTER
    drift = Drift([], [])
    while not place.is_end:
        stage = STAGES[place.stage]
        subjects = _subjects(session.db, stage, place.after)
        if not subjects:
            place.stage += 1
            place.after = ""
            continue
        is_spreading = stage.topic in ("source", "cell", "party")
        if stage.topic and is_spreading:
            settle(session, stage.topic, subjects)
            due.cache_clear()
        if stage.topic in ("source", "cell") and subjects != [place.begun]:
            rain.note_change(session.db, subjects, LONG_AGO)
        drift.add(_redo(Sweep(session, resume_at=resume_at), stage, subjects, {} if is_spreading else due()))
        if stage.topic == "source" and _is_left(session.db, subjects, resume_at):
            place.begun = subjects[0]
        else:
            place.after = subjects[-1]
            place.done += len(subjects) if stage.kind else 0
        step.done = place.done
        if monotonic() >= until:
            break
    return drift


def _is_left(db: Connection, source_ids: list[str], resume_at: datetime) -> bool:
    return resume_at in reconcile_queue.due_among(db, "source", source_ids, resume_at).values()


def _subjects(db: Connection, stage: Stage, after: str) -> list[str]:
    if stage.kind:
        return records.ids_after(db, stage.kind, after, stage.at_once)
    every = radar.cells(db) if stage.topic == "cell" else (report.id for report in reports.unclosed(db))
    return sorted(one for one in every if one > after)[: stage.at_once]


def _redo(sweep: Sweep, stage: Stage, subjects: list[str], due: Due) -> Drift:
    session = sweep.session
    db = session.db
    noun = stage.kind.noun if stage.kind else ""
    instrument_ids = subjects if stage.topic == "under" else []
    last_notice = notices.newest(db)
    guarantee_ids = _guarantees_under(db, instrument_ids)
    money = releasable.named(db, guarantee_ids)
    answers = ready_answers.read(db, stage.topic, noun, subjects)
    for owed in obligations.unclosed_under(db, instrument_ids):
        sweep.queued["obligation"].add(owed.id)
        sweep.queued["duty"].add(duty_key(owed.under, owed.duty))
    if stage.topic:
        redo(sweep, stage.topic, subjects)
    if stage.kind:
        search.index_named(session, stage.kind, subjects)
    pending = {one for one in instrument_ids if ("under", one) in due}
    drift = Drift(
        [pair for pair in sweep.changed if not _was_coming(pair, due)],
        _moved(money, releasable.named(db, guarantee_ids)),
        ready_answers.differing(answers, ready_answers.read(db, stage.topic, noun, subjects), pending),
    )
    past = _about_the_past(session, notices.in_state(db, "waiting", after=last_notice), drift, due, sweep.changed)
    notices.pass_over(db, past, session.now)
    drift.unsent = len(past)
    return drift


def _guarantees_under(db: Connection, instrument_ids: list[str]) -> list[str]:
    return [one.id for found in records.belonging_to(db, Guarantee, instrument_ids).values() for one in found]


def sample(session: Session, most: int) -> tuple[int, Drift]:
    """Of so many agreements and permits, picked at random. It writes, so the session must be rolled back."""
    db = session.db
    due = reconcile_queue.due_since(db, session.now)
    settled = [one for kind in (Agreement, Permit) for one in records.ids(db, kind) if ("under", one) not in due]
    picked = random.sample(settled, min(most, len(settled)))
    guarantee_ids = _guarantees_under(db, picked)
    money = releasable.named(db, guarantee_ids)
    sweep = Sweep(session)
    reconcile_instruments(sweep, picked)
    return len(picked), Drift(sweep.changed, _moved(money, releasable.named(db, guarantee_ids)))


def _moved(before: Mapping[str, Releasable], after: Mapping[str, Releasable]) -> list[tuple[Releasable, Releasable]]:
    pairs = ((before.get(guarantee_id, Releasable(guarantee_id)), new) for guarantee_id, new in sorted(after.items()))
    return [
        (old, new)
        for old, new in pairs
        if (old.construction, old.maintenance, old.held) != (new.construction, new.maintenance, new.held)
    ]


def _was_coming(change: Change, due: Due) -> bool:
    """Whether time, or a reading that had not been worked out yet, explains it."""
    old, new = change
    sources = (new.gauge, new.backup, new.sensor)
    if ("storm", new.under) in due and any(one.gauge for one in filter(None, change)):
        return True
    if any(("cell", source_id) in due for one in filter(None, change) for source_id in (one.gauge, one.backup)):
        return True
    if not old and any(("source", source_id) in due for source_id in sources if source_id):
        return True
    happened = new.closed_at if old else new.arises
    return bool(happened and happened >= due.get(("under", new.under), FAR_AHEAD))


def _about_the_past(
    session: Session, new: Sequence[AnyRow], drift: Drift, due: Due, changed: Iterable[Change]
) -> list[int]:
    """The notices that only the rebuild gave rise to, and that warn of nothing still to come."""
    if not new:
        return []
    corrected = {after.id for before, after in drift.obligations if not before or _gist(before) != _gist(after)}
    moved = {after.guarantee for _, after in drift.guarantees}
    drifted = {after.id for _, after in drift.obligations}
    touched = [after for _, after in changed if after.id not in drifted]
    touched += obligations.unclosed_of(session.db, (subject for topic, subject in due if topic == "party"))
    expected = {*(("obligation", o.id) for o in touched), *(("duty", duty_key(o.under, o.duty)) for o in touched)}
    in_time = {after.id for _, after in drift.obligations if after.status(session.now) == "open"}
    past = []
    for notice in new:
        is_warning = notice.stage in _OF_THE_PRESENT or notice.obligation in in_time
        is_caused = notice.obligation in corrected or (notice.stage == "releasable" and notice.subject in moved)
        about = (notice.topic, notice.subject)
        if not is_warning and (is_caused or (about not in expected and about not in due)):
            past.append(notice.seq)
    return past


def _gist(obligation: Obligation) -> tuple[object, ...]:
    return obligation.party, obligation.deadline, obligation.outcome
