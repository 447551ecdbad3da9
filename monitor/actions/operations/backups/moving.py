"""Moves a home from SQLite to PostgreSQL."""

from contextlib import closing

from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.model.settings import Settings
from monitor.store.access import audit
from monitor.store.database import Database
from monitor.store.operations import copying


def move_database(town: Town, url: str, by: str) -> str:
    """Returns where it now is. The SQLite file is left as it was."""
    settings = town.settings_file
    if "database_url" in settings.fixed:
        raise BadInput("MONITOR_DATABASE_URL is set. Unset it for this command, which moves the home's own database")
    if not town.database.is_sqlite:
        raise BadInput(f"the database is already {town.database.name}. To move it again, back it up and restore it")
    Settings.parse({"database_url": url})
    with closing(Database(url)) as target:
        if target.is_sqlite:
            raise BadInput("the address should start with postgresql://")
        with copying.alone(town.database):
            if not copying.fill(target, town.database):
                raise BadInput(f"{target.name} is in use. Make an empty database for this")
            settings.save({"database_url": url}, settings.edition)
        with Town(target, settings).change() as session:
            audit.add(session, by, "moved", "everything", detail=f"to {target.name}")
        return target.name
