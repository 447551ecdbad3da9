"""Commands that merge records, and that undo a merge or an import."""

from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.common import DryRun, live_town, operator, print_table, short
from monitor.cli.import_summary import print_effect

if TYPE_CHECKING:
    from monitor.actions.records.corrections import Corrected
    from monitor.actions.town import Town

app = typer.Typer()


@app.command()
def merge(
    kind: Annotated[str, typer.Argument(help="facility, site or party.")],
    old: Annotated[str, typer.Argument(help="The id of the one that goes.")],
    kept: Annotated[str, typer.Argument(help="The id of the one that stays.")],
    reason: Annotated[str, typer.Option(help="For the audit trail.")] = "Entered twice",
    with_site: Annotated[bool, typer.Option("--with-site", help="Merge two facilities' sites too.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Merge one facility, site or party into another, with its history."""
    from monitor.actions.records.merging.merge import merge_records

    town = live_town()
    result = merge_records(town, kind.lower(), old, kept, reason, operator(), with_site, dry_run)
    _print(result, town, dry_run)
    if not dry_run:
        print(f"To undo it: monitor undo-merge {result.number}")


@app.command()
def merges() -> None:
    """List the merges, newest first."""
    from monitor.store.records.merges import every

    with live_town().view() as (db, rules, _):
        iso = rules.calendar.iso
        rows = [
            [m.number, m.kind, m.old, m.kept, short(iso(m.made_at)), m.made_by, m.undone_at and short(iso(m.undone_at))]
            for m in reversed(every(db))
        ]
    print_table("Merges", ["Number", "Kind", "Old", "Kept", "When", "By", "Undone"], rows)
    if not rows:
        print("Nothing has been merged.")


@app.command()
def undo_merge(number: Annotated[int, typer.Argument(help="From 'monitor merges'.")], dry_run: DryRun = False) -> None:
    """Part two records that were merged by mistake."""
    from monitor.actions.records.merging import unmerge

    town = live_town()
    _print(unmerge.undo_merge(town, number, operator(), dry_run), town, dry_run)


@app.command()
def imports() -> None:
    """List the imports that stored something, newest first."""
    from monitor.store.records.import_runs import newest_first

    with live_town().view() as (db, rules, _):
        iso = rules.calendar.iso
        rows = [
            [r.number, r.name, r.summary, short(iso(r.made_at)), r.made_by, r.undone_at and short(iso(r.undone_at))]
            for r in newest_first(db)
        ]
    print_table("Imports", ["Number", "File", "Stored", "When", "By", "Undone"], rows)
    if not rows:
        print("No import is on record.")


@app.command()
def undo_import(
    number: Annotated[int, typer.Argument(help="From 'monitor imports'.")], dry_run: DryRun = False
) -> None:
    """Take back all that one import stored, unless later work rests on it."""
    from monitor.actions.records.undoing import undo

    town = live_town()
    _print(undo.undo_import(town, number, operator(), dry_run=dry_run), town, dry_run)


def _print(result: "Corrected", town: "Town", dry_run: bool) -> None:
    if dry_run:
        print("Dry run: nothing was stored. This is what would happen.")
    print(*result.notes, sep="\n")
    print_effect(result, town, dry_run)
