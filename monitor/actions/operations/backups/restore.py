"""Brings a backup into an empty home, on either database."""

import filecmp
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DBAPIError

from monitor.actions.operations.clock_rollback import check_made_earlier
from monitor.actions.operations.home import database_of
from monitor.actions.town import Town
from monitor.clock import wall_clock
from monitor.ingest import backup_archive
from monitor.ingest.settings import SETTINGS_FILE, SettingsFile
from monitor.model.errors import BadInput
from monitor.store import schema
from monitor.store.access import audit
from monitor.store.database import Database
from monitor.store.mail import outbox
from monitor.store.operations import copying

REPLACED_SETTINGS = f"{SETTINGS_FILE}.before-restore"


def restore(path: Path, settings: SettingsFile, by: str) -> backup_archive.Label:
    """All is unpacked and checked first. The database goes in last, so a restore that is cut off can be rerun."""
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    target = database_of(settings)
    in_use = BadInput(f"restore needs an empty home, and {target.name} is in use. Set MONITOR_HOME to a new folder")
    if not target.is_missing and not copying.is_unused(target):
        raise in_use
    with TemporaryDirectory(prefix=".restore-", dir=settings.home) as folder:
        unpacked = Path(folder)
        label = backup_archive.unpack(path, unpacked)
        files = unpacked / backup_archive.HOME
        with closing(Database.in_file(unpacked / backup_archive.DATABASE)) as copy:
            try:
                _check_and_upgrade(copy)
                _pause(Town(copy, settings.restored_from(files)), label, by)
            except BadInput as error:
                raise BadInput(f"{path}: {error}".replace(f"{files}/", "")) from None
            _move_in(files, settings.home)
            if not copying.fill(target, copy):
                raise in_use
    return label


def _check_and_upgrade(copy: Database) -> None:
    try:
        with copy.read() as db:
            is_sound = not copy.damage() and schema.revision(db)
    except DBAPIError:
        is_sound = False
    if not is_sound:
        raise BadInput("its database is damaged; use an earlier backup")
    schema.upgrade(copy)


def _pause(town: Town, label: backup_archive.Label, by: str) -> None:
    """The backup does not know of the mail that went, or the work that was done, after it was made."""
    words = town.rules.calendar.words
    check_made_earlier(label.made, town.rules.calendar, wall_clock())
    with town.change() as session:
        outbox.pause(session.db, f"a backup from {words(label.made)} was restored")
        audit.add(session, by, "restored", "everything", detail=f"as of {words(label.made)}")


def _move_in(unpacked: Path, home: Path) -> None:
    moves = {path: home / path.relative_to(unpacked) for path in unpacked.rglob("*") if path.is_file()}
    differing = [to for path, to in moves.items() if to.exists() and not filecmp.cmp(path, to, shallow=False)]
    stray = next((path for path in differing if path != home / SETTINGS_FILE), None)
    if stray:
        raise BadInput(f"restore needs an empty home, and would overwrite {stray}. Set MONITOR_HOME to a new folder")
    if differing:
        shutil.copy(home / SETTINGS_FILE, home / REPLACED_SETTINGS)
    for path, to in moves.items():
        to.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, to)
