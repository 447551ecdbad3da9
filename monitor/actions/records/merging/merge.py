"""Merges one party, site or facility into another. All that named the old one then names the kept one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from monitor.actions.permits.special_checks import check_joining
from monitor.actions.records.corrections import Corrected, correct, queue_records
from monitor.actions.records.merging import repeats
from monitor.actions.records.merging.incoming import means_facility
from monitor.actions.records.merging.refusals import check_merge, mergeable
from monitor.actions.town import Town
from monitor.model.errors import inside
from monitor.model.events.base import Void
from monitor.model.fields import as_text, counts_in_words
from monitor.model.obligations.obligation import duty_key
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Amendable, Named, Version
from monitor.model.records.merges import Merge, Moved, MovedField, combined, lost
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.model.records.records_file import KINDS
from monitor.model.records.references import UNDER, Reference, moved_id, references, repointed
from monitor.store.access import audit
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import events, merges, records, retirements, rewriting
from monitor.store.session import Session


def merge_records(
    town: Town,
    noun: str,
    old_id: str,
    kept_id: str,
    reason: str,
    by: str,
    with_site: bool = False,
    dry_run: bool = False,
) -> Corrected:
    """`with_site` merges the sites of two facilities too. A dry run does all the same work, and keeps none of it."""
    with inside("reason"):
        reason = as_text(reason)

    def merge(session: Session, result: Corrected) -> None:
        old = mergeable(session, noun, old_id, "old")
        kept = mergeable(session, noun, kept_id, "kept")
        check_merge(session, old, kept, with_site)
        result.warnings += _duties_brought_back(session, old, kept, with_site)
        dropped = []
        joins_sites = with_site and old.parent != kept.parent
        if isinstance(old, Facility) and isinstance(kept, Facility):
            # What is owed for the whole of a site that has nothing else on it is owed for this facility.
            is_alone = joins_sites and len(records.at_site(session.db, Facility, old.site or "")) == 1
            owed = (repeats.duties_for(session, one, is_alone) for one in (old, kept))
            dropped = list(repeats.repeated(session, *owed))
            repeats.check_none_is_under_review(session, dropped)
            if joins_sites:
                sites = (mergeable(session, Site.noun, one.site or "", "site") for one in (old, kept))
                _merge(session, next(sites), next(sites), [], False, reason, by, result)
        _merge(session, old, kept, dropped, joins_sites, reason, by, result)
        if isinstance(kept, Facility):
            result.warnings += repeats.still_doubled(session, kept)
        if isinstance(kept, Facility | Site):
            result.notes += _about_agreements(session, kept.parent or kept.id)

    return correct(town, merge, dry_run)


def _merge(
    session: Session,
    old: Named,
    kept: Named,
    dropped: list[repeats.Owed],
    with_site: bool,
    reason: str,
    by: str,
    result: Corrected,
) -> None:
    db = session.db
    if isinstance(old, Site) and isinstance(kept, Site):
        check_joining(session, old, kept)
    is_under = isinstance(old, Facility) and means_facility(session, old.id)
    fields = list(_move_fields(session, old, kept.id))
    moved_events = dict(_move_events(session, old, kept.id, is_under))
    owed = obligations.under(db, [old.id]).values() if is_under else ()
    repairs = [one.id for one in owed if one.kind != "program"]
    # The kept one's cycle is worked out afresh, from the inspections of both.
    rewriting.forget(db, "obligation", [one.id for one in owed if one.kind == "program"])
    rewriting.forget(db, "duty", {duty_key(one.under, one.duty) for one in owed if one.kind == "program"})
    rows = list(rewriting.move_rows(db, old.noun, old.id, kept.id))
    rewriting.move_repairs(db, {one: moved_id(one, old.id, kept.id) for one in repairs}, kept.id)
    rewriting.unlist(db, old.noun, [old.id])
    if is_under or old.noun == "party":
        rewriting.forget(db, UNDER if is_under else old.noun, [old.id])
    last = records.versions(db, [type(kept)], [kept.id])[kept.id][-1]
    applies_from = session.today if isinstance(kept, Amendable) else None
    version = Version(combined(last.record, old), last.number + 1, session.now, by, applies_from)
    records.append(db, [version])
    moved = Moved(
        version=version.number,
        fields=tuple(fields),
        events=moved_events,
        obligations=tuple(repairs),
        rows=tuple(rows),
        repeats=tuple(repeats.drop(session, one, by) for one in dropped),
        with_site=with_site,
    )
    merge = Merge(merges.next_number(db), old.noun, old.id, kept.id, reason, session.now, by, moved)
    merges.save(db, merge)
    audit.add(session, by, "merged", old.noun, old.id, f"into {kept.id}: {reason}")
    queue_merged(session, merge)
    result.number = merge.number
    result.notes += _in_words(merge, old, last.record, dropped)


def queue_merged(session: Session, merge: Merge) -> None:
    """All that a merge, or undoing it, may have changed."""
    named = {(field.kind, field.id) for field in merge.moved.fields}
    named |= {(Agreement.noun, repeat.agreement) for repeat in merge.moved.repeats}
    queue_records(session, named | {(merge.kind, merge.old), (merge.kind, merge.kept)})
    found = (events.one(session.db, event_id) for event_id in merge.moved.events)
    reconcile_queue.mark(session.db, "under", {entry.under for entry in found if entry})


def _move_fields(session: Session, old: Named, kept_id: str) -> Iterator[MovedField]:
    for noun, record_id in rewriting.ever_mentioning(session.db, old.id):
        versions = records.versions(session.db, [KINDS[noun]], [record_id])[record_id]
        numbers: dict[Reference, list[int]] = defaultdict(list)
        moved = []
        for version in versions:
            record = version.record
            for reference in references(version.record):
                if (reference.noun, reference.id) == (old.noun, old.id):
                    record = repointed(record, reference, kept_id)
                    numbers[reference].append(version.number)
            moved.append(replace(version, record=record))
        rewriting.put_versions(session.db, moved if numbers else ())
        for reference, found in numbers.items():
            which = {"kind": noun, "id": record_id, "field": reference.field, "duty": reference.duty}
            yield MovedField.parse(which | {"numbers": found, "is_current": found[-1] == len(versions)})


def _move_events(session: Session, old: Named, kept_id: str, is_under: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
    nouns = (old.noun, UNDER) if is_under else (old.noun,)
    for entry in events.mentioning(session.db, old.id):
        event = entry.event
        found = [reference for reference in references(event) if reference.id == old.id and reference.noun in nouns]
        for reference in found:
            event = repointed(event, reference, kept_id).model_copy(update={"id": entry.id})
        under = kept_id if is_under and entry.under == old.id else entry.under
        if found or (isinstance(event, Void) and under != entry.under):
            rewriting.put_entry(session.db, replace(entry, under=under, event=event))
            yield entry.id, tuple(reference.field for reference in found)


def _in_words(merge: Merge, old: Named, kept: Named, dropped: list[repeats.Owed]) -> Iterator[str]:
    moved = merge.moved
    named = dict.fromkeys((one.kind, one.id, one.duty) for one in moved.fields)
    counts = Counter("duty" if duty else kind for kind, _, duty in named)
    counts["entry"] = len(moved.events)
    nouns = {"submission": "submission", "attachment": "photo or file", "paper": "letter", "resident_report": "report"}
    counts.update(nouns[row.table] for row in moved.rows if row.table in nouns)
    yield f"The {old.noun} {old.id} becomes part of {kept.id}, and brings {counts_in_words(counts) or 'no history'}."
    gained = [name.replace("_", " ").replace("extra", "other fields") for name in combined(kept, old).differences(kept)]
    if gained:
        yield f"{kept.id} gains from it: {', '.join(gained)}."
    values = [
        f"{name.replace('_', ' ')}{'' if isinstance(value, dict) else f' “{value}”'}"
        for name, value in lost(kept, old).items()
    ]
    if values:
        yield f"{kept.id} keeps its own in place of these: {'; '.join(values)}."
    if merge.kind == Party.noun:
        yield "The contacts of both are mailed about all that it owes, and their links open its page."
    for owed in dropped:
        duty = owed.duty
        yield f"Both owed “{duty.task or duty.id}”, so the duty {duty.id} of {owed.agreement.id} is dropped."


def _duties_brought_back(session: Session, old: Named, kept: Named, with_site: bool) -> Iterator[str]:
    """A duty that names no facility ends with its site's last, and the other site may still have one."""
    db = session.db
    sites = [one.parent or one.id for one in (old, kept)] if isinstance(old, Site) or with_site else []
    retired = retirements.at_sites(db, session.rules.calendar, sites)
    if any(facility.id not in retired for site in sites for facility in records.at_site(db, Facility, site)):
        for agreement in (one for site in retired.sites for one in records.at_site(db, Agreement, site)):
            if any(not duty.facility for duty in agreement.duties):
                cause = f"The duties of {agreement.id} that name no facility ended with its site's last one."
                yield f"{cause} They are owed again at the merged site, for the time since then too."


def _about_agreements(session: Session, site: str) -> Iterator[str]:
    in_force = [one for one in records.at_site(session.db, Agreement, site) if not one.has_ended(session.today)]
    if in_force[1:]:
        listed = ", ".join(one.id if one.duties else f"{one.id} (with no duties)" for one in in_force)
        yield f"These agreements are all in force at {site}: {listed}. If one was entered twice, give it an end."
