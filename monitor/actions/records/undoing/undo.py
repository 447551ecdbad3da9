"""Undoes a whole import, as if it had never been loaded. What it stored is kept with the record of the import."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from monitor.actions.inspections.measurements import count_measurements
from monitor.actions.obligations.facility_states import facilities_touched
from monitor.actions.records.at_once.running import work_out
from monitor.actions.records.corrections import Corrected, correct, queue_records
from monitor.actions.records.events import add_event
from monitor.actions.records.undoing.extent import Undoing, undoing_of
from monitor.actions.records.undoing.refusals import check_entries, check_records, check_work_still_counts
from monitor.actions.town import Town
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput, Forbidden
from monitor.model.events.base import Void
from monitor.model.events.entries import Entry, standing
from monitor.model.fields import ROLES, Role, counts_in_words
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.records.base import Record, Version
from monitor.model.records.import_runs import Stored
from monitor.model.records.records_file import KINDS
from monitor.model.records.references import UNDER
from monitor.store.access import audit, credentials
from monitor.store.mail import notices
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import events, import_runs, rewriting
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.residents import reports
from monitor.store.session import Session


def undo_import(town: Town, number: int, by: str, roles: Collection[Role] = ROLES, dry_run: bool = False) -> Corrected:
    """Refused where later work rests on it. `roles` must be able to void each of its events."""

    def undo(session: Session, result: Corrected) -> None:
        db = session.db
        run = import_runs.one(db, number)
        if not run:
            raise BadInput(f"There is no import {number}.")
        if run.undone_at:
            raise BadInput(f"This import has already been undone, by {run.undone_by}.")
        stored = import_runs.stored_by(db, number)
        undoing = undoing_of(session, run, stored)
        check_records(session, undoing)
        check_entries(session, undoing)
        instrument_ids = {entry.under for entry in undoing.entries} | {record_id for _, record_id in undoing.goes}
        instrument_ids |= facilities_touched(session, [goes[-1].record for goes in undoing.goes.values()])
        owed = obligations.under(db, instrument_ids)
        removed = _remove_entries(session, undoing, by, roles) + _remove_versions(session, undoing)
        told = _remove_what_followed(session, undoing, owed)
        work_out(session)
        check_work_still_counts(session, undoing, owed)
        import_runs.mark_undone(session, number, stored.model_copy(update={"removed": tuple(removed)}), by)
        audit.add(session, by, "undid", "import", str(number), f"{run.name}: {run.summary}")
        result.notes += _in_words(undoing, stored, told)

    return correct(town, undo, dry_run)


def _remove_entries(session: Session, undoing: Undoing, by: str, roles: Collection[Role]) -> list[dict[str, Any]]:
    """Each is voided first, so that it meets every refusal of a void, and all that followed from it is taken back."""
    db = session.db
    is_standing = {entry.id for entry in standing([*undoing.others, *undoing.entries])}
    removed = list(undoing.entries)
    for entry in reversed(undoing.entries):
        if entry.id in is_standing:
            void = {"type": "void", "at": session.now.isoformat(), "event": entry.id, "confirmed": True}
            removed.append(
                add_event(session, void | {"reason": f"Import {undoing.run.number} was undone."}, by, roles)[0]
            )
    for entry in undoing.others:  # Only voids, and what they cancel, can still name any of it.
        if undoing.is_needed_by(entry):
            undoing.gone.add(("event", entry.id))
            removed.append(entry)
    rewriting.remove_entries(db, [entry.id for entry in removed])
    reconcile_queue.mark(db, "report", reports.answered_by(db, [entry.id for entry in removed]))
    for entry in undoing.entries:
        revived = events.one(db, entry.event.event) if isinstance(entry.event, Void) else None
        if revived:
            if revived.event.roles.isdisjoint(roles):
                raise Forbidden(
                    f"Undoing it brings back an entry that only {' or '.join(sorted(revived.event.roles))} may record."
                )
            count_measurements(session, revived)
            queue_records(session, [("facility", revived.under)])
    reconcile_queue.mark(db, UNDER, {entry.under for entry in removed})
    return [{"id": entry.id, "event": entry.event.as_dict()} | _stamp(entry) for entry in removed]


def _remove_versions(session: Session, undoing: Undoing) -> list[dict[str, Any]]:
    db = session.db
    queue_records(session, undoing.goes)  # While they still say what they are under.
    for (noun, record_id), stays in undoing.stays.items():
        rewriting.remove_versions(db, noun, record_id, len(stays) + 1)
        rewriting.put_versions(db, stays[-1:])
    for noun in KINDS:
        rewriting.unlist(db, noun, undoing.ids(noun))
    restored = (stays[-1] for stays in undoing.stays.values() if stays)
    rewriting.point_back(db, (one for one in restored if isinstance(one.record, INSTRUMENTS)))
    queue_records(session, undoing.goes)
    gone = (version for versions in undoing.goes.values() for version in versions)
    return [{"kind": one.record.noun, "record": one.record.as_dict()} | _stamp(one) for one in gone]


def _stamp(fact: Entry | Version[Record]) -> dict[str, Any]:
    return {"recorded_at": fact.recorded_at.isoformat(), "recorded_by": fact.recorded_by}


def _remove_what_followed(session: Session, undoing: Undoing, owed: Mapping[str, Obligation]) -> tuple[int, set[str]]:
    """Returns how many obligations went, and who had been mailed about them."""
    db = session.db
    gone = [
        one
        for one in owed.values()
        if undoing.gone & {(UNDER, one.under), ("duty", duty_key(one.under, one.duty))}
        or (
            undoing.gone & {("site", one.site), ("facility", one.facility), ("party", one.party)}
            and one.outcome == "withdrawn"
        )
    ]
    told = {notice.recipient for notice in notices.about(db, (one.id for one in gone)) if notice.state == "sent"}
    rewriting.forget(db, "obligation", [one.id for one in gone])
    for topic in (UNDER, "event", "duty", "party", "guarantee", "source"):
        rewriting.forget(db, topic, undoing.ids(topic))
    for party_id in undoing.ids("party"):  # Its id may be given to another.
        credentials.revoke(session, "owner", party=party_id)
        credentials.revoke(session, "feed", party=party_id)
        credentials.revoke(session, "engineer", party=party_id)
    return len(gone), told


def _in_words(undoing: Undoing, stored: Stored, followed: tuple[int, set[str]]) -> Iterator[str]:
    count, told = followed
    removed = Counter(noun for (noun, _), stays in undoing.stays.items() if not stays)
    removed.update(entry=len(undoing.entries), obligation=count)
    restored = Counter(noun for (noun, _), stays in undoing.stays.items() if stays)
    for lead, counts in (("Removed", removed), ("Put back as they were", restored)):
        if counts.total():
            yield f"{lead}: {counts_in_words(counts)}."
    if told:
        yield f"These have already been mailed about what is removed, and hear no more: {', '.join(sorted(told))}."
    if any(one.kind == Staff.noun for one in stored.versions):
        yield "Its users stay as they are. An admin changes those under Settings."
    if restored["source"]:
        yield "A gauge keeps its present key, since an earlier one is not stored."
