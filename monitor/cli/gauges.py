"""Commands for gauges and sensors."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.common import AsJson, DryRun, live_town, operator, print_json, print_table, short
from monitor.cli.import_summary import print_effect
from monitor.model.errors import BadInput, Doubtful, Problem, inside

app = typer.Typer()


@app.command()
def readings(
    file: Annotated[Path, typer.Argument(help="A logger's or agency's file, or a CSV or XLSX of times and values.")],
    source: Annotated[str, typer.Option(help="The id of the gauge or sensor.")],
    timezone: Annotated[str | None, typer.Option(help="The zone of the times, if the file states none.")] = None,
    unit: Annotated[str | None, typer.Option(help="The unit of the values, if the file states none.")] = None,
    time_column: Annotated[str | None, typer.Option(help="The column with the times.")] = None,
    value_column: Annotated[str | None, typer.Option(help="The column with the values.")] = None,
    date_order: Annotated[str | None, typer.Option(help="mdy, dmy or ymd, for dates such as 3/4/2026.")] = None,
    kind: Annotated[
        str | None, typer.Option(help="increment or counter, if the file's rain is not the source's.")
    ] = None,
    station: Annotated[str | None, typer.Option(help="The station to take, if the file has several.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet to take, if the workbook has several.")] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    same_time: Annotated[str | None, typer.Option(help="add or last, for rows of rain that share a time.")] = None,
    tell_owners: Annotated[bool, typer.Option("--tell-owners", help="Even of storms that are long past.")] = False,
    confirmed: Annotated[bool, typer.Option("--confirmed", help="Even if its rain seems to be on record.")] = False,
) -> None:
    """Load a file of readings, all or nothing."""
    from monitor.actions.gauges.reading_files import load_file
    from monitor.actions.gauges.readings import find_source
    from monitor.ingest.files.layout import TableOptions
    from monitor.ingest.files.table import LARGEST_MB
    from monitor.ingest.text import read_bytes

    given = {"timezone": timezone, "time_column": time_column, "value_column": value_column, "date_order": date_order}
    given["same_time"] = same_time
    try:
        options = TableOptions.parse(given | {"unit": unit, "kind": kind, "station": station, "sheet": sheet})
    except BadInput as error:
        raise BadInput.of(Problem((f"--{p.field.replace('_', '-')}",), p.cause) for p in error.problems) from None
    town = live_town()
    with town.view() as session:
        gauge = find_source(session, source)
    content = read_bytes(file, LARGEST_MB)
    try:
        loaded = load_file(
            town, gauge, str(file), content, options, operator(), dry_run, _show_progress, tell_owners, confirmed
        )
    except Doubtful as doubt:
        raise BadInput(f"{doubt.problems[0]}. If it is other rain after all, add --confirmed.") from None
    number = None if dry_run else loaded.number
    if as_json:
        table = loaded.table
        skipped = {"skipped": table.skipped.total(), "blank": table.skipped["with no value"]}
        effect = {"upload": number, "obligations": len(loaded.effect.obligations), "mail": loaded.effect.mail}
        notes = table.notes + loaded.effect.warnings
        print_json(asdict(loaded.tally) | skipped | {"format": table.format, "notes": notes} | effect)
    else:
        print(*(["Dry run: nothing was stored."] if dry_run else []), *loaded.lines, sep="\n")
        print_effect(loaded.effect, town, dry_run)
        if number:
            print(f"To take it back: monitor undo-upload {number}")


@app.command()
def uploads(source: Annotated[str | None, typer.Option(help="Only this gauge's or sensor's.")] = None) -> None:
    """List the files of readings that were loaded, newest first."""
    from monitor.actions.gauges.readings import find_source
    from monitor.store.gauges.uploads import newest_first

    with live_town().view() as session:
        found = newest_first(session.db, source and find_source(session, source).id)
        iso = session.rules.calendar.iso
    rows = [
        [
            r.number,
            r.source,
            r.name,
            r.summary,
            short(iso(r.made_at)),
            r.made_by,
            r.undone_at and short(iso(r.undone_at)),
        ]
        for r in found
    ]
    print_table("Uploads", ["Number", "Source", "File", "Readings", "When", "By", "Undone"], rows)
    if not rows:
        print("No upload is on record.")


@app.command()
def undo_upload(
    number: Annotated[int, typer.Argument(help="From 'monitor uploads'.")], dry_run: DryRun = False
) -> None:
    """Take back a file of readings, and withdraw what it triggered."""
    from monitor.actions.gauges import reading_files

    town = live_town()
    lines, effect = reading_files.undo_upload(town, number, operator(), dry_run)
    print(*(["Dry run: nothing was stored."] if dry_run else []), *lines, sep="\n")
    print_effect(effect, town, dry_run)


def _show_progress(done: int, rows: int) -> None:
    """For a log. A terminal shows each step by itself."""
    if not sys.stderr.isatty():
        print(f"Read {done:,} of {rows:,} rows{'; storing them...' if done == rows else ''}", file=sys.stderr)


@app.command()
def corrections(
    accept: Annotated[str | None, typer.Option(metavar="SOURCE", help="Let this source's corrections count.")] = None,
    decline: Annotated[str | None, typer.Option(metavar="SOURCE", help="Keep this source's earlier values.")] = None,
    at: Annotated[str | None, typer.Option(help="Only the correction for this time.")] = None,
) -> None:
    """List, accept or decline the corrections that devices sent for old readings."""
    from monitor.actions.gauges.readings import review_corrections
    from monitor.cli.tables import print_corrections
    from monitor.model.times import parse_when
    from monitor.reports.gauges.gauge_status import correction_rows

    if accept and decline:
        raise BadInput("give --accept or --decline, not both")
    town = live_town()
    source = accept or decline
    if source:
        with inside("--at"):
            instant = town.rules.calendar.start(parse_when(at, town.rules.calendar.zone)) if at else None
        count = review_corrections(town, source, instant, bool(accept), operator())
        print(f"{'Accepted' if accept else 'Declined'} {count}.")
    with town.view() as session:
        rows = correction_rows(session)
    if rows:
        print_corrections(rows)
    else:
        print("No correction is waiting.")


@app.command()
def acl() -> None:
    """Print Mosquitto's access rules: the service reads all, and each device writes only its own topic."""
    from monitor.reports.gauges.device_setup import access_rules

    with live_town().view() as session:
        print(access_rules(session))
