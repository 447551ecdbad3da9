"""Loads a records file, all or nothing."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Literal

from monitor import progress
from monitor.actions.access.staff_ids import with_staff_ids
from monitor.actions.gauges.stuck import follow_sites
from monitor.actions.obligations.facility_states import facilities_touched
from monitor.actions.obligations.rebuild import queue_notices
from monitor.actions.operations.export.load import load_export
from monitor.actions.permits import special_changes
from monitor.actions.records.at_once.running import all_at_once, clear_backlog, work_out
from monitor.actions.records.checks import Checks, Listed, listed
from monitor.actions.records.doubts import doubts
from monitor.actions.records.events import add_event
from monitor.actions.records.left_behind import LeftBehind, left_behind, warnings_of
from monitor.actions.records.merging.incoming import with_merges_followed
from monitor.actions.records.retiring import sites_to_revisit
from monitor.actions.records.wording import with_wording_read
from monitor.actions.town import Town
from monitor.ingest.documents import Document, read_document
from monitor.ingest.export.names import is_zip
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput, Doubtful, Problem, inside
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import Extension, Waiver
from monitor.model.fields import counted, counts_in_words
from monitor.model.gauges.sources import Source
from monitor.model.inspections.inspectors import Inspector
from monitor.model.money.guarantee import Guarantee
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.again.answers import Difference
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Amendable, Record, Version
from monitor.model.records.import_runs import RowToMend, Stored, StoredVersion
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.model.records.records_file import Records, check_count
from monitor.model.times import LONG_AGO
from monitor.reports.records.wording import SaidBack, said_back
from monitor.store import rehearsal
from monitor.store.access import audit, keys
from monitor.store.gauges import polls, rain
from monitor.store.mail import notices
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import import_runs, records, search
from monitor.store.session import Session

_MAX_PROBLEMS = 50
Dated = Literal["typed", "listed"] | None
"""Where the records' `amended` comes from: a form, a records file, or else the version before."""


@dataclass(frozen=True, slots=True)
class Change:
    noun: str
    id: str
    fields: list[str] | None = None
    """Those that changed. None for something new."""
    applies_from: date | None = None
    number: int | None = None
    """Of a record's new version."""


@dataclass
class Imported:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)
    obligations: list[tuple[Obligation | None, Obligation]] = field(default_factory=list)
    mail: dict[str, list[str]] = field(default_factory=dict)
    """For each address, the stages of the notices that this import makes due."""
    schedules: list[SaidBack] = field(default_factory=list)
    """Each piece of wording that is new to its duty."""
    doubts: list[Problem] = field(default_factory=list)
    """What looks like a slip. Each is among the warnings too."""
    number: int | None = None
    """By which it can be undone."""
    left_behind: list[LeftBehind] = field(default_factory=list)
    heirs: dict[str, str] = field(default_factory=dict)
    """The name of each party to which an obligation passed."""
    corrections: list[Difference] = field(default_factory=list)
    """Those that a table or template disagrees with. They were all kept, unless it `overwrites`."""
    overwrites: bool = False
    set_aside: list[RowToMend] = field(default_factory=list)
    set_aside_by: int | None = None
    """The import under which those are listed."""
    mended: int = 0
    """How many of the rows that earlier imports set aside have now been loaded."""


def import_file(town: Town, path: Path, by: str, dry_run: bool = False) -> Imported:
    """A records file; or a full export, by its folder, its ZIP or a records file in it."""
    if os.path.isdir(path) or is_zip(path):  # noqa: PTH112  Path.is_dir raises on a name that is too long.
        return _import_export(town, path, by, dry_run)
    document = read_document(path)
    if "export" in document.data:
        return _import_export(town, path.parent, by, dry_run, document)
    with document.blamed():
        if not document.is_exported:
            check_count(document.data)
        file = Records.parse(document.data, town.rules.calendar.zone)
        document.empty()
        return import_records(town, file, by, dry_run, path.name)


def _import_export(town: Town, path: Path, by: str, dry_run: bool, named: Document | None = None) -> Imported:
    loaded = load_export(town, path, by, dry_run, named)
    result = Imported([Change(*one) for one in loaded.added], loaded.unchanged, loaded.notes, loaded.obligations)
    for to, stage in loaded.waiting:
        result.mail.setdefault(to, []).append(stage)
    return result


def import_records(town: Town, file: Records, by: str, dry_run: bool = False, name: str | None = None) -> Imported:
    """A dry run does all the same work, and keeps none of it. With a `name`, it is listed among the imports."""
    found = listed(file)

    def store(session: Session) -> Imported:
        result = store_records(session, found, by, file.events, "listed")
        if name:
            note_import(session, name, result, by)
        return result

    return all_at_once(town, store, dry_run, len(found) + len(file.events))


def note_import(session: Session, name: str, result: Imported, by: str, also: Stored | None = None) -> None:
    """Keeps what it stored, so that it can be undone. Users are not undone, so they alone are not worth keeping."""
    more = {name: value for name, value in also or () if value}
    if (
        all(change.noun == Staff.noun for change in result.changes)
        and not more.keys() & {"set_aside", "mends", "seen", "numbering"}
        and not _teaches(also)
    ):
        return
    stored = Stored(
        versions=tuple(
            StoredVersion(kind=one.noun, id=one.id, number=one.number).slimmed() for one in result.changes if one.number
        ),
        events=tuple(change.id for change in result.changes if change.noun == "event"),
    ).model_copy(update=more)
    added = counts_in_words(Counter(change.noun for change in result.changes if change.fields is None))
    changed = counts_in_words(Counter(change.noun for change in result.changes if change.fields is not None))
    said = [added and f"{added} added", changed and f"{changed} changed"]
    said += [f"{counted(result.mended, 'row')} mended"] if result.mended else []
    said += [f"{counted(len(result.set_aside), 'row')} set aside"] if result.set_aside else []
    summary = "; ".join(filter(None, said)) or "Only its columns, codes and answers"
    name = "".join(filter(str.isprintable, name))
    result.number = import_runs.add(session, name, summary, stored, by)
    audit.add(session, by, "loaded", "import", str(result.number), f"{name}: {summary}")


def _teaches(stored: Stored | None) -> bool:
    return bool(stored and stored.matching and (stored.matching.codes or stored.matching.chosen))


def say_nothing_of_the_past(session: Session, after: int, result: Imported, also: Collection[str] = ()) -> bool:
    """Of the notices newer than `after`, with any of the stages in `also`. Returns whether there were any."""
    db, _, now = session
    waiting = notices.in_state(db, "waiting", after=after)
    owed = obligations.named(db, {notice.obligation for notice in waiting if notice.obligation})
    past = {
        n.seq
        for n in waiting
        if n.stage in ("expired", "finding", *also) or (n.obligation and owed[n.obligation].deadline < now)
    }
    with rehearsal.aside(db):  # They are published by what they say, since their numbers will differ.
        notices.pass_over(db, past, now)
    result.mail = {}
    for notice in waiting:
        if notice.seq not in past:
            result.mail.setdefault(notice.recipient, []).append(notice.stage)
    return bool(past)


def store_records(
    session: Session,
    found: Listed,
    by: str,
    events: Sequence[object] = (),
    dated: Dated = None,
    finds_all: bool = False,
) -> Imported:
    """With `finds_all`, a refusal has every problem, and not only the first few or the first event's."""
    clear_backlog(session)
    last_notice = notices.newest(session.db)
    found, passed_over = with_merges_followed(session, found)
    found, about_staff = with_staff_ids(session, found, by)
    found = with_wording_read(session, found)
    checks = Checks(session, found)
    problems = list(islice(checks.problems(), None if finds_all else _MAX_PROBLEMS))
    if problems:
        raise BadInput.of(problems)
    result = Imported(warnings=list(dict.fromkeys([*passed_over, *about_staff, *checks.warnings()])))
    result.schedules = said_back(
        session, [r for _, r in found if isinstance(r, Agreement | Permit | Site) and r.duties]
    )
    reliefs: list[Entry] = []
    with obligations.noting_changes(session.db) as pairs:
        result.changes = store_versions(session, found, by, dated, result)
        reworded = ((one.noun, one.id) for one in result.changes if "duties" in (one.fields or ()))
        conditions = special_changes.changed_conditions(session, reworded)
        special_changes.tell_holders(session, conditions)
        for index, given in enumerate(progress.counted("Checking the entries", events)):
            try:
                with inside("events", index):
                    entry, is_new = add_event(session, given, by)
            except BadInput as error:
                if not finds_all:
                    raise
                way = ". If that is right, put yes in a column Dates confirmed" if isinstance(error, Doubtful) else ""
                problems += [Problem(place, cause + way) for place, cause in error.problems]
                continue
            if is_new:
                result.changes.append(Change("event", entry.id))
                event = entry.event
                is_for_one = isinstance(event, Extension) or (isinstance(event, Waiver) and not event.until)
                reliefs += [entry] if is_for_one else []
        if problems:
            raise BadInput.of(problems)
        work_out(session)
    amended = (one.id for one in result.changes if one.noun in (Agreement.noun, Permit.noun) and one.fields)
    result.left_behind = [*left_behind(session, amended), *special_changes.left_by_lifting(session, conditions)]
    result.warnings[:0] = warnings_of(result.left_behind)
    heirs = records.named(session.db, Party, (new.party for old, new in pairs if old and old.party != new.party))
    result.heirs = {party_id: party.name or party_id for party_id, party in heirs.items()}
    applied = {event_id for _, new in pairs for event_id in new.events}
    result.warnings += [
        f"The {entry.event.type} {entry.id} is on record, but it closes or moves nothing under {entry.under}."
        for entry in reliefs
        if entry.id not in applied
    ]
    result.unchanged = len(found) + len(events) - len(result.changes)
    result.obligations = [(old, new) for old, new in pairs if not old or replace(old, version=new.version) != new]
    result.mail = notices.stages_waiting(session.db, last_notice)
    return result


def store_versions(
    session: Session, found: Listed, by: str, dated: Dated = None, result: Imported | None = None
) -> list[Change]:
    """`result` gains the doubts about them."""
    by_kind: dict[type[Record], list[Record]] = defaultdict(list)
    for _, record in found:
        by_kind[type(record)].append(record)
    changes = []
    new = []
    for kind, of_kind in by_kind.items():
        stored = records.versions(session.db, [kind], [record.id_in_store for record in of_kind])
        for record in of_kind:
            last = stored[record.id_in_store][-1] if record.id_in_store in stored else None
            fields = (record.differences(last.record) if last else []) + _set_key(session, record)
            applies_from = _applies_from(session, record, last, dated)
            if last and dated == "typed" and applies_from != last.applies_from:
                fields = fields or ["amended"]
            if fields or not last:
                new.append(Version(record, last.number + 1 if last else 1, session.now, by, applies_from))
                changes.append(
                    Change(record.noun, record.id_in_store, fields if last else None, applies_from, new[-1].number)
                )
    if result:
        result.doubts = list(doubts(session, new, dated == "listed"))
        result.warnings[:0] = [doubt.cause for doubt in result.doubts]
    records.append(session.db, new)
    search.index_changed(session, [version.record for version in new])
    deeds = (
        ("added" if one.fields is None else "changed", one.noun, one.id, ", ".join(one.fields or ())) for one in changes
    )
    audit.add_each(session, by, deeds)
    _queue_for_reconcile(session, new)
    return changes


def _set_key(session: Session, record: Record) -> list[str]:
    """A source that is listed with no key keeps the one it has, so the secret need not stay in the file."""
    if not isinstance(record, Source) or not record.key or keys.key_fits(session.db, record.id, record.key):
        return []
    keys.set_key(session.db, record.id, record.key)
    return ["key"]


def _applies_from(session: Session, record: Record, last: Version[Record] | None, dated: Dated) -> date | None:
    """From a newly stated `amended`, else from today. On the day of a record's first entry, a change corrects that."""
    if not last or not isinstance(record, Amendable) or not isinstance(last.record, Amendable):
        return None
    if record.amended and (dated == "typed" or record.amended != last.record.amended):
        return record.amended
    if record.differences(last.record) == ["questions"]:  # They change no term, so must bring no amendment forward.
        return last.applies_from
    # A file keeps its date from one loading to the next. That is meant again only on the same day.
    corrects = not last.applies_from or (dated == "listed" and record.amended == last.applies_from)
    is_same_day = session.rules.calendar.day(last.recorded_at) == session.today
    return last.applies_from if corrects and is_same_day else session.today


def queue_sources(session: Session, source_ids: list[str]) -> None:
    rain.note_change(session.db, source_ids, LONG_AGO)
    reconcile_queue.mark(session.db, "source", source_ids)
    polls.hurry(session.db, source_ids)


def _queue_for_reconcile(session: Session, new: list[Version[Record]]) -> None:
    db = session.db
    changed = [version.record for version in new]
    instrument_ids = {record.id for record in changed if isinstance(record, Agreement | Permit)}
    instrument_ids |= {record.id for record in changed if isinstance(record, Facility)}
    instrument_ids |= facilities_touched(session, changed)
    guarantees = [record.id for record in changed if isinstance(record, Guarantee)]
    instrument_ids |= {
        v.record.under for found in records.versions(db, [Guarantee], guarantees).values() for v in found
    }
    sites = [v.record.id for v in new if isinstance(v.record, Site) and v.number > 1]
    sites += sites_to_revisit(session, new)
    for kind in (Agreement, Permit):
        instrument_ids |= {r.id_in_store for at_site in records.belonging_to(db, kind, sites).values() for r in at_site}
    reconcile_queue.mark(db, "under", instrument_ids)
    queue_sources(session, [v.record.id for v in new if isinstance(v.record, Source) and v.number > 1])
    reconcile_queue.mark(db, "source", follow_sites(session, (one for one in changed if isinstance(one, Site))))
    # A new one may never report.
    reconcile_queue.mark(db, "source", (one.id for one in changed if isinstance(one, Source) and one.silent_after))
    if any(isinstance(record, Staff) for record in changed):
        queue_notices(db)
    reconcile_queue.mark(db, "inspector", (record.id for record in changed if isinstance(record, Inspector)))
    reconcile_queue.mark(db, "party", (record.id for record in changed if isinstance(record, Party)))
