"""Adds files to the queue of exhibits, and records what a person decides about each."""

import json
from hashlib import sha256
from typing import NamedTuple

from monitor.actions.records.uploads import keep_upload
from monitor.actions.town import Town
from monitor.ingest.exhibits import Exhibit
from monitor.ingest.uploads import Upload
from monitor.model.errors import BadInput, quoted, unknown
from monitor.model.records.agreements import Agreement
from monitor.model.records.exhibit_matches import numbers_in
from monitor.store.access import audit
from monitor.store.database import PATIENCE, AnyRow
from monitor.store.records import exhibit_queue, records
from monitor.store.session import Session

MAX_QUEUED = 1000


class Added(NamedTuple):
    id: str
    earlier: AnyRow | None
    """If the same file was already there, whatever it was called."""


def add(town: Town, upload: Upload, by: str, agreement: str | None = None, read: Exhibit | None = None) -> Added:
    """One standard exhibit may be given for several agreements. A file that was refused is tried again."""
    file_id = keep_upload(town, upload, by)
    with town.change() as session:
        same = exhibit_queue.of_file(session.db, sha256(upload.original).hexdigest())
        earlier = next((one for one in same if not agreement or one.agreement in (None, agreement)), None)
        if earlier:
            queued_id = earlier.id
            exhibit_queue.amend(session.db, queued_id, agreement=agreement or earlier.agreement, refusal=None)
        elif exhibit_queue.count_unreviewed(session.db) >= MAX_QUEUED:
            raise BadInput(f"{quoted(upload.name)} was not added, since the queue is at its limit of {MAX_QUEUED:,}")
        else:
            queued_id = exhibit_queue.add(session, file_id, agreement, by)
            audit.add(session, by, "queued", "exhibit", detail=upload.name)
        if read:
            keep_reading(session, queued_id, read)
    return Added(queued_id, earlier)


def keep_reading(session: Session, queued_id: str, exhibit: Exhibit) -> None:
    numbers = numbers_in(exhibit.text, exhibit.first_page_ends, exhibit.doubts)
    exhibit_queue.amend(session.db, queued_id, body=json.dumps(exhibit), numbers=json.dumps(numbers))


def choose_agreement(town: Town, queued_id: str, agreement: str) -> None:
    """One that was reviewed for another agreement is to be reviewed again."""
    with town.change() as session:
        if not records.one(session.db, Agreement, agreement):
            raise BadInput(unknown("agreement", agreement, records.ids(session.db, Agreement)))
        row = exhibit_queue.one(session.db, queued_id)
        if row and row.agreement != agreement:
            exhibit_queue.amend(session.db, queued_id, agreement=agreement, reviewed_at=None)


def try_again(town: Town, queued_id: str) -> None:
    with town.change() as session:
        exhibit_queue.amend(session.db, queued_id, refusal=None)


def mark_reviewed(town: Town, queued_id: str, agreement: str, by: str) -> None:
    """It waits as long as need be, since the review itself is already saved."""
    with town.database.impatient(PATIENCE), town.change() as session:
        row = exhibit_queue.one(session.db, queued_id)
        if row and row.is_read and records.one(session.db, Agreement, agreement):
            exhibit_queue.amend(session.db, queued_id, agreement=agreement, reviewed_at=session.now)
            audit.add(session, by, "reviewed an exhibit of", Agreement.noun, agreement, row.name)


def remove(town: Town, queued_id: str, by: str) -> None:
    with town.change() as session:
        row = exhibit_queue.one(session.db, queued_id)
        if row:
            exhibit_queue.remove(session.db, queued_id)
            audit.add(session, by, "took out of the queue", "exhibit", detail=row.name)
