"""Changes to records from a form, under the same checks as a file."""

from collections.abc import Sequence

from monitor.actions.records.imports import Imported, store_records
from monitor.actions.records.uploads import own_files
from monitor.actions.town import Town
from monitor.ingest.uploads import PDF
from monitor.model.errors import BadInput, Outdated
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Named
from monitor.store.access import audit
from monitor.store.records import files, records
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.session import Session

Edit = tuple[Named, int]
"""A record as it should be, and the version that the form showed: 0 for a new one."""


def save_edits(
    town: Town, edits: Sequence[Edit], by: str, dry_run: bool = False, documents: Sequence[str] = ()
) -> Imported:
    """`documents` are uploads that go with the first record."""
    with town.change(keep=not dry_run) as session:
        for record, seen in edits:
            _check_unchanged(session, record, seen)
        result = store_records(session, [((), record) for record, _ in edits], by)
        _attach(session, edits[0][0].id, documents, by)
        return result


def change_documents(town: Town, agreement: str, added: Sequence[str], removed: Sequence[str], by: str) -> None:
    """A removed file stays on the disk, and is no longer shown."""
    with town.change() as session:
        for file in files.attached(session.db, "agreement", [agreement])[agreement]:
            if file.id in removed:
                files.detach(session.db, "agreement", agreement, file.id)
                audit.add(session, by, "removed a document from", Agreement.noun, agreement, file.name)
        _attach(session, agreement, added, by)


def _attach(session: Session, agreement: str, file_ids: Sequence[str], by: str) -> None:
    for file in own_files(session, file_ids, by, PDF, "documents"):
        files.attach(session.db, "agreement", agreement, [file.id])
        audit.add(session, by, "added a document to", Agreement.noun, agreement, file.name)


def _check_unchanged(session: Session, record: Named, seen: int) -> None:
    if not seen and type(record) in INSTRUMENTS:  # Work is recorded under any of these, by id alone.
        for kind in INSTRUMENTS:
            if kind is not type(record) and records.one(session.db, kind, record.id):
                raise BadInput(f"is already the id of {'an' if kind is Agreement else 'a'} {kind.noun}", "id")
    versions = records.versions(session.db, [type(record)], [record.id]).get(record.id, [])
    if len(versions) == seen or (versions and versions[-1].record.as_json() == record.as_json()):
        return  # The second is a form that was sent twice.
    if not 0 < seen < len(versions):
        raise BadInput(f"is already used by another {record.noun}", "id")
    last = versions[-1]
    theirs = last.record.as_dict()
    changes = [
        f"{name} is now “{theirs.get(name, '')}”" if not isinstance(theirs.get(name), list) else f"the {name} changed"
        for name in last.record.differences(versions[seen - 1].record)
    ]
    when = session.rules.calendar.words(last.recorded_at)
    what = f": {'; '.join(changes)}" if changes else ""
    raise Outdated(f"While you were editing, {last.recorded_by} changed this {record.noun}, on {when}{what}.")
