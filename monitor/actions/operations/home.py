"""Opens a town, and first creates its database or brings it up to date."""

import logging
from dataclasses import replace
from time import monotonic

from sqlalchemy import URL

from monitor.actions.operations.backups.write import backup_folder, write_backup
from monitor.actions.operations.rebuild import rebuild_if_upgraded
from monitor.actions.town import Town, adopt_rules
from monitor.clock import Clock, wall_clock
from monitor.ingest.settings import DATABASE_FILE, SettingsFile
from monitor.model.errors import BadInput
from monitor.model.settings import Rules
from monitor.store import schema
from monitor.store.database import Database

REBUILD_SECONDS = 3
log = logging.getLogger(__name__)


def open_home(settings: SettingsFile, create: bool = False, as_stored: bool = False) -> Town:
    """With `as_stored`, nothing is worked out again, even if the release or the rules have changed."""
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
    return open_town(database, settings, create=create, as_stored=as_stored)


def open_to_serve(settings: SettingsFile, create: bool) -> Town:
    """A small town is rebuilt before it is served. In a large one, the service goes on with that."""
    town = open_home(settings, create, as_stored=True)
    until = monotonic() + REBUILD_SECONDS
    rebuild_if_upgraded(town, lambda: monotonic() > until)
    adopt_rules(town)
    return replace(town, needs_true_clock=True)


def database_of(settings: SettingsFile) -> Database:
    in_home = URL.create("sqlite", database=str(settings.home / DATABASE_FILE))
    return Database(settings.rules().settings.database_url or in_home)


def open_town(
    database: Database,
    settings: Rules | SettingsFile,
    clock: Clock = wall_clock,
    create: bool = True,
    as_stored: bool = False,
) -> Town:
    if create:
        schema.upgrade(database)
    elif not schema.is_current(database):
        raise BadInput("the database is new or from an earlier release; run 'monitor init'")
    town = Town(database, settings, clock)
    if not as_stored:
        rebuild_if_upgraded(town)
        adopt_rules(town)
    return town
