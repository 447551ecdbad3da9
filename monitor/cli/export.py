"""The command that writes everything out."""

from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from monitor.cli.common import live_town, operator

app = typer.Typer()


@app.command()
def export(path: Annotated[Path, typer.Argument(help="A new folder, or a new file whose name ends in .zip.")]) -> None:
    """Write all records, history, readings and files in open formats, with no secrets."""
    from monitor.actions.operations.export.write import write_export

    written = write_export(live_town(), path, operator())
    print(f"Wrote {written.files:,} files to {path}. README.txt says what they are.")
    print(f"To load them into an empty home: monitor import {quote(str(path))}")
    for note in written.notes:
        print(f"Note: {note}")
