"""The command that writes everything out."""

import typer

app = typer.Typer()
