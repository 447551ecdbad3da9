"""When backups are taken, how many are kept, and whether the last one worked."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from monitor.actions.operations.backups.write import DRAFT, backup_folder, write_backup
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.store import meta
from monitor.store.access import audit
from monitor.store.database import cause_of
from monitor.store.mail import outbox
from monitor.store.session import Session

DAY_STARTS = timedelta(hours=2)
_DAILY = "daily-????-??-??.zip"
_FAILED = "daily backup failed"


def back_up(town: Town, path: Path, by: str) -> None:
    if path.exists():
        raise BadInput(f"{path}: is already there, and a backup overwrites nothing")
    if not path.parent.is_dir():
        raise BadInput(f"{path}: there is no folder {path.parent}")
    write_backup(town.database, town.settings_file, path, town.clock())
    with town.change() as session:
        audit.add(session, by, "backed up", "everything", path.name.encode(errors="replace").decode())


def back_up_if_due(town: Town) -> None:
    """A paused town may be a trial restore, which must not push out the original's backups."""
    with town.view() as session:
        is_wanted = session.rules.settings.backups_kept and not outbox.paused_because(session.db)
    if is_wanted and not _todays(town).exists():
        back_up_daily(town)


def back_up_daily(town: Town) -> Path:
    """An old one is deleted only after a new one is whole."""
    path = _todays(town)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _delete_dead_drafts(town, path.parent)
        write_backup(town.database, town.settings_file, path, town.clock())
    except (OSError, DBAPIError) as error:
        _note_failure(town, cause_of(error))
        raise
    _note_failure(town, "")
    kept = town.rules.settings.backups_kept
    if kept:
        others = [old for old in path.parent.glob(_DAILY) if old != path]
        for old in sorted(others, reverse=True)[kept - 1 :]:
            old.unlink(missing_ok=True)
    return path


def newest_daily(town: Town) -> datetime | None:
    """Not one that is named for a day still to come, or a clock that was once ahead would hide a lapse for years."""
    today = _todays(town)
    newest = max((path for path in today.parent.glob(_DAILY) if path <= today), default=None)
    return datetime.fromtimestamp(newest.stat().st_mtime, UTC) if newest else None


def failure(session: Session) -> str | None:
    """Why the last daily backup was not made."""
    return (meta.get(session.db, _FAILED) or None) if session.rules.settings.backups_kept else None


def _todays(town: Town) -> Path:
    day = (town.clock().astimezone(town.rules.calendar.zone) - DAY_STARTS).date()
    return backup_folder(town.settings_file) / f"daily-{day}.zip"


def _note_failure(town: Town, cause: str) -> None:
    with town.change() as session:
        meta.put(session.db, _FAILED, cause)


def _delete_dead_drafts(town: Town, folder: Path) -> None:
    """A process that was killed leaves one. A newer one may be another process's work in hand."""
    for draft in folder.glob(f"{DRAFT}*"):
        if draft.stat().st_mtime < (town.clock() - timedelta(days=1)).timestamp():
            shutil.rmtree(draft, ignore_errors=True)
