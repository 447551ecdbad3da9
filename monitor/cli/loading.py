"""Commands that put things in."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.common import live_town, operator, print_table, short
from monitor.model.errors import BadInput, inside, unknown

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
    from monitor.actions.imports import import_file

    town = live_town()
    _print_import(import_file(town, file, operator(), dry_run), town, dry_run)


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
