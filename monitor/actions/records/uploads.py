"""Stores an upload at once, so that neither a lost signal nor an error elsewhere in its form loses it."""

from collections.abc import Sequence
from datetime import timedelta

from monitor.actions.access import throttle
from monitor.actions.town import Town
from monitor.ingest.uploads import Upload
from monitor.model.errors import BadInput
from monitor.model.fields import counted, is_id
from monitor.store import locks
from monitor.store.access import audit
from monitor.store.database import AnyRow
from monitor.store.operations import backup_log
from monitor.store.operations.job_lock import turn_at
from monitor.store.records import files
from monitor.store.session import Session

MAX_FILES = 20
UNATTACHED_FOR = timedelta(days=30)
_PRUNED_EVERY = timedelta(hours=20)


def keep_upload(town: Town, upload: Upload, by: str, party: str | None = None) -> str:
    """Returns the file's id. `party` is given if an owner sent it."""
    if party:
        with town.change(about=throttle.tries) as session:
            throttle.OWNER_UPLOADS.count(session, party)
    digest = files.write(town.home, upload.original, upload.display)
    with town.change(about=lambda db: locks.job(db, digest)) as session:
        files.write(town.home, upload.original, upload.display)  # An old one like it may have been pruned just now.
        return files.add(session, digest, upload.name, upload.media_type, by)


def prune_uploads(town: Town) -> None:
    """Deletes those that were never attached. A phone keeps its own photos, and so does each backup.

    Their age is taken at the pruning before, so that a clock which leaps ahead takes none from a form that is open.
    """
    with turn_at("uploads", town.database, wait=False) as is_ours:
        with town.view() as session:
            last = backup_log.last(session.db, "pruning of uploads").succeeded
        if not is_ours or (last and last <= session.now < last + _PRUNED_EVERY):
            return
        with town.change() as session:
            backup_log.note(session.db, "pruning of uploads", succeeded=session.now)
            digests = files.forget_never_attached(session.db, min(last, session.now) - UNATTACHED_FOR) if last else []
            if digests:
                audit.add(session, "the service", "pruned", "uploads", detail=counted(len(digests), "unattached file"))
        # Only once the rows are gone for certain, and while nobody can add one.
        with town.change() as session:
            for digest in set(digests) - files.names_by_digest(session.db).keys():
                for display in (False, True):
                    files.path_of(town.home, digest, display).unlink(missing_ok=True)


def lost_uploads(town: Town, session: Session) -> list[str]:
    """The names of those that are not on the disk."""
    kept = files.names_by_digest(session.db)
    return [name for digest, name in kept.items() if not files.path_of(town.home, digest).is_file()]


def own_files(session: Session, file_ids: Sequence[str], by: str, media_type: str, field: str) -> list[AnyRow]:
    """Only what this very person uploaded can be attached by them."""
    if len(set(file_ids)) > MAX_FILES:
        raise BadInput(f"are limited to {MAX_FILES} at a time", field)
    found = files.named(session.db, filter(is_id, file_ids)).values()
    own = [file for file in found if file.uploaded_by == by and file.media_type.startswith(media_type)]
    if len(own) < len(set(file_ids)):
        raise BadInput("did not all arrive; add them again", field)
    return own
