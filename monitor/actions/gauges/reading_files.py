"""Loads a file of readings, all or nothing, and says what it did."""

from dataclasses import dataclass

from monitor.actions.gauges.intake import Tally
from monitor.actions.gauges.readings import load_readings
from monitor.actions.town import Town
from monitor.ingest.files.instants import Progress
from monitor.ingest.files.layout import TableOptions
from monitor.ingest.files.table import Table, read_table
from monitor.model.gauges.sources import Source
from monitor.store.gauges import readings


@dataclass(frozen=True)
class Loaded:
    tally: Tally
    table: Table
    lines: list[str]
    """The summary, in words."""


def load_file(
    town: Town,
    source: Source,
    name: str,
    content: bytes,
    options: TableOptions,
    by: str,
    dry_run: bool,
    progress: Progress,
) -> Loaded:
    calendar = town.rules.calendar
    table = read_table(name, content, source, options, calendar, town.clock(), progress)
    origin = f"{by}, from {ascii(name.rpartition('/')[2][-100:])[1:-1]}"
    tally = load_readings(town, source, table.readings, origin, dry_run=dry_run)
    times = [reading.at for reading in table.readings if reading.at]
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in table.skipped.items() if count)
    lines = [
        f"{source.id}: {tally}, {table.skipped.total():,} skipped{f' ({reasons})' if reasons else ''}.",
        f"The file is {table.format}, from {calendar.words(min(times))} to {calendar.words(max(times))}.",
    ]
    with town.view() as session:
        stored = readings.at_instants(session.db, source.id, set(times)) if tally.repeated else ()
        struck = sum(row.state == "counts" and row.verdict == "struck" for row in stored)
        if struck:
            table.notes.append(f"Repeats of struck readings: {struck:,}. They count only if you restore them.")
    return Loaded(tally, table, lines + table.notes)
