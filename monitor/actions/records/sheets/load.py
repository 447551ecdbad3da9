"""Loads a table, all or nothing."""

from collections.abc import Callable
from functools import partial

from monitor.actions.money.guarantee_rows import add_guarantee
from monitor.actions.obligations.reconcile import catch_up
from monitor.actions.records.imports import Imported, note_import, say_nothing_of_the_past, store_records
from monitor.actions.records.sheets.agreements import add_agreement
from monitor.actions.records.sheets.duties import Duties
from monitor.actions.records.sheets.parties import add_party
from monitor.actions.records.sheets.past_work import PastWork
from monitor.actions.records.sheets.places import add_facility, add_site
from monitor.actions.records.sheets.register import Register
from monitor.actions.town import Town
from monitor.ingest.facility_types import read_checklists
from monitor.ingest.sheets.rows import Row, Rows
from monitor.model.errors import BadInput
from monitor.model.records.agreements import Agreement
from monitor.store.mail import notices

_ADDERS = {
    "sites": add_site,
    "parties": add_party,
    "agreements": add_agreement,
    "guarantees": add_guarantee,
}


def import_rows(town: Town, rows: Rows, by: str, dry_run: bool = False, name: str = "A table") -> Imported:
    with town.change(keep=not dry_run) as session:
        catch_up(session)
        last_notice = notices.newest(session.db)
        register = Register(session, rows.table.noun)
        work = PastWork(register)
        duties = Duties(register)
        add = {"work": work.add, "duties": duties.add}.get(rows.kind) or _adder(town, rows, register)
        for row in rows.all:
            with rows.blamed(row.number):
                add(row)
        rows.check()
        found = [((row,), register.every(kind)[record_id]) for (kind, record_id), row in register.changed.items()]
        try:
            result = store_records(session, found, by, [event for _, event in work.events])
        except BadInput as error:
            for (first, *place), cause in error.problems:
                number = work.events[int(place.pop(0))][0] if first == "events" else int(first)
                agreement = next((record for (row,), record in found if row == number), None)
                if isinstance(agreement, Agreement) and place[:1] == ["duties"] and place[1:]:
                    number = register.row_of((agreement.id, agreement.duties[int(place[1])].id)) or number
                rows.blame(number, tuple(place), cause)
            rows.check()
            raise
        result.unchanged += work.unchanged
        result.warnings[:0] = [*rows.notes, *dict.fromkeys(register.notes), *work.notes(), *duties.notes()]
        # The work that met those deadlines may well be in the next file.
        if say_nothing_of_the_past(session, last_notice, result):
            result.warnings.append(
                "Nobody is mailed now about old findings or deadlines that have passed. The weekly digest chases "
                "whatever is still overdue or expired then, so import past work and record renewals before it."
            )
        note_import(session, f"{name}, as {rows.kind}", result, by)
        return result


def _adder(town: Town, rows: Rows, register: Register) -> Callable[[Row], None]:
    if rows.kind != "facilities":
        return partial(_ADDERS[rows.kind], register)
    codes = {code.casefold(): kind for code, kind in rows.choices.types.items()}
    sites = {row.fields["site"].casefold() for row in rows.all if "site" in row.fields}
    return partial(add_facility, register, codes=codes, types=read_checklists(town.home).facilities, named_sites=sites)
