"""Stores an upload at once, so that neither a lost signal nor an error elsewhere in its form loses it."""

from collections.abc import Sequence

from monitor.actions.access import throttle
from monitor.actions.town import Town
from monitor.ingest.uploads import Upload
from monitor.model.errors import BadInput
from monitor.model.fields import is_id
from monitor.store.database import AnyRow
from monitor.store.records import files
from monitor.store.session import Session

MAX_FILES = 20


def keep_upload(town: Town, upload: Upload, by: str, party: str | None = None) -> str:
    """Returns the file's id. `party` is given if an owner sent it."""
    if party:
        with town.change() as session:
            throttle.OWNER_UPLOADS.count(session, party)
    digest = files.write(town.home, upload.original, upload.display)
    with town.change() as session:
        return files.add(session, digest, upload.name, upload.media_type, by)


def own_files(session: Session, file_ids: Sequence[str], by: str, media_type: str, field: str) -> list[AnyRow]:
    """Only what this very person uploaded can be attached by them."""
    if len(set(file_ids)) > MAX_FILES:
        raise BadInput(f"are limited to {MAX_FILES} at a time", field)
    found = files.named(session.db, filter(is_id, file_ids)).values()
    own = [file for file in found if file.uploaded_by == by and file.media_type.startswith(media_type)]
    if len(own) < len(set(file_ids)):
        raise BadInput("did not all arrive; add them again", field)
    return own
