"""A town's database, rules and clock, and the transactions that change it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection

from monitor.actions.gauges.rate_limit import RateLimiter
from monitor.actions.obligations.rebuild import Requeueing
from monitor.actions.operations.clock_rollback import STEP, has_gone_back, keep_time, trust_clock
from monitor.clock import Clock, wall_clock
from monitor.ingest.settings import SettingsFile
from monitor.model.settings import Rules
from monitor.store import hidden_rows, locks, meta
from monitor.store.access import audit
from monitor.store.database import Busy, Database, Locks
from monitor.store.operations.job_lock import turn_at
from monitor.store.rehearsal import rehearse
from monitor.store.session import Session
from monitor.store.turns import right_of_way


@dataclass
class _Kept:
    at: datetime | None = None
    """When this process last compared its clock with the database."""

    def is_stale(self, now: datetime) -> bool:
        return not self.at or not self.at <= now < self.at + STEP


def _the_clock(db: Connection) -> None:
    locks.job(db, "clock")


@dataclass(frozen=True)
class Town:
    database: Database
    settings: Rules | SettingsFile
    clock: Clock = wall_clock
    rate_limiter: RateLimiter = field(default_factory=RateLimiter)
    needs_true_clock: bool = False
    """Whether to refuse every change while the clock is far behind, as what runs unattended must."""
    _kept: _Kept = field(default_factory=_Kept, init=False)

    @property
    def rules(self) -> Rules:
        return self.settings if isinstance(self.settings, Rules) else self.settings.rules()

    @property
    def settings_file(self) -> SettingsFile:
        assert isinstance(self.settings, SettingsFile), "a scenario has no home"
        return self.settings

    @property
    def home(self) -> Path:
        return self.settings_file.home

    @contextmanager
    def view(self) -> Iterator[Session]:
        with self.database.read() as db:
            yield Session(db, self.rules, self.clock())

    @contextmanager
    def rehearsal(self) -> Iterator[Session]:
        """A change that is never kept, and holds up no writer. It copies what it writes, so it suits long work."""
        with rehearse(self.database) as db:
            yield Session(db, self.rules, self.clock())

    @contextmanager
    def change(self, keep: bool = True, about: Locks | None = None, on: Connection | None = None) -> Iterator[Session]:
        """All or nothing. The time is read once it is our turn, so facts are recorded in order.

        It has the whole town to itself, unless it says what it is `about`, with one of `store/locks.py`.
        `on` is the connection of a rehearsal that is being published.
        """
        keeps_time = self.database.is_sqlite or about in (None, _the_clock)
        if not keeps_time and self._kept.is_stale(self.clock()):
            with self.change(about=_the_clock):
                pass  # On its own, or all other writers would wait for the row that has the time.
        home = self.home if isinstance(self.settings, SettingsFile) else None
        with right_of_way(home, self.database.is_awaited), self.database.write(about, on) as db:
            session = Session(db, self.rules, self.clock())
            is_stale = keeps_time and self._kept.is_stale(session.now)
            if is_stale:
                keep_time(session, self._kept.at, self.needs_true_clock)
            yield session
            if keep:
                db.commit()
                self._kept.at = session.now if is_stale else self._kept.at


def adopt_rules(town: Town) -> None:
    """If the rules have changed or the clock has gone back, work everything out again.

    It also clears away what a large change that was cut off has left.
    """
    with town.view() as session:
        unchanged = meta.get(session.db, "rules") == session.rules.fingerprint
        is_back = has_gone_back(session)
        has_hidden = bool(hidden_rows.spans(session.db))
    if has_hidden:
        with turn_at("publishing", town.database, wait=False) as is_ours:
            if is_ours:
                delete_hidden_rows(town)
    if is_back:
        with town.change():
            pass  # Any change sees to it.
    requeueing = Requeueing()
    while not unchanged and requeueing.left:
        with town.change() as session:
            requeueing.go_on(session)


def delete_hidden_rows(town: Town) -> None:
    """For whoever has the turn at publishing."""
    with town.view() as session:
        has_more = bool(hidden_rows.spans(session.db))
    while has_more:
        with town.change() as session:
            has_more = hidden_rows.delete_some(session.db)


def accept_clock(town: Town, by: str) -> int | None:
    """Returns how many readings it struck for being dated ahead, or None if the clock is not behind."""
    with town.change() as session:
        return trust_clock(session, by)


def change_settings(town: Town, changes: Mapping[str, object], seen: str, by: str) -> list[str]:
    """Returns those that changed. `seen` is the edition that the changes were made to. None restores a default."""
    with town.change() as session:
        changed = town.settings_file.save(changes, seen)
        if changed:
            audit.add(session, by, "changed", "settings", detail=", ".join(changed))
    with suppress(Busy):  # They are saved, and the service adopts them when it can.
        adopt_rules(town)
    return changed
