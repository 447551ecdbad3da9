"""Looks for whatever could make the service fail unnoticed. It changes nothing, and sends nothing."""

import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlalchemy.exc import DBAPIError

from monitor.actions.access.sign_in_settings import has_been_tried
from monitor.actions.mail.bounces import examine_mailbox, why_returned
from monitor.actions.obligations.drift import sample
from monitor.actions.operations import rebuild
from monitor.actions.operations.backups import health
from monitor.actions.operations.clock_rollback import has_gone_back
from monitor.actions.operations.home import database_of
from monitor.actions.operations.secret_expiry import secrets_in_use
from monitor.actions.operations.tick import transport_of
from monitor.actions.records.uploads import lost_uploads
from monitor.actions.town import Town
from monitor.ingest import openid
from monitor.ingest.mqtt import try_broker
from monitor.ingest.printed import tesseract
from monitor.ingest.settings import SettingsFile
from monitor.ingest.text import MB
from monitor.model.errors import BadInput
from monitor.model.fields import counted
from monitor.notify.sender import sender_of
from monitor.notify.transport import SendError
from monitor.reports.gauges import radar_health, storms_ahead
from monitor.reports.permits.pack_change import unknown_types
from monitor.store import meta, schema
from monitor.store.database import cause_of
from monitor.store.mail import holds, outbox
from monitor.store.obligations import reconcile_queue
from monitor.store.operations import vitals
from monitor.store.records import files
from monitor.store.session import Session

LEAST_FREE_MB = 500
_SAMPLED = 100
_SCHEDULER_LATE = timedelta(hours=2)
_MAIL_LATE = timedelta(days=1)


class Finding(NamedTuple):
    part: str
    state: Literal["ok", "warning", "failed"]
    detail: str


def examine(settings: SettingsFile) -> Iterator[Finding]:
    town = Town(database_of(settings), settings)
    yield Finding("Settings", "ok", f"{settings.path}; {town.rules.pack.name}")
    yield from _edition(town)
    database = _database(town)
    yield database
    if database.state == "ok":
        with town.view() as session:
            findings = [_uploads(town, session), _scheduler(session), _outbox(session)]
            findings += [Finding(part, *standing) for part, standing in health.examine(town, session)]
            findings += [Finding("Forecast", "warning", text.rstrip(".")) for text in storms_ahead.troubles(session)]
            findings += [Finding("Rule pack", "warning", text) for text in unknown_types(session)]
            findings += [Finding("Radar", *standing) for standing in radar_health.standings(session)]
        yield from (_disk(town), *findings, _drift(town), *_single_sign_on(town))
    yield from (_mail_server(town), Finding("Bounces", *examine_mailbox(town.rules.settings)), _broker(town))
    yield from _secrets(town)
    yield _scans()
    for name, without in (("base_url", "links in mail work only here"), ("heartbeat_url", "a stop goes unnoticed")):
        is_set = getattr(town.rules.settings, name)
        yield Finding(name, "ok", "Set") if is_set else Finding(name, "warning", f"Not set, so {without}")


def _edition(town: Town) -> Iterator[Finding]:
    calendar = town.rules.calendar
    edition = town.rules.pack.edition
    if edition:
        warning = edition.warning(calendar.day(town.clock()), calendar)
        yield Finding("Rule pack", "warning" if warning else "ok", warning or edition.words)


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
    lost = lost_uploads(town, session)
    if lost:
        return Finding("Uploads", "failed", f"{len(lost):,} missing from {town.home / 'files'}, such as {lost[0]!r}")
    return Finding("Uploads", "ok", f"{len(files.names_by_digest(session.db)):,} present")


def _scans() -> Finding:
    if tesseract.is_installed():
        return Finding("Scans", "ok", "Tesseract is installed")
    return Finding("Scans", "warning", f"They cannot be read until you {tesseract.HOW_TO_INSTALL}")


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
        if rebuild.is_wanted(session):
            return Finding(part, "warning", "A rebuild has yet to finish. The service goes on with it")
    try:
        with town.rehearsal() as session:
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
    detail = f"{counted(counts['waiting'], 'notice')} waiting, {counts['failed']:,} failed"
    paused = outbox.paused_because(session.db)
    if paused:
        return Finding("Outbox", "failed", f"Sending is paused, because {paused}. Run monitor resume")
    held = holds.trouble(session.db)
    if held:
        return Finding("Outbox", "failed", f"Mail cannot go, and {counts['waiting']:,} notices wait: {held}")
    returned = why_returned(session)
    if returned:
        return Finding("Outbox", "failed", returned)
    if counts["failed"] or (since and session.now - since > _MAIL_LATE):
        return Finding("Outbox", "warning", f"{detail}. See monitor outbox")
    return Finding("Outbox", "ok", detail)


def _mail_server(town: Town) -> Finding:
    transport = transport_of(town)
    if not transport:
        return Finding("Mail server", "warning", "No smtp_url is set, and no other mail_way, so nobody is reminded")
    try:
        transport.try_server()
    except SendError as error:
        return Finding("Mail server", "failed", str(error))
    if not town.rules.settings.mail_from:
        return Finding("Mail server", "warning", f"Set mail_from, or mail comes from {sender_of(town.rules.settings)}")
    return Finding("Mail server", "ok", "It answers")


def _secrets(town: Town) -> Iterator[Finding]:
    calendar = town.rules.calendar
    today = calendar.day(town.clock())
    for secret in secrets_in_use(town.rules.settings):
        words = secret.words(today, calendar)
        if not secret.expires:
            yield Finding("Client secret", "warning", words)
        elif secret.step(today) is None:
            yield Finding("Client secret", "ok", words)
        else:
            state: Literal["failed", "warning"] = "failed" if secret.expires < today else "warning"
            yield Finding("Client secret", state, f"{words}. Ask IT for a new one")


def _single_sign_on(town: Town) -> Iterator[Finding]:
    part = "Single sign-on"
    settings = town.rules.settings
    if not settings.provider:
        return
    try:
        openid.discover(settings.provider)
    except BadInput as error:
        way_in = "" if settings.takes_passwords else " Passwords are off; to get in, run monitor allow-passwords"
        yield Finding(part, "failed", f"{error}{way_in}")
        return
    with town.view() as session:
        is_tried = has_been_tried(session)
    if is_tried:
        yield Finding(part, "ok", f"{settings.provider.name} answers")
    else:  # Only a sign-in tests the secret and the redirect address.
        yield Finding(part, "warning", "Nobody has signed in with these settings. Try it under Settings, Sign-in")


def _broker(town: Town) -> Finding:
    settings = town.rules.settings
    if not settings.mqtt_url:
        return Finding("Broker", "ok", "None is set")
    try:
        try_broker(settings.mqtt_url, settings.mqtt_ca_file)
    except (OSError, ValueError) as error:
        return Finding("Broker", "failed", str(error))
    return Finding("Broker", "ok", "It lets us in")
