"""Changes to records from a form, under the same checks as a file."""

from collections.abc import Sequence

from monitor.actions.records.at_once.running import all_at_once
from monitor.actions.records.imports import Imported, store_records
from monitor.actions.records.left_behind import Fate, LeftBehind, events_for, warnings_of
from monitor.actions.records.uploads import own_files
from monitor.actions.town import Town
from monitor.ingest.uploads import PDF
from monitor.model.errors import BadInput, Doubtful, Outdated
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Amendable, Named
from monitor.store.access import audit
from monitor.store.records import files, merges, records
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.session import Session

Edit = tuple[Named, int]
"""A record as it should be, and the version that the form showed: 0 for a new one."""


def save_edits(
    town: Town,
    edits: Sequence[Edit],
    by: str,
    dry_run: bool = False,
    documents: Sequence[str] = (),
    is_dated: bool = False,
    confirmed: bool = True,
    left: Sequence[LeftBehind] = (),
    fate: Fate = "stays",
) -> Imported:
    """`documents` are uploads that go with the first record. `is_dated` says that its `amended` was typed just now.

    `left` is the work that a dry run left behind, and `fate` is what the user said should become of it.
    """

    def save(session: Session) -> Imported:
        for record, seen in edits:
            _check_unchanged(session, record, seen)
        if is_dated:
            _check_date(session, edits[0][0])
        listed = [((), record) for record, _ in edits]
        result = store_records(session, listed, by, events_for(session, left, fate), "typed" if is_dated else None)
        answered = set(warnings_of(result.left_behind)) if left else set()
        result.warnings = [warning for warning in result.warnings if warning not in answered]
        if result.doubts and not confirmed:
            raise Doubtful.of(result.doubts)
        _attach(session, edits[0][0].id, documents, by)
        return result

    return all_at_once(town, save, dry_run, len(edits))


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
        audit.add(session, by, files.ADDED, Agreement.noun, agreement, file.name)


def _check_date(session: Session, record: Named) -> None:
    """A date by itself can bring the last change forward, but cannot put it off."""
    versions = records.versions(session.db, [type(record)], [record.id]).get(record.id)
    if not versions or not isinstance(record, Amendable) or not record.amended:
        return
    since = versions[-1].applies_from
    if set(record.differences(versions[-1].record)) <= {"amended"} and (not since or since < record.amended):
        applies = f"from {session.rules.calendar.words(since)}" if since else "from the beginning"
        advice = "To make a change apply later, change it back from that day, then enter it again with the later one."
        raise BadInput(
            f"nothing else was changed, and this already applies {applies}. {advice if since else ''}", "amended"
        )


def _check_unchanged(session: Session, record: Named, seen: int) -> None:
    kept = merges.kept_id(session.db, record.noun, record.id)
    if kept != record.id:
        raise BadInput(f"is that of a {record.noun} which was merged into {kept}", "id")
    for duty in record.duties if isinstance(record, Agreement) else ():
        if duty.id in getattr(record, "repeats", ()):
            raise BadInput("is that of a duty which a merge dropped as a repeat; type a different one", "id")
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
