"""Commands that set up a home and let people in."""

from typing import Annotated

import typer

from monitor.cli.common import live_town, operator
from monitor.model.errors import BadInput, inside, unknown

app = typer.Typer()


@app.command()
def init() -> None:
    """Create or upgrade the home folder and database. Safe to repeat."""
    town = live_town(create=True)
    town.settings_file.write_example()
    print(f"Settings: {town.settings_file.path}\nDatabase: {town.database.name}\nRules:    {town.rules.pack.name}")


@app.command()
def token(
    role: Annotated[str, typer.Option(help="staff, director, finance or admin.")],
    name: Annotated[str | None, typer.Option(help="Who or what will use it. Shown with each event it records.")] = None,
) -> None:
    """Print a new API token. Only its hash is kept, so it cannot be shown again."""
    from monitor.actions.access.tokens import issue_token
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
    from monitor.actions.access.accounts import password_link

    print(password_link(live_town(), email, operator()))
