"""Commands that keep a home safe."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.common import AsJson, DryRun, home_settings, live_town, operator, print_json, print_table

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="A new file. Without it, today's in the backup folder.")] = None,
) -> None:
    """Write the database, files and settings to one archive. The service can keep running."""
    from monitor.actions.operations.backups.taking import back_up, back_up_daily
    from monitor.actions.operations.backups.write import outside_home

    town = live_town()
    if file:
        back_up(town, file, operator())
    print(f"Wrote {file or back_up_daily(town)}. It holds the settings' passwords, so keep it private.")
    for path in outside_home(town.settings_file):
        print(f"Note: {path} is outside the home, so it is not in the backup.")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="What 'monitor backup' wrote.")]) -> None:
    """Bring a backup into an empty home. Nothing is sent until someone resumes it."""
    from monitor.actions.operations.backups.restore import restore as restore_backup

    label = restore_backup(file, home_settings(), operator())
    town = live_town()
    print(f"Restored the backup from {town.rules.calendar.words(label.made)}.\nDatabase: {town.database.name}")
    print("Sending is paused. Enter what has happened since, look at 'monitor outbox', and then run 'monitor resume'.")
    unset = [f"MONITOR_{name.upper()}" for name in label.from_environment if name not in town.settings_file.fixed]
    if unset:
        print(f"Note: these were set in the environment, so the backup does not hold them: {', '.join(unset)}.")
    if town.rules.settings.mqtt_url:
        print("Note: if the original still runs, remove mqtt_url before 'monitor serve', or this takes its readings.")


@app.command()
def resume(
    clock: Annotated[
        bool, typer.Option("--clock", help="Instead, accept a clock that is behind the database.")
    ] = False,
) -> None:
    """Let mail and alerts go again after a restore."""
    from monitor.actions.mail.deliver import resume_sending
    from monitor.actions.town import accept_clock

    if not clock:
        print("Sending is resumed." if resume_sending(live_town(), operator()) else "Sending was not paused.")
        return
    struck = accept_clock(live_town(), operator())
    print("The clock was not far behind." if struck is None else "The database now follows this clock.")
    if struck:
        print(f"Readings dated ahead of it are struck: {struck:,}. Enter any rain among them again, at its true time.")


@app.command("move-database")
def move_database(url: Annotated[str, typer.Argument(help="postgresql://user:password@host/name, empty.")]) -> None:
    """Copy the home's SQLite database to PostgreSQL, and use that from now on. Stop the service first."""
    from monitor.actions.operations.backups import moving

    town = live_town()
    print(f"The database is now {moving.move_database(town, url, operator())}, as {town.settings_file.path} says.")
    print(f"{town.database.name} is no longer used. Delete it once you are content.")


@app.command()
def rebuild(dry_run: DryRun = False) -> None:
    """Work out again all that follows from the facts, and say what differs. Mails nobody about the past."""
    from monitor.actions.operations.home import open_home
    from monitor.actions.operations.rebuild import rebuild as rebuild_town
    from monitor.cli.import_summary import print_drift

    town = open_home(home_settings(), as_stored=True)
    drift = rebuild_town(town, operator(), dry_run)
    print_drift(drift, town, dry_run)
    if drift.failed:
        raise typer.Exit(1)


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Check the database, stored answers, disk, scheduler, backups, mail and broker. Changes and sends nothing."""
    from monitor.actions.operations.doctor import examine

    findings = list(examine(home_settings()))
    if as_json:
        print_json([finding._asdict() for finding in findings])
    else:
        print_table("Health", ["Part", "State", "Detail"], findings)
    raise typer.Exit(1 if any(finding.state == "failed" for finding in findings) else 0)
