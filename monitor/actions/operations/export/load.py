"""Loads a full export into an empty home, all or nothing.

Records and readings go in together. If one came first, a tick between them would withdraw every storm's
obligations and tell the owners so.
"""

from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from sqlalchemy.exc import IntegrityError

from monitor.actions.access.staff_ids import with_homes_ids
from monitor.actions.gauges import inherited
from monitor.actions.obligations.drift import work_out_again
from monitor.actions.obligations.rebuild import queue_everything
from monitor.actions.obligations.reconcile import catch_up
from monitor.actions.operations.clock_rollback import check_made_earlier
from monitor.actions.operations.export.records import stream_records
from monitor.actions.operations.export.settings import adopt, read_settings
from monitor.actions.operations.export.uploads import load_uploads
from monitor.actions.town import Town
from monitor.ingest.documents import Document
from monitor.ingest.export.names import CHECKSUMS, RECORDS, history_file
from monitor.ingest.export.reader import AS_ORDINARY, Reader, open_export
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput, inside
from monitor.model.events.entries import Entry
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.base import Record, Version
from monitor.model.records.records_file import EXPORT_FORMAT, KINDS, Exported
from monitor.reports.status import report_as_json
from monitor.store import meta
from monitor.store.access import audit
from monitor.store.database import batches
from monitor.store.gauges import readings
from monitor.store.mail import announcements, notices
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.operations import exported_tables
from monitor.store.owners import submissions
from monitor.store.records import events, import_runs, merges, records, rewriting
from monitor.store.session import Session

_LOADED = "export loaded"
_SET_UP_AGAIN = "Passwords, keys, tokens, owners' links and mail settings must be set up again; see its README.txt."


@dataclass
class Loaded:
    added: list[tuple[str, str]] = field(default_factory=list)
    """The noun and id of each record and event."""
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)
    obligations: list[tuple[Obligation | None, Obligation]] = field(default_factory=list)
    """Those that are not as the export had them, which time alone can cause."""
    waiting: list[tuple[str, str]] = field(default_factory=list)
    """The address and stage of each notice."""


def load_export(town: Town, path: Path, by: str, dry_run: bool, named: Document | None = None) -> Loaded:
    """`named` is the records file by which the user meant the folder that it is in."""
    with open_export(path) as export, ExitStack() as undo:
        document = named or export.document(RECORDS)
        mark = _mark(document)
        # An edited copy beside the original would be passed over in silence.
        if document.path.name not in export.checksums:
            raise BadInput(f"{document.path}: is not one of the files in {CHECKSUMS}. {AS_ORDINARY}")
        export.verify()
        with town.view() as session:
            is_repeat = _is_repeat(session, export)
        if is_repeat:
            return Loaded(notes=["This export was loaded before, so nothing was changed."])
        adopted = read_settings(export, town.settings_file)
        calendar = adopted.rules.calendar
        versions, entries = stream_records(export, document, calendar.zone)
        with replace(town, settings=adopted.rules).change(keep=not dry_run) as session:
            if _is_repeat(session, export):  # Again, now that no other writer can come between.
                return Loaded()
            _check_clock(session, calendar.start(mark.made), path)
            loaded = _store(session, export, versions, entries)
            audit.add(session, by, "loaded", "export", detail=f"made on {calendar.words(mark.made)}")
            if not dry_run:
                described = exported_tables.rows(session.db, "files", calendar.zone)
                lost = load_uploads(export, list(described), town.home, undo)
                loaded.notes += [f"The upload {name!r} is not in the export." for name in lost]
                changed = adopt(adopted, town.settings_file, undo)
                if changed:
                    loaded.notes.append(f"Settings taken from the export: {', '.join(changed)}.")
        undo.pop_all()
    loaded.notes.append(_SET_UP_AGAIN)
    return loaded


def _mark(document: Document) -> Exported:
    given = document.data.get("export")
    with document.blamed(), inside("export"):
        if not isinstance(given, dict):
            raise BadInput("is missing, so this is not a full export; import the records file by itself")
        # A later format may differ in any other way, so its number is read first.
        number = str(given.get("format"))[:9]
        if number.isdecimal() and int(number) > EXPORT_FORMAT:
            raise BadInput(f"is in format {number}, and this release reads up to {EXPORT_FORMAT}; upgrade to load it")
        return Exported.parse(given)


def _is_repeat(session: Session, export: Reader) -> bool:
    """Refuses a home that has a history of its own. Users alone do not count: a first visit makes an admin."""
    loaded = meta.get(session.db, _LOADED)
    if loaded == export.identity:
        return True
    has_records = any(records.exist(session.db, kind) for kind in KINDS.values() if kind is not Staff)
    if loaded or has_records or import_runs.newest_first(session.db):
        cause = "a full export loads only into an empty home, and this one has records"
        raise BadInput(f"{export.path}: {cause}. Set MONITOR_HOME to a new folder. {AS_ORDINARY}")
    return False


def _check_clock(session: Session, made: datetime, path: Path) -> None:
    try:
        check_made_earlier(made, session.rules.calendar, session.now)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _store(session: Session, export: Reader, versions: list[Version[Record]], entries: Iterable[Entry]) -> Loaded:
    db, rules, _ = session
    users = records.every(db, Staff)
    new = [
        version
        for version in with_homes_ids(session, versions)
        if not (isinstance(version.record, Staff) and version.record.id_in_store in users)
    ]
    added = [(version.record.noun, version.record.id_in_store) for version in new if version.number == 1]
    loaded = Loaded(added, unchanged=sum(version.number == 1 for version in versions) - len(added))
    name = "events"
    try:
        records.append(db, new)
        new.clear()  # What follows needs their room.
        versions.clear()
        for batch in batches(entries):
            events.append_all(db, ((entry, rules.calendar.start(entry.event.at)) for entry in batch))
            loaded.added += [("event", entry.id) for entry in batch]
        for name in exported_tables.TABLES:
            if name not in exported_tables.ADDED_LATER or history_file(name) in export.checksums:
                exported_tables.store(db, name, export.rows(history_file(name), exported_tables.reader(name)))
    except IntegrityError:
        cause = "lists something twice, or names something that is not in the export"
        raise BadInput(f"{export.path / history_file(name)}: {cause}") from None
    for noun, old in merges.leads(db):
        rewriting.unlist(db, noun, [old])
    if history_file("stand-ins") not in export.checksums:
        inherited.mark_all(session)
    meta.put(db, _LOADED, export.identity)
    loaded.obligations = _work_out(session, export)
    loaded.waiting = [(notice.recipient, notice.stage) for notice in notices.in_state(db, "waiting")]
    loaded.notes.append(f"Readings: {sum(readings.counts(db).values()):,}, with their corrections.")
    loaded.notes += [
        f"{row.subject} could not be brought up to date: {row.error}" for row in reconcile_queue.failing(db)
    ]
    return loaded


def _work_out(session: Session, export: Reader) -> list[tuple[Obligation | None, Obligation]]:
    db = session.db
    queue_everything(session)
    reconcile_queue.mark(db, "obligation", db.scalars(obligations.UNCLOSED_IDS))
    with obligations.noting_changes(db) as changed:
        work_out_again(session)  # An earlier release may have made the export, by rules that have been corrected.
        reconcile_queue.mark_found_for_later(db, "obligation", obligations.CLOSED_IDS)  # One may have news untold.
        catch_up(session)
    try:  # Better refused now than found by a page later.
        deque(report_as_json(session), maxlen=0)
        submissions.where(db)
        merges.every(db)
        announcements.named(db, (notice.subject for notice in notices.in_state(db, "waiting", "failed")))
    except (LookupError, AttributeError, TypeError, ValueError):
        raise BadInput(f"{export.path}: its history does not fit its records; export it again") from None
    return changed
