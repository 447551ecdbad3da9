"""What the commands share: the live town, and ways of printing."""

import getpass
import json
import os
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from monitor.model.errors import BadInput, quoted

if TYPE_CHECKING:
    from monitor.actions.town import Town
    from monitor.ingest.settings import SettingsFile

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and store nothing.")]
_ROWS_TO_A_HEADER = 2000
"""Laying out a row takes 10 kB."""
_COLOURS = {
    "overdue": "red",
    "failed": "red",
    "suspect": "red",
    "silent": "red",
    "missed": "yellow",
    "late": "yellow",
    "warning": "yellow",
}


def home_settings() -> "SettingsFile":
    """No database is needed for these."""
    from monitor.ingest.settings import SettingsFile, home_folder

    return SettingsFile(home_folder(os.environ), os.environ)


def live_town(create: bool = False) -> "Town":
    from monitor.actions.operations.home import open_home

    return open_home(home_settings(), create)


def say_if_paused(town: "Town") -> None:
    from monitor.store.mail import holds, outbox

    with town.view() as session:
        paused = outbox.paused_because(session.db)
        if paused:
            print(f"Sending is paused, because {paused}. To go on, run 'monitor resume'.")
        held = holds.trouble(session.db)
        if held:
            print(f"Mail cannot go, and waits: {held}")


def operator() -> str:
    try:
        return f"{getpass.getuser()}, at the command line"
    except (KeyError, OSError):  # A container's user may have no name.
        return "the command line"


def pairs(given: Sequence[str] | None, option: str) -> dict[str, str]:
    """Of an option that is repeated as NAME=VALUE."""
    found: dict[str, str] = {}
    for name, equals, value in (one.partition("=") for one in given or ()):
        if not equals or found.setdefault(name.strip(), value.strip()) != value.strip():
            raise BadInput(f"{quoted(name)} should be given once, as NAME=VALUE", option)
    return found


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints nothing if there are no rows. Users' text is never taken for markup."""
    heading = [Text(f"\n{title}", "bold")]
    rows = iter(rows)
    for some in iter(lambda: list(islice(rows, _ROWS_TO_A_HEADER)), []):
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for column in table.columns:
            column.overflow = "fold"
        for row in some:
            table.add_row(*(Text("" if cell is None else str(cell), _COLOURS.get(str(cell), "")) for cell in row))
        # A pipe has no width, and ids must stay whole there.
        console = Console() if Console().is_terminal else Console(width=250)
        console.print(*heading, table)
        heading = []


def short(iso: str | None) -> str:
    """A date or instant of the report, as local time to the minute."""
    return f"{datetime.fromisoformat(iso):%Y-%m-%d %H:%M}" if iso and "T" in iso else iso or ""


def write_new(file: Path, content: bytes) -> None:
    """It overwrites nothing."""
    try:
        with file.open("xb") as opened:
            opened.write(content)
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}") from None
