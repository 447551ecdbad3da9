"""Commands that put things in."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.common import AsJson, live_town, operator, print_json, print_table, short
from monitor.model.errors import BadInput, Problem, inside, unknown

if TYPE_CHECKING:
    from monitor.actions.imports import Imported
    from monitor.actions.town import Town

app = typer.Typer()
_MOST_LISTED = 40


@app.command()
def init() -> None:
    """Create or upgrade the home folder and database. Safe to repeat."""
    town = live_town(create=True)
    town.settings_file.write_example()
    print(f"Settings: {town.settings_file.path}\nDatabase: {town.database.name}\nRules:    {town.rules.pack.name}")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A records file, in YAML or JSON.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and store nothing.")] = False,
) -> None:
    """Load records and events, all or nothing. The same file again changes nothing."""
    from monitor.actions.imports import import_records
    from monitor.ingest.documents import read_document
    from monitor.model.records import Records

    document, town = read_document(file), live_town()
    with document.blamed():
        result = import_records(town, Records.parse(document.data, town.rules.calendar.zone), operator(), dry_run)
    _print_import(result, town, dry_run)


@app.command()
def readings(
    file: Annotated[Path, typer.Argument(help="A table of times and values, such as a CSV with 'at,value'.")],
    source: Annotated[str, typer.Option(help="The id of the gauge or sensor.")],
    timezone: Annotated[str | None, typer.Option(help="The zone of times with no offset. Default: the town's.")] = None,
    time_column: Annotated[str | None, typer.Option(help="The column with the times.")] = None,
    value_column: Annotated[str | None, typer.Option(help="The column with the values.")] = None,
    date_order: Annotated[str | None, typer.Option(help="mdy or dmy, for dates such as 3/4/2026.")] = None,
    as_json: AsJson = False,
) -> None:
    """Load a table of readings, all or nothing."""
    from monitor.actions.readings import find_source, load_readings
    from monitor.ingest.table import TableOptions, read_table

    given = {"timezone": timezone, "time_column": time_column, "value_column": value_column, "date_order": date_order}
    try:
        options = TableOptions.parse(given)
    except BadInput as error:
        raise BadInput.of(Problem((f"--{p.field.replace('_', '-')}",), p.cause) for p in error.problems) from None
    town = live_town()
    with town.view() as session:
        gauge = find_source(session, source)
    table = read_table(file, gauge, options, town.rules.calendar, town.clock())
    tally = load_readings(town, gauge, table.readings, f"{operator()}, from {ascii(file.name)[1:-1]}")
    if as_json:
        print_json(asdict(tally) | {"blank": table.blank})
        return
    times = [reading.at for reading in table.readings if reading.at]
    first, last = (short(town.rules.calendar.iso(at)) for at in (min(times), max(times)))
    print(
        f"{source}: {tally.stored} stored, {tally.repeated} repeated, {tally.corrected} corrected, {table.blank} blank."
    )
    print(f"They run from {first} to {last}. Values were read as {table.unit}, and plain times as {table.zone}.")


@app.command()
def corrections(
    accept: Annotated[str | None, typer.Option(metavar="SOURCE", help="Let this source's corrections count.")] = None,
    decline: Annotated[str | None, typer.Option(metavar="SOURCE", help="Keep this source's earlier values.")] = None,
    at: Annotated[str | None, typer.Option(help="Only the correction for this time.")] = None,
) -> None:
    """List, accept or decline the corrections that devices sent for old readings."""
    from monitor.actions.readings import review_corrections
    from monitor.cli.tables import print_corrections
    from monitor.model.times import parse_when
    from monitor.reports.gauges import correction_rows

    if accept and decline:
        raise BadInput("give --accept or --decline, not both")
    town = live_town()
    if source := accept or decline:
        with inside("--at"):
            instant = town.rules.calendar.start(parse_when(at, town.rules.calendar.zone)) if at else None
        count = review_corrections(town, source, instant, bool(accept), operator())
        print(f"{'Accepted' if accept else 'Declined'} {count}.")
    with town.view() as session:
        rows = correction_rows(session)
    print_corrections(rows) if rows else print("No correction is waiting.")


@app.command()
def token(
    role: Annotated[str, typer.Option(help="staff, director, finance or admin.")],
    name: Annotated[str | None, typer.Option(help="Who or what will use it. Shown with each event it records.")] = None,
) -> None:
    """Print a new API token. Only its hash is kept, so it cannot be shown again."""
    from monitor.actions.access import issue_token
    from monitor.model.fields import ROLES, as_text

    chosen = next((known for known in ROLES if known == role.lower()), None)
    if not chosen:
        raise BadInput(unknown("role", role, ROLES), "--role")
    with inside("--name"):
        name = as_text(name) if name else None
    print(issue_token(live_town(), chosen, name, operator()))


@app.command()
def password(email: Annotated[str, typer.Argument(help="The address of an active user.")]) -> None:
    """Print a one-time link at which this user can choose a password."""
    from monitor.actions.accounts import password_link

    print(password_link(live_town(), email, operator()))


def _print_import(result: "Imported", town: "Town", dry_run: bool) -> None:
    from monitor.reports.mail import stages_in_words

    calendar, now = town.rules.calendar, town.clock()
    added = Counter(change.noun for change in result.changes if change.fields is None)
    changed = [change for change in result.changes if change.fields is not None]
    if dry_run:
        print("Dry run: nothing was stored. This is what would happen.")
    print(f"{added.total()} added, {len(changed)} changed, {result.unchanged} unchanged.")
    names = {noun: [c.id for c in result.changes if c.noun == noun and c.fields is None] for noun in added}
    print_table("Added", ["Kind", "Count", "Ids"], ([noun, len(ids), _some(ids)] for noun, ids in names.items()))
    print_table(
        "Changed",
        ["Kind", "Id", "Fields", "Applies from"],
        ([c.noun, c.id, ", ".join(c.fields or []), c.applies_from or ""] for c in changed),
    )
    if any(change.applies_from for change in changed):
        print("Periods due before that day stand. To correct them too, give the record an earlier 'amended' date.")
    count = len(result.obligations)
    print_table(
        f"Obligations: {count}" + (f", of which the first {_MOST_LISTED}" if count > _MOST_LISTED else ""),
        ["Id", "Due", "Status", "Before"],
        (
            [
                new.id,
                short(calendar.iso(new.due)),
                new.status(now),
                f"{old.status(now)}, due {short(calendar.iso(old.due))}" if old else "(new)",
            ]
            for old, new in result.obligations[:_MOST_LISTED]
        ),
    )
    print_table(
        "Would be mailed" if dry_run else "To be mailed at the next tick",
        ["To", "About"],
        ([to, stages_in_words(stages)] for to, stages in result.mail.items()),
    )
    if not result.mail:
        print(f"\nNobody {'would' if dry_run else 'will'} be mailed because of this.")
    for warning in result.warnings:
        print(f"Note: {warning}")


def _some(names: list[str]) -> str:
    return ", ".join(names[:8]) + (", ..." if len(names) > 8 else "")
