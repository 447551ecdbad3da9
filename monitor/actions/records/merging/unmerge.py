"""Undoes a merge. What the old record brought goes back to it, and what was recorded since stays where it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from monitor.actions.records.checks import Checks
from monitor.actions.records.corrections import Corrected, correct, refusal_for
from monitor.actions.records.merging import repeats
from monitor.actions.records.merging.incoming import means_facility
from monitor.actions.records.merging.merge import queue_merged
from monitor.actions.town import Town
from monitor.guarantees.tax_roll import Charge, charges
from monitor.model.errors import BadInput
from monitor.model.events.base import Void
from monitor.model.events.entries import Entry, standing
from monitor.model.events.money import Cost, Sum
from monitor.model.events.obligations import AboutDuties, Work
from monitor.model.events.records import Transfer
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Amendable, Named, Version
from monitor.model.records.merges import MERGEABLE, Merge, MovedField, parted
from monitor.model.records.parties import Party
from monitor.model.records.places import Site
from monitor.model.records.records_file import KINDS
from monitor.model.records.references import UNDER, Reference, moved_id, references, repointed
from monitor.store.access import audit
from monitor.store.obligations import reconcile_queue
from monitor.store.records import events, histories, merges, records, rewriting
from monitor.store.session import Session


def undo_merge(town: Town, number: int, by: str, dry_run: bool = False) -> Corrected:
    def undo(session: Session, result: Corrected) -> None:
        merge = _undoable(session, number)
        _undo(session, merge, by, result)
        if merge.moved.with_site:
            _undo(session, _undoable(session, number - 1), by, result)

    return correct(town, undo, dry_run)


def _undo(session: Session, merge: Merge, by: str, result: Corrected) -> None:
    db = session.db
    kind = MERGEABLE[merge.kind]
    versions = records.versions(db, [kind], [merge.old, merge.kept])
    charged = list(_charges_since(session, merge))
    rewriting.relist(db, versions[merge.old][-1].record)
    for repeat in reversed(merge.moved.repeats):
        repeats.put_back(session, repeat)
    for field in merge.moved.fields:
        _move_field_back(session, merge, field)
    _move_events_back(session, merge)
    moved_ids = {moved_id(one, merge.old, merge.kept): one for one in merge.moved.obligations}
    rewriting.move_repairs(db, moved_ids, merge.old)
    rewriting.move_rows_back(db, merge.moved.rows, merge.old, merge.kept)
    kept = _without_its_conditions(session, merge, versions[merge.kept])
    record = parted(kept[-1].record, kept[merge.moved.version - 2].record, kept[merge.moved.version - 1].record)
    applies_from = session.rules.calendar.day(merge.made_at) if isinstance(record, Amendable) else None
    if record != kept[-1].record:
        records.append(db, [Version(record, len(kept) + 1, session.now, by, applies_from)])
    merges.save(db, replace(merge, undone_at=session.now, undone_by=by))
    _check_duties(session, merge)
    _check_charges(session, merge, charged)
    audit.add(session, by, "undid the merge of", merge.kind, merge.old, f"into {merge.kept}")
    queue_merged(session, merge)
    result.notes.append(
        f"The {merge.kind} {merge.old} is a record of its own again, with all that it brought. "
        f"What has been entered for {merge.kept} since then stays with {merge.kept}."
    )


def _without_its_conditions(session: Session, merge: Merge, kept: Sequence[Version[Named]]) -> Sequence[Version[Named]]:
    """A site's special conditions go back wholly, so that the kept one's permits never owed them."""
    before, after = (kept[merge.moved.version - back].record for back in (2, 1))
    if not isinstance(before, Site) or not isinstance(after, Site):
        return kept
    brought = {one.id for one in after.duties} - {one.id for one in before.duties}
    found = list(kept)
    for index, version in enumerate(kept if brought else ()):
        if version.number >= merge.moved.version and isinstance(version.record, Site):
            own = tuple(one for one in version.record.duties if one.id not in brought)
            found[index] = replace(version, record=version.record.model_copy(update={"duties": own}))
    rewriting.put_versions(session.db, found if brought else ())
    return found


def _undoable(session: Session, number: int) -> Merge:
    every = merges.every(session.db)
    merge = next((one for one in every if one.number == number), None)
    if not merge:
        raise BadInput(f"There is no merge {number}.")
    if merge.undone_at:
        raise BadInput(f"This merge has already been undone, by {merge.undone_by}.")
    touched = {(merge.kind, merge.kept), *((field.kind, field.id) for field in merge.moved.fields)}
    touched |= {(Agreement.noun, repeat.agreement) for repeat in merge.moved.repeats}
    for later in reversed(every[number:]):
        theirs = {
            (later.kind, later.old),
            (later.kind, later.kept),
            *((Agreement.noun, r.agreement) for r in later.moved.repeats),
        }
        if not later.undone_at and touched & theirs:
            raise BadInput(
                f"The later merge {later.number}, of {later.old} into {later.kept}, rests on it. Undo that first."
            )
    return merge


def _move_field_back(session: Session, merge: Merge, field: MovedField) -> None:
    reference = Reference(merge.kind, merge.kept, field.field, field.duty)
    moved = []
    for version in records.versions(session.db, [KINDS[field.kind]], [field.id]).get(field.id, []):
        had_it = version.number in field.numbers or (field.is_current and version.number > field.numbers[-1])
        has_it = had_it and reference in references(version.record)
        moved.append(replace(version, record=repointed(version.record, reference, merge.old)) if has_it else version)
    rewriting.put_versions(session.db, moved)


def _move_events_back(session: Session, merge: Merge) -> None:
    entries = events.mentioning(session.db, merge.kept)
    fields = dict(merge.moved.events) | dict(_visits_since(merge, entries))
    fields |= dict(_payments_since(session, merge, entries))
    own = [entry for entry in entries if entry.under == merge.kept and entry.id in fields]
    own = own if merge.kind == "facility" and means_facility(session, merge.kept) else []
    if own and not means_facility(session, merge.old):
        raise BadInput(f"An agreement or permit has since taken the id {merge.old}, so its entries cannot go back.")
    own_ids = {entry.id for entry in own}
    _check_nothing_rests_on(
        session, merge, own, [e for e in standing(entries) if e.under == merge.kept and e.id not in fields]
    )
    for entry in entries:
        event = entry.event
        for reference in references(entry.event):
            if reference.field in fields.get(entry.id, ()) and reference.id == merge.kept:
                event = repointed(event, reference, merge.old)
        goes_back = entry.id in own_ids or (isinstance(event, Void) and event.event in own_ids)
        if goes_back or event != entry.event:
            rewriting.put_entry(session.db, replace(entry, under=merge.old if goes_back else entry.under, event=event))
            reconcile_queue.mark(session.db, UNDER, [entry.under])


def _visits_since(merge: Merge, entries: list[Entry]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """One that met only the old facility's duties was a visit to that facility."""
    theirs = {(field.id, field.duty) for field in merge.moved.fields} if merge.kind == "facility" else set()
    for entry in entries:
        visit = entry.event
        met = {(entry.under, duty) for duty in visit.duties} if isinstance(visit, Work) else set()
        if met and met <= theirs and entry.recorded_at >= merge.made_at:
            yield entry.id, ("facility",)


def _payments_since(session: Session, merge: Merge, entries: list[Entry]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """One that names the kept party, under something that only the old one answered for, went to the old one's debt."""
    for entry in entries if merge.kind == Party.noun else ():
        if getattr(entry.event, "party", None) == merge.kept and entry.recorded_at >= merge.made_at:
            history = histories.one(session.db, session.rules, entry.under)
            parties = {history.responsibility()[0][1], *(duty.party for duty in history.every_duty)}
            transfers = history.events(Transfer)
            parties |= {merge.old if one.id in merge.moved.events else transfer.to for one, transfer in transfers}
            if merge.old in parties and merge.kept not in parties:
                yield entry.id, ("party",)


def _check_nothing_rests_on(session: Session, merge: Merge, own: list[Entry], others: list[Entry]) -> None:
    """`own` go back under the old facility, and `others` stay under the kept one."""
    event_ids = {entry.id for entry in own}
    findings = {one.id for entry in own if isinstance(entry.event, Work) for one in entry.event.findings}
    repairs = {moved_id(one, merge.old, merge.kept) for one in merge.moved.obligations}
    has_costs = any(isinstance(entry.event, Cost) for entry in own)
    for entry in reversed(others):
        event = entry.event
        if (
            any(reference.noun == "event" and reference.id in event_ids for reference in references(event))
            or (isinstance(event, AboutDuties) and findings.intersection(event.named))
            or repairs.intersection(getattr(event, "obligations", ()))
            or (
                has_costs
                and isinstance(event, Sum)
                and not isinstance(event, Cost)
                and entry.recorded_at >= merge.made_at
            )
        ):
            raise refusal_for(session, entry)


def _check_duties(session: Session, merge: Merge) -> None:
    """While two sites were one, a duty at either may have been given a facility of the other."""
    at_sites = records.belonging_to(session.db, Agreement, [merge.old, merge.kept]) if merge.kind == Site.noun else {}
    found = [((agreement.id,), agreement) for there in at_sites.values() for agreement in there]
    for place, cause in Checks(session, found).problems() if found else ():
        if place[-1] == "facility":
            raise BadInput(f"A duty of {place[0]} rests on the merge, since {cause}. Change that duty first.")


def _charges_since(session: Session, merge: Merge) -> Iterator[Charge]:
    kinds = histories.INSTRUMENTS if merge.kind == Site.noun else ()
    there = [record.id for kind in kinds for record in records.at_site(session.db, kind, merge.kept)]
    for history in histories.each(session.db, session.rules, there, visits=False):
        yield from (charge for charge in charges(history) if charge.entry.recorded_at >= merge.made_at)


def _check_charges(session: Session, merge: Merge, charged: list[Charge]) -> None:
    """While two sites were one, a charge at either may have fallen on the parcels of the other."""
    sites = records.named(session.db, Site, [merge.old, merge.kept]) if charged else {}
    for charge in reversed(charged):
        own = histories.one(session.db, session.rules, charge.entry.under).record.site
        listing = [site.id for site in sites.values() if charge.parcel in site.parcels]
        if listing and own not in listing:
            raise refusal_for(session, charge.entry)
