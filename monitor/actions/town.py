"""A town's database, rules and clock, and the transactions that change it."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from sqlalchemy import URL, Connection

from monitor.actions.backups.write import backup_folder, write_backup
from monitor.actions.gate import Gate
from monitor.actions.timekeeping import STEP, follow_back, has_gone_back, keep_time
from monitor.clock import Clock, wall_clock
from monitor.ingest.settings import DATABASE_FILE, SettingsFile
from monitor.model.errors import BadInput
from monitor.model.obligations import duty_key
from monitor.model.records import Guarantee, Party
from monitor.model.settings import Rules
from monitor.model.sources import Source
from monitor.model.times import LONG_AGO
from monitor.store import audit, looks, meta, obligations, rain, records, schema, search
from monitor.store.database import Database
from monitor.store.histories import INSTRUMENTS
from monitor.store.session import Session

log = logging.getLogger(__name__)


@dataclass
class _Kept:
    at: datetime | None = None
    """When this process last compared its clock with the database."""


@dataclass(frozen=True)
class Town:
    database: Database
    settings: Rules | SettingsFile
    clock: Clock = wall_clock
    gate: Gate = field(default_factory=Gate)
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
    def change(self, keep: bool = True) -> Iterator[Session]:
        """All or nothing. The time is read once it is our turn, so facts are recorded in order."""
        with self.database.write() as db:
            session, last = Session(db, self.rules, self.clock()), self._kept.at
            is_stale = not last or not last <= session.now < last + STEP
            if is_stale and keep_time(session, last, self.needs_true_clock):
                look_at_notices(db)
            yield session
            if keep:
                db.commit()
                self._kept.at = session.now if is_stale else self._kept.at


def open_home(settings: SettingsFile, create: bool = False) -> Town:
    home = settings.home
    if create:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    elif not settings.rules().settings.database_url and not (home / DATABASE_FILE).is_file():
        raise BadInput(f"there is no database in {home}; run 'monitor init', or set MONITOR_HOME")
    database = database_of(settings)
    if create and schema.is_outdated(database):
        path = backup_folder(settings) / f"before-upgrade-{wall_clock():%Y-%m-%dT%H%M%S}Z.zip"
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_backup(database, settings, path, wall_clock())
        log.info("Backed up to %s before upgrading the database", path)
    return open_town(database, settings, create=create)


def database_of(settings: SettingsFile) -> Database:
    in_home = URL.create("sqlite", database=str(settings.home / DATABASE_FILE))
    return Database(settings.rules().settings.database_url or in_home)


def open_town(
    database: Database, settings: Rules | SettingsFile, clock: Clock = wall_clock, create: bool = True
) -> Town:
    if create:
        schema.upgrade(database)
    elif not schema.is_current(database):
        raise BadInput("the database is new or from an earlier release; run 'monitor init'")
    town = Town(database, settings, clock)
    adopt_rules(town)
    return town


def adopt_rules(town: Town) -> None:
    """If the rules have changed or the clock has gone back, work everything out again."""
    with town.view() as session:
        unchanged, is_back = meta.get(session.db, "rules") == session.rules.fingerprint, has_gone_back(session)
    if is_back:
        with town.change():
            pass  # Any change sees to it.
    if not unchanged:
        with town.change() as session:
            meta.put(session.db, "town", meta.get(session.db, "town") or token_hex(6))
            look_at_everything(session)


def look_at_everything(session: Session) -> None:
    db = session.db
    meta.put(db, "rules", session.rules.fingerprint)
    rain.note_change(db, records.names(db, Source), LONG_AGO)
    looks.mark(db, "under", (name for kind in INSTRUMENTS for name in records.names(db, kind)))
    looks.mark(db, "party", records.names(db, Party))
    look_at_notices(db)
    search.index_all(session)


def trust_clock(town: Town) -> bool:
    """Returns whether the database was ahead of it."""
    with town.change() as session:
        if was_ahead := follow_back(session):
            look_at_notices(session.db)
        return was_ahead


def change_settings(town: Town, changes: Mapping[str, object], seen: str, by: str) -> None:
    """`seen` is the edition of the settings that the changes were made to. None restores a default."""
    with town.change() as session:
        if changed := town.settings_file.save(changes, seen):
            audit.add(session, by, "changed", "settings", detail=", ".join(changed))
    adopt_rules(town)


def look_at_notices(db: Connection) -> None:
    """After a change of who is told."""
    owed = obligations.unclosed(db)
    looks.mark(db, "obligation", (obligation.id for obligation in owed))
    looks.mark(db, "duty", (duty_key(obligation.under, obligation.duty) for obligation in owed))
    looks.mark(db, "guarantee", records.names(db, Guarantee))
    looks.mark(db, "source", records.names(db, Source))
