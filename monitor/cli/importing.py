"""Commands that bring records in."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.common import DryRun, live_town, operator, pairs, print_table
from monitor.cli.import_summary import print_import
from monitor.model.errors import BadInput, Problem

if TYPE_CHECKING:
    from monitor.ingest.sheets.rows import Rows

app = typer.Typer()
_KINDS = "facilities, sites, parties, agreements, duties, guarantees or work"
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".geojson")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A records file or full export; with --as, CSV, XLSX or GeoJSON.")],
    kind: Annotated[str | None, typer.Option("--as", help=f"What its rows are: {_KINDS}.")] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--map", metavar="FIELD=COLUMN", help="The column of a field, or none.")
    ] = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", metavar="CODE=TYPE", help="The facility type that a code means.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="Of a workbook.")] = None,
    date_order: Annotated[str | None, typer.Option(help="mdy or dmy, if the file's dates do not show it.")] = None,
    dry_run: DryRun = False,
) -> None:
    """Load records, all or nothing. The same file again changes nothing."""
    from monitor.actions.records.imports import import_file
    from monitor.actions.records.sheets.load import import_rows
    from monitor.ingest.sheets.columns import kind_named
    from monitor.ingest.sheets.opening import LARGEST_MB, open_table
    from monitor.ingest.sheets.rows import Choices, Rows
    from monitor.ingest.text import read_bytes
    from monitor.model.fields import as_word

    if not kind:
        if columns or types or sheet or date_order or file.suffix.lower() in _TABLES:
            raise BadInput(f"{file}: say what its rows are with --as: {_KINDS}")
        town = live_town()
        print_import(import_file(town, file, operator(), dry_run), town, dry_run)
        return
    order = date_order and date_order.lower()
    if order not in (None, "mdy", "dmy"):
        raise BadInput("should be mdy or dmy", "--date-order")
    chosen = {as_word(field): column for field, column in pairs(columns, "--map").items()}
    choices = Choices(chosen, pairs(types, "--type"), "dmy" if order == "dmy" else "mdy" if order else None)
    kind = kind_named(kind)
    content = read_bytes(file, LARGEST_MB)
    town = live_town()
    try:
        table = open_table(content, kind, chosen.values(), sheet)
        if table.sheets and not table.sheet:
            raise BadInput(f"several sheets could hold {kind}; choose with --sheet: {', '.join(table.sheets[:12])}")
        rows = Rows(table, kind, choices)
        result = import_rows(town, rows, operator(), dry_run, file.name)
    except BadInput as error:
        hints = (f"{one}, with --map {one.field}=COLUMN" if one.place else str(one) for one in error.problems)
        raise BadInput.of(Problem((), f"{file}: {hint}") for hint in hints) from None
    print_import(result, town, dry_run)
    _print_columns(rows)


@app.command()
def blank(
    kind: Annotated[str, typer.Argument(help=f"{_KINDS.capitalize()}.")],
    file: Annotated[Path, typer.Argument(help="The XLSX file to make.")],
) -> None:
    """Write a blank workbook that shows what to fill in."""
    from monitor.ingest.sheets.columns import kind_named
    from monitor.reports.records.blank_workbooks import blank_workbook

    content = blank_workbook(kind_named(kind))
    try:
        with file.open("xb") as opened:
            opened.write(content)
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}") from None
    print(f"Fill in {file}, then run: monitor import {file} --as {kind.lower()}")


def _print_columns(rows: "Rows") -> None:
    first = rows.all[0].fields if rows.all else {}
    shown = {field: "; ".join(value) if isinstance(value, list) else value for field, value in first.items()}
    table = ([field, column, shown.get(field)] for field, column in rows.columns.items())
    print_table("Columns", ["Field", "Read from", f"First {rows.table.noun}"], table)
    if rows.kept:
        print(f"Kept as they are: {', '.join(rows.kept)}.")
