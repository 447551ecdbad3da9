"""Loads a table: all or nothing, or else its good rows."""

from collections.abc import Callable, Sequence
from functools import partial

from monitor import progress
from monitor.actions.money.guarantee_rows import add_guarantee
from monitor.actions.records.at_once.running import all_at_once, clear_backlog
from monitor.actions.records.imports import Imported, note_import, say_nothing_of_the_past, store_records
from monitor.actions.records.sheets.again.guard import Guard
from monitor.actions.records.sheets.agreements import Agreements
from monitor.actions.records.sheets.duties import Duties
from monitor.actions.records.sheets.inventory import Inventory, suggestion
from monitor.actions.records.sheets.locating import locate
from monitor.actions.records.sheets.memory import recognise_made, to_keep
from monitor.actions.records.sheets.parties import add_party, lists_owners
from monitor.actions.records.sheets.past_events import PastEvents
from monitor.actions.records.sheets.past_work import PastWork
from monitor.actions.records.sheets.permits import Permits
from monitor.actions.records.sheets.places import add_facility, add_site
from monitor.actions.records.sheets.register import Register
from monitor.actions.records.sheets.set_aside import Mending, keep_to_its_layer
from monitor.actions.records.sheets.transfers import Transfers
from monitor.actions.town import Town
from monitor.ingest.facility_types import read_checklists
from monitor.ingest.sheets.rows import Fault, Faulty, Row, Rows
from monitor.model.errors import BadInput, Place
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Named
from monitor.notify import permit_news
from monitor.store.mail import notices
from monitor.store.session import Session

_ADDERS = {
    "sites": add_site,
    "parties": add_party,
    "guarantees": add_guarantee,
}
_OF_EVENTS = ("work", "inspections", "transfers", "permits")
_OLD_NEWS = ("welcome", "releasable", *permit_news.STAGES)
"""The stages of what people are told when such an event is entered by hand."""


def import_rows(town: Town, rows: Rows, by: str, dry_run: bool = False, name: str = "A table") -> Imported:
    """For the good rows alone it starts afresh without the faulty ones, so that no part of those is stored."""
    locate(town, rows)
    with town.view() as session:
        recognise_made(session, rows)
        keep_to_its_layer(session, rows)
    while True:
        try:
            load = partial(_load, town, rows, list(rows.faults), by, name)
            return all_at_once(town, load, dry_run, len(rows.all), reads_all=True)
        except Faulty as error:
            faulty = {fault.row for fault in error.faults}
            good = [row for row in rows.all if row.number not in faulty]
            if not rows.choices.good_rows or len(good) in (0, len(rows.all)):
                raise
            rows.all = good


def _load(town: Town, rows: Rows, faults: Sequence[Fault], by: str, name: str, session: Session) -> Imported:
    rows.faults[:] = faults  # As they were before any earlier attempt.
    clear_backlog(session, wholly=True)
    last_notice = notices.newest(session.db)
    mending = Mending(session, rows)
    known_faults = len(rows.faults) if rows.choices.good_rows and rows.all else 0
    rows.faults += mending.faults()
    register = Register(session, rows.table.noun, rows.choices.answers)
    guard = Guard(register, rows, name)
    rows = guard.settled()
    work = _events(rows, register)
    duties = Duties(register, rows.all)
    owners = _owners(town, rows, register)
    adders: dict[str, Callable[[Row], None]] = dict.fromkeys(_OF_EVENTS, work.add) | {"duties": duties.add}
    add = owners.add if owners else adders.get(rows.kind) or _adder(town, rows, register)
    for row in progress.counted("Checking the rows", rows.all):
        with rows.blamed(row.number):
            add(row._replace(extra=dict(row.extra)))
    work.finish()
    _blame_both_sides(rows, register)
    rows.check(known_faults)
    if owners:
        owners.finish()
    found = [((n,), register.every(kind)[record_id]) for n, (kind, record_id) in enumerate(register.changed)]
    kept = guard.keeping_corrections(found, known_faults)
    register.forget_rows()
    try:
        result = store_records(session, kept, by, [event for _, event in work.events], finds_all=True)
    except BadInput as error:
        for (first, *place), cause in error.problems:
            if first == "events":
                index = int(place[0])
                rows.blame(work.events[index][0], work.place_of(index, tuple(place[1:])), cause)
                continue
            for number in _rows_behind(rows, register, found[int(first)][1], tuple(place)):
                rows.blame(number, tuple(place), cause)
        rows.check(known_faults)
        raise
    result.unchanged += work.unchanged
    meant = rows.meanings.notes(rows.table.noun, {row.number for row in rows.all}) if rows.meanings else ()
    result.warnings[:0] = [*rows.notes, *meant, *dict.fromkeys(register.notes), *work.notes(), *duties.notes()]
    result.warnings += suggestion(rows)
    # The work that met those deadlines may well be in the next file.
    if say_nothing_of_the_past(session, last_notice, result, _OLD_NEWS if work.events else ()):
        result.warnings.append(
            "Nobody is mailed now about old findings or deadlines that have passed. The weekly digest chases "
            "whatever is still overdue or expired then, so import past work and record renewals before it."
        )
    also = mending.outcome(result, guard.prefix).model_copy(update={"matching": to_keep(rows)})
    note_import(session, f"{name}, as {rows.kind}", result, by, guard.finish(result, also))
    result.set_aside_by = result.set_aside_by or result.number
    return result


def _events(rows: Rows, register: Register) -> PastEvents:
    if rows.kind == "transfers":
        return Transfers(register, rows)
    return Permits(register) if rows.kind == "permits" else PastWork(register, rows.all, rows.kind == "inspections")


def _owners(town: Town, rows: Rows, register: Register) -> Agreements | Inventory | None:
    if rows.kind == "inventory":
        return Inventory(register, rows, _adder(town, rows, register))
    return Agreements(register, rows.all, lists_owners(rows)) if rows.kind == "agreements" else None


def _adder(town: Town, rows: Rows, register: Register) -> Callable[[Row], None]:
    if rows.kind in _ADDERS:
        return partial(_ADDERS[rows.kind], register)
    found = rows.meanings.codes["type"] if rows.meanings else {}
    codes = {key: code.means or code.text for key, code in found.items() if code.source != "unknown"}
    sites = {row.fields["site"].casefold() for row in rows.all if "site" in row.fields}
    return partial(add_facility, register, codes=codes, types=read_checklists(town.home).facilities, named_sites=sites)


def _blame_both_sides(rows: Rows, register: Register) -> None:
    """Of two rows that disagree, the first is no likelier to be right, unless another bears it out."""
    columns = {fault.row: fault.column for fault in rows.faults}
    for number, (first, key) in register.clashes.items() if rows.choices.good_rows else ():
        if first not in columns and len(register.rows_about.get(key, ())) < 2:
            columns[first] = columns[number]
            cause = f"{rows.table.noun} {number} is about the same record, and says otherwise"
            rows.faults.append(Fault(first, columns[number], cause))


def _rows_behind(rows: Rows, register: Register, record: Named, place: Place) -> Sequence[int]:
    """Those that gave a record the part that is at fault."""
    if isinstance(record, Agreement) and place[:1] == ("duties",) and place[1:]:
        number = register.row_of((record.id, record.duties[int(place[1])].id))
        if number:
            return [number]
    about = list(register.rows_about[type(record), record.id])
    column = rows.columns.get(str(place[0]) if place else "", "")
    return [number for number in about if column in rows.table.rows.get(number, ())] or about
