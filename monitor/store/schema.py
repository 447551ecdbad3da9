"""Creating the database and bringing it up to date, through Alembic."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from monitor.model.errors import BadInput
from monitor.store.database import Database

if TYPE_CHECKING:
    from alembic.config import Config

_MIGRATIONS = Path(__file__).parent / "migrations"


def revisions() -> list[str]:
    """Read from the file names, since importing Alembic would slow every command."""
    return sorted(path.name.partition("_")[0] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision(db: Connection) -> str | None:
    """None for a new database."""
    if not inspect(db).has_table("alembic_version"):
        return None
    found: str | None = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found and found not in revisions():
        raise BadInput("the database was written by a newer release of stormwater-monitor; upgrade to open it")
    return found


def is_current(database: Database) -> bool:
    with database.read() as db:
        return revision(db) == revisions()[-1]


def is_outdated(database: Database) -> bool:
    with database.read() as db:
        return revision(db) in revisions()[:-1]


def alembic_config(db: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(database: Database, to: str | None = None) -> None:
    if is_current(database):
        return
    from alembic import command

    with database.engine.connect() as db:
        if database.is_sqlite:
            # SQLite alters a table by copying it, and with foreign keys on that would delete its children.
            db.exec_driver_sql("PRAGMA foreign_keys=OFF")
        try:
            database.lock(db)
            command.upgrade(alembic_config(db), to or "head")
            if database.is_sqlite and db.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise RuntimeError("the upgrade broke a foreign key, and was undone")
            db.commit()
        finally:
            db.rollback()
            if database.is_sqlite:
                db.exec_driver_sql("PRAGMA foreign_keys=ON")
