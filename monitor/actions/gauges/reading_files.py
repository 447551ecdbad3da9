"""Loads a file of readings, all or nothing, or undoes that, and says what it did."""

from dataclasses import dataclass, field

from monitor.actions.gauges.files.effect import Effect, rain_in_words
from monitor.actions.gauges.files.fitting import fit_in
from monitor.actions.gauges.files.leaving import make_ready, take_out
from monitor.actions.gauges.files.storing import LEASE, Storing, given_up_on_error
from monitor.actions.gauges.files.turns import FEW_ROWS, InOne, Turns, has_little_effect, turns_for
from monitor.actions.gauges.intake import Tally, queue_sources
from monitor.actions.gauges.readings import find_source
from monitor.actions.records.imports import Imported
from monitor.actions.town import Town
from monitor.ingest.files.instants import Progress
from monitor.ingest.files.layout import TableOptions
from monitor.ingest.files.read import Table
from monitor.ingest.files.table import read_table
from monitor.model.errors import BadInput, Doubtful
from monitor.model.fields import counted
from monitor.model.gauges.sources import Source
from monitor.model.gauges.uploads import Upload
from monitor.progress import step
from monitor.store.access import audit
from monitor.store.gauges import hidden, readings, uploads
from monitor.store.obligations import reconcile_queue
from monitor.store.session import Session


@dataclass(frozen=True)
class Loaded:
    tally: Tally
    table: Table
    lines: list[str]
    """The summary, in words."""
    effect: Imported = field(default_factory=Imported)
    number: int | None = None
    """By which it can be undone."""


def load_file(
    town: Town,
    source: Source,
    name: str,
    content: bytes,
    options: TableOptions,
    by: str,
    dry_run: bool,
    progress: Progress,
    tell_owners: bool = False,
    confirmed: bool = False,
) -> Loaded:
    """`tell_owners`: even of storms long past. `confirmed`: even if its rain seems to be on record already."""
    calendar = town.rules.calendar
    with step("Reading the file"):
        table = read_table(name, content, source, options, calendar, town.clock(), progress)
    rows = table.totals or table.readings
    first = rows.first
    last = rows.last
    with town.view() as session:
        is_small = len(rows) <= FEW_ROWS and has_little_effect(session, source.id, first)
    del rows
    with turns_for(town, is_small, dry_run) as turns:
        effect = Effect(turns, source, first, tell_owners, last)
        tally, number = _store(turns, source, name, table, by, effect, confirmed)
        imported = effect.finish()
        if effect.leaves_untold:
            imported.warnings.append("To mail them all the same, load the file with --tell-owners.")
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in table.skipped.items() if count)
        lines = [
            f"{source.id}: {tally}, {table.skipped.total():,} skipped{f' ({reasons})' if reasons else ''}.",
            f"The file is {table.format}, from {calendar.words(first)} to {calendar.words(last)}.",
            *rain_in_words(turns, source, effect),
        ]
    return Loaded(tally, table, lines + table.notes, imported, number)


def load_table(town: Town, source: Source, name: str, table: Table, by: str) -> None:
    """For a scenario, which cannot be asked: the source's kind decides, and a later row corrects an earlier one."""
    table.questions.clear()
    with town.change() as session:
        _store(InOne(session), source, name, table, by, None, confirmed=True)


def undo_upload(town: Town, number: int, by: str, dry_run: bool = False) -> tuple[list[str], Imported]:
    """Returns a summary in words, and the effect."""
    with town.view() as session:
        upload = _standing(session, number)
        source = find_source(session, upload.source)
        is_long = readings.time_after(session.db, source.id, FEW_ROWS, upload.first, upload.last)
        is_small = not is_long and has_little_effect(session, source.id, upload.first)
    with turns_for(town, is_small, dry_run) as turns:
        with turns.view() as session:
            _standing(session, number)  # Someone else may have had the turn before.
        effect = Effect(turns, source, upload.first, tell_of_past=False, last=upload.last)
        leaving = make_ready(turns, source, [upload])
        with turns.change() as session:
            effect.begin(session, take_out(session, source, leaving, by))
            audit.add(session, by, "undid an upload to", "source", source.id, f"{number}, {upload.name}")
        imported = effect.finish()
        count = counted(leaving.count, "reading")
        lines = [f"{source.id}: {count} of {upload.name} taken out, but for any that another file has."]
        return lines + rain_in_words(turns, source, effect), imported


def _standing(session: Session, number: int) -> Upload:
    upload = uploads.one(session.db, number)
    if not upload:
        raise BadInput(f"no upload has the number {number}")
    if upload.undone_at:
        raise BadInput(f"{upload.name} was already undone, on {session.rules.calendar.words(upload.undone_at)}")
    return upload


def _store(
    turns: Turns, source: Source, name: str, table: Table, by: str, effect: Effect | None, confirmed: bool
) -> tuple[Tally, int | None]:
    """Returns the tally, and the upload's number if it is kept."""
    with turns.change() as session:
        hidden.give_up(session.db, source.id)  # With the turn at files ours, any other has lost its loader.
        upload = _upload_of(session, source, name, table, by)
        same = _same_file(session, source, table)
        hidden.hide(session.db, upload, session.now + LEASE)
        reconcile_queue.mark_for_later(session.db, "source", [source.id])
    with given_up_on_error(turns, source):
        leaving = make_ready(turns, source, [one for one in same if one.outline != upload.outline])
        for earlier in leaving.uploads:
            table.notes.append(f"It takes the place of upload {earlier.number}, the same file read another way.")
        if leaving.struck:
            table.notes.append(
                f"Readings of that upload that staff had struck, and that now count: {leaving.struck:,}."
            )
        with turns.view() as session:
            stored, moved, doubt = fit_in(session, source, table, upload, leaving)
        objection = BadInput(f"{name}: {table.questions[0]}") if table.questions else None
        objection = objection or (Doubtful(f"{name}: {doubt}") if doubt and not confirmed else None)
        storing = Storing(source, upload, leaving, objection)
        storing.write(turns, table.readings, stored)
        struck = stored[stored.with_verdict("struck")]
        del stored
        is_kept = storing.has_news or bool(leaving.uploads) or not same
        if is_kept:
            storing.keep(turns, table.totals)
        with turns.change() as session:
            since = min(take_out(session, source, leaving, by), storing.show(session, moved))
            if is_kept:
                uploads.add(session.db, upload._replace(summary=str(storing.tally)))
            if effect:
                effect.begin(session, since)
                audit.add(session, by, "loaded readings", "source", source.id, f"rows: {len(table.readings)}")
            else:
                queue_sources(session, {source.id: since})
    repeats = table.readings.last_of_each().has(struck.times, struck.values).sum() if struck else 0
    if repeats:
        table.notes.append(f"Repeats of struck readings: {repeats:,}. They count only if you restore them.")
    return storing.tally, upload.number if is_kept else None


def _upload_of(session: Session, source: Source, name: str, table: Table, by: str) -> Upload:
    number = uploads.next_number(session.db)
    name = "".join(filter(str.isprintable, name.rpartition("/")[2]))[-100:]
    rows = table.totals or table.readings
    first = rows.first
    last = rows.last
    outline = (first.timestamp(), last.timestamp(), table.totals_kind, table.readings.total)
    origin = f"{by}, from {ascii(name)[1:-1]} (upload {number})"
    return Upload(
        number, source.id, name, origin, table.digest, repr(outline), table.totals_kind, first, last, session.now, by
    )


def _same_file(session: Session, source: Source, table: Table) -> list[Upload]:
    return [one for one in uploads.standing(session.db, source.id) if one.digest == table.digest]
