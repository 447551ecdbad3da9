"""Commands that write reports."""

import typer

app = typer.Typer()
