"""Looks for whatever could make the service fail unnoticed. It changes nothing, and sends nothing."""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlalchemy.exc import DBAPIError

from monitor.actions.obligations.drift import sample
from monitor.actions.operations.backups import taking
from monitor.actions.operations.backups.write import backup_folder
from monitor.actions.operations.clock_rollback import has_gone_back
from monitor.actions.operations.home import database_of
from monitor.actions.town import Town
from monitor.ingest.mqtt import try_broker
from monitor.ingest.settings import SettingsFile
from monitor.ingest.text import MB
from monitor.model.errors import BadInput
from monitor.notify.transport import SendError, Smtp
from monitor.store import meta, schema
from monitor.store.database import cause_of
from monitor.store.mail import outbox
from monitor.store.obligations import reconcile_queue
from monitor.store.operations import vitals
from monitor.store.records import files
from monitor.store.session import Session

LEAST_FREE_MB = 500
_SAMPLED = 100
_SCHEDULER_LATE = timedelta(hours=2)
_MAIL_LATE = timedelta(days=1)
_BACKUP_LATE = timedelta(days=2)


class Finding(NamedTuple):
    part: str
    state: Literal["ok", "warning", "failed"]
    detail: str


def examine(settings: SettingsFile) -> Iterator[Finding]:
    town = Town(database_of(settings), settings)
    yield Finding("Settings", "ok", f"{settings.path}; {town.rules.pack.name}")
    database = _database(town)
    yield database
    if database.state == "ok":
        with town.view() as session:
            findings = [_uploads(town, session), _scheduler(session), _outbox(session), _backups(town, session)]
        yield from (_disk(town), *findings, _drift(town))
    yield from (_mail_server(town), _broker(town))
    for name, without in (("base_url", "links in mail work only here"), ("heartbeat_url", "a stop goes unnoticed")):
        is_set = getattr(town.rules.settings, name)
        yield Finding(name, "ok", "Set") if is_set else Finding(name, "warning", f"Not set, so {without}")


def _database(town: Town) -> Finding:
    database = town.database
    try:
        if database.is_missing or not schema.is_current(database):
            return Finding("Database", "failed", f"{database.name} is new or from an earlier release. Run monitor init")
        damage = database.damage()
        if damage:
            return Finding("Database", "failed", f"{database.name} is damaged ({damage}). Restore a backup")
    except BadInput as error:
        return Finding("Database", "failed", f"{database.name}: {error}")
    except DBAPIError as error:
        return Finding("Database", "failed", f"{database.name}: {cause_of(error)}")
    return Finding("Database", "ok", database.name)


def _disk(town: Town) -> Finding:
    if not town.home.is_dir():
        return Finding("Disk", "failed", f"There is no folder {town.home}. Run monitor init")
    free = shutil.disk_usage(town.home).free // MB
    return Finding("Disk", "ok" if free >= LEAST_FREE_MB else "failed", f"{free:,} MB free")


def _uploads(town: Town, session: Session) -> Finding:
    kept = files.names_by_digest(session.db)
    lost = [name for digest, name in kept.items() if not files.path_of(town.home, digest).is_file()]
    if lost:
        return Finding("Uploads", "failed", f"{len(lost):,} missing from {town.home / 'files'}, such as {lost[0]!r}")
    return Finding("Uploads", "ok", f"{len(kept):,} present")


def _scheduler(session: Session) -> Finding:
    failing = reconcile_queue.failing(session.db)
    if failing:
        return Finding("Scheduler", "failed", f"{failing[0].subject} cannot be brought up to date: {failing[0].error}")
    last = vitals.last_ran(session.db)
    if not last:
        return Finding("Scheduler", "warning", "It has not run yet. Start monitor serve")
    detail = f"It last ran on {session.rules.calendar.words(last)}"
    if last > session.now + timedelta(minutes=5):
        return Finding("Scheduler", "failed", f"{detail}, which is still to come. Check this machine's clock")
    if session.now - last > _SCHEDULER_LATE:
        return Finding("Scheduler", "failed", f"{detail}. Start monitor serve")
    return Finding("Scheduler", "ok", detail)


def _drift(town: Town) -> Finding:
    part = "Stored answers"
    with town.view() as session:
        if meta.get(session.db, "rules") != session.rules.fingerprint or has_gone_back(session):
            return Finding(part, "warning", "The rules or the clock have changed since they were worked out")
    try:
        with town.change(keep=False) as session:
            count, drift = sample(session, _SAMPLED)
    except Exception as error:  # Whatever the fault, the other findings are still wanted.
        return Finding(part, "failed", f"They could not be checked: {error!r:.200}")
    looked_at = f"a sample of {count:,} of the agreements and permits"
    if drift.count:
        return Finding(part, "failed", f"Drift in {looked_at}: {drift.count:,} differ. Run monitor rebuild")
    return Finding(part, "ok", f"No drift in {looked_at}")


def _outbox(session: Session) -> Finding:
    counts = vitals.notices(session.db)
    since = vitals.waiting_since(session.db)
    detail = f"{counts['waiting']:,} notices waiting, {counts['failed']:,} failed"
    paused = outbox.paused_because(session.db)
    if paused:
        return Finding("Outbox", "failed", f"Sending is paused, because {paused}. Run monitor resume")
    if counts["failed"] or (since and session.now - since > _MAIL_LATE):
        return Finding("Outbox", "warning", f"{detail}. See monitor outbox")
    return Finding("Outbox", "ok", detail)


def _backups(town: Town, session: Session) -> Finding:
    folder = backup_folder(town.settings_file)
    failure = taking.failure(session)
    if failure:
        return Finding("Backups", "failed", f"The daily backup failed: {failure}")
    made = taking.newest_daily(town)
    if not made:
        return Finding("Backups", "warning", f"There is no daily backup in {folder}. Run monitor backup")
    detail = f"The newest in {folder} is from {session.rules.calendar.words(made)}"
    if session.now - made > _BACKUP_LATE:
        return Finding("Backups", "warning", f"{detail}. Run monitor backup")
    if town.home.is_dir() and folder.stat().st_dev == town.home.stat().st_dev:
        return Finding("Backups", "warning", f"{detail}, on the home's own disk. Copy it, or set backup_folder")
    return Finding("Backups", "ok", detail)


def _mail_server(town: Town) -> Finding:
    url = town.rules.settings.smtp_url
    if not url:
        return Finding("Mail server", "warning", "No smtp_url is set, so nobody is reminded")
    try:
        Smtp(url).try_server()
    except SendError as error:
        return Finding("Mail server", "failed", str(error))
    return Finding("Mail server", "ok", "It answers")


def _broker(town: Town) -> Finding:
    settings = town.rules.settings
    if not settings.mqtt_url:
        return Finding("Broker", "ok", "None is set")
    try:
        try_broker(settings.mqtt_url, settings.mqtt_ca_file)
    except (OSError, ValueError) as error:
        return Finding("Broker", "failed", str(error))
    return Finding("Broker", "ok", "It lets us in")
