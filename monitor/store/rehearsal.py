"""A transaction that can write anything, takes no write lock, and changes nothing.

Before a table is first written, it is copied to a temporary table of the same name. Both databases then take the name
to mean the copy, which only this connection sees. So the code that is rehearsed is the code that runs in earnest.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, event

from monitor.store import hidden_rows, tables
from monitor.store.database import Database

_SHADOWED = "shadowed"
_ASIDE = "aside"
_WRITES = re.compile(r'(?:INSERT (?:OR \w+ )?INTO|^COPY|DELETE FROM|(?<!DO )UPDATE) "?(\w+)')
_ROW_LOCK = re.compile(r" FOR (?:NO KEY )?(?:UPDATE|SHARE)(?: OF \S+)?(?: SKIP LOCKED| NOWAIT)?")
_FOREIGN_KEY = re.compile(r",\s*(?:CONSTRAINT \S+ )?FOREIGN KEY ?\(.*?\) REFERENCES \S+ \(.*?\)")


@contextmanager
def rehearse(database: Database) -> Iterator[Connection]:
    """It sees the database as it was at the start. Copying costs time, so it does not suit a form's preview."""
    if database.is_in_memory:  # There is one connection, and nobody to hold up.
        with database.write() as db:
            yield db
        return
    with database.engine.connect() as db:
        db.detach()  # Its copies go when it closes, and meanwhile it takes no place in the pool.
        if database.is_sqlite:
            db.exec_driver_sql("PRAGMA temp.cache_size = -32000")
            db.exec_driver_sql("BEGIN")
        else:
            driver: Any = db.connection.dbapi_connection
            driver.prepare_threshold = None  # A prepared statement would go on meaning the real table.
            db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        db.exec_driver_sql("SELECT count(*) FROM meta").all()  # The view is fixed by the first read.
        for name in hidden_rows.queries(hidden_rows.spans(db)):  # The copies are without those.
            _copy_on_sqlite(db, name)
        db.info[_SHADOWED] = set()
        event.listen(db, "before_cursor_execute", _divert, retval=True)
        yield db


def is_rehearsal(db: Connection) -> bool:
    return _SHADOWED in db.info


@contextmanager
def aside(db: Connection) -> Iterator[None]:
    """Around writes that a `Publication` must not make again."""
    before = is_aside(db)
    db.info[_ASIDE] = True
    try:
        yield
    finally:
        db.info[_ASIDE] = before


def is_aside(db: Connection) -> bool:
    return bool(db.info.get(_ASIDE))


def written_by(statement: str) -> list[str]:
    return [] if statement.startswith("SELECT") else _WRITES.findall(statement)


def real_name(db: Connection, name: str) -> str:
    """What to select from, for the rows that others see."""
    if db.dialect.name == "sqlite":
        shown = hidden_rows.queries(hidden_rows.spans(db)).get(name)
        return f"({shown})" if shown else f'main."{name}"'
    return f'{db.exec_driver_sql("SELECT quote_ident(current_schema())").scalar()}."{name}"'


def stop_copying(db: Connection) -> list[str]:
    """Returns the tables that have a copy."""
    event.remove(db, "before_cursor_execute", _divert)
    del db.info[_SHADOWED]
    return [name for name in tables.meta.metadata.tables if _has_copy(db, name)]


def drop_copies(db: Connection, names: list[str]) -> None:
    for name in names:
        db.exec_driver_sql(f'DROP TABLE {"temp" if db.dialect.name == "sqlite" else "pg_temp"}."{name}"')


def _has_copy(db: Connection, name: str) -> bool:
    if db.dialect.name == "sqlite":
        return bool(db.exec_driver_sql("SELECT 1 FROM sqlite_temp_master WHERE name = ?", (name,)).first())
    return bool(db.exec_driver_sql(f"""SELECT to_regclass('pg_temp."{name}"')""").scalar())


def _divert(db: Connection, _: object, statement: str, values: object, *__: object) -> tuple[str, object]:
    shadowed: set[str] = db.info[_SHADOWED]
    if statement.startswith("ROLLBACK TO"):  # Which takes any copy that was made since the savepoint.
        shadowed.clear()
    if " FOR " in statement:
        statement = _ROW_LOCK.sub("", statement)
    for name in written_by(statement):
        if name not in shadowed and not _has_copy(db, name):
            (_copy_on_sqlite if db.dialect.name == "sqlite" else _copy_on_postgres)(db, name)
        shadowed.add(name)
    return statement, values


def _copy_on_sqlite(db: Connection, name: str) -> None:
    run = db.exec_driver_sql
    listed = "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND type = ? AND sql IS NOT NULL"
    # A copy could only refer to other copies.
    run(_FOREIGN_KEY.sub("", run(listed, (name, "table")).scalar_one()).replace("TABLE", "TEMP TABLE", 1))
    for index in run(listed, (name, "index")).scalars().all():
        run(index.replace("INDEX ", "INDEX temp.", 1))
    run(f'insert into temp."{name}" SELECT * FROM {real_name(db, name)}')  # In lower case, so it is not diverted.


def _copy_on_postgres(db: Connection, name: str) -> None:
    run = db.exec_driver_sql
    real = real_name(db, name)
    run(f'CREATE TEMP TABLE "{name}" (LIKE {real} INCLUDING ALL)')
    run(f'insert into pg_temp."{name}" SELECT * FROM {real}')
    run(f'ANALYZE pg_temp."{name}"')
