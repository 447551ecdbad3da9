"""Copies a whole database, between SQLite and PostgreSQL in either direction."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Date, DateTime, MetaData, Table, event, func, select
from sqlmodel.sql.sqltypes import UTCDateTime

from monitor.model.errors import BadInput
from monitor.store import schema
from monitor.store.database import Database, insert_plain

# Starting the service writes to these, before anyone has entered anything.
_NOBODYS_WORK = {"meta", "look", "pass", "attempt", "heard"}


def is_unused(database: Database) -> bool:
    with database.read() as db:
        return _is_unused(db)


def snapshot(source: Database, file: Path) -> None:
    """Writes one moment of it to a new SQLite file, and holds up no writer. It may be from an earlier release."""
    if source.is_sqlite:
        source.copy_to(file).close()
        return
    with source.read() as db, closing(Database.in_file(file)) as copy:
        schema.upgrade(copy, to=schema.revision(db))
        with copy.write() as out:
            copy_rows(db, out)
            out.commit()


def fill(target: Database, source: Database) -> bool:
    """Makes it a copy of an up-to-date SQLite database, all or nothing. Returns False if it was in use."""
    if not is_unused(target):
        return False
    if target.is_sqlite:
        try:
            with closing(sqlite3.connect(source.name)) as rows, closing(sqlite3.connect(target.name)) as out:
                rows.backup(out)
        except sqlite3.Error as error:
            raise OSError(f"cannot write {target.name}: {error}") from None
        return True
    schema.upgrade(target)
    with source.read() as db, target.write() as out_db:
        if not _is_unused(out_db):  # Again, now that no other writer can come between.
            return False
        copy_rows(db, out_db)
        out_db.commit()
    return True


@contextmanager
def alone(database: Database) -> Iterator[None]:
    """For SQLite only. A running service would go on writing to it after the copy, and that would be lost."""
    database.close()
    with closing(sqlite3.connect(database.name, timeout=1, isolation_level=None)) as db:
        try:  # This is refused while anyone else has the file open.
            db.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.OperationalError:
            raise BadInput("the database is open in another process; stop 'monitor serve' first") from None
    with database.write():
        yield


def _is_unused(db: Connection) -> bool:
    return not any(db.execute(select(t).limit(1)).first() for t in _tables(db) if t.name not in _NOBODYS_WORK)


def _tables(db: Connection) -> list[Table]:
    """As the database has them, which may not be as this release defines them. Parents come first."""
    found = MetaData()
    event.listen(found, "column_reflect", _keep_utc)
    found.reflect(db)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def _keep_utc(_: object, __: object, column: dict[str, Any]) -> None:
    """SQLite stores no zone, and PostgreSQL would answer in its own."""
    if isinstance(column["type"], DateTime):
        column["type"] = UTCDateTime()


def copy_rows(source: Connection, target: Connection) -> None:
    originals = {table.name: table for table in _tables(source)}
    for table in _tables(target):
        if table.name in _NOBODYS_WORK:
            target.execute(table.delete())
        columns = select(*(originals[table.name].c[column.name] for column in table.c))
        has_times = any(isinstance(column.type, UTCDateTime | Date) for column in table.c)
        with source.execute(columns, execution_options={"yield_per": 10_000}) as rows:
            for batch in rows.partitions():
                if target.dialect.name == "postgresql" or not has_times:  # Only its driver takes times as they are.
                    insert_plain(target, table, map(tuple, batch))
                else:
                    target.execute(table.insert(), [row._asdict() for row in batch])
        numbered = table.autoincrement_column if target.dialect.name == "postgresql" else None
        if numbered is not None:
            counter = func.pg_get_serial_sequence(table.name, numbered.name)
            target.execute(select(func.setval(counter, func.max(numbered))))
