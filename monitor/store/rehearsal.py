"""A transaction that can write anything, takes no write lock, and changes nothing.

Before a table is first written, it is copied to a temporary table of the same name. Both databases then take the name
to mean the copy, which only this connection sees. So the code that is rehearsed is the code that runs in earnest.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, event

from monitor.store.database import Database

_SHADOWED = "shadowed"
_WRITES = re.compile(r'(?:INSERT (?:OR \w+ )?INTO|DELETE FROM|(?<!DO )UPDATE) "?(\w+)')
_ROW_LOCK = re.compile(r" FOR (?:NO KEY )?(?:UPDATE|SHARE)(?: OF \S+)?(?: SKIP LOCKED| NOWAIT)?")
_FOREIGN_KEY = re.compile(r",\s*(?:CONSTRAINT \S+ )?FOREIGN KEY ?\(.*?\) REFERENCES \S+ \(.*?\)")


@contextmanager
def rehearse(database: Database) -> Iterator[Connection]:
    """It sees the database as it was at the start. Copying costs time, so it does not suit a form's preview."""
    if database.is_sqlite and not database.url.database:  # In memory there is one connection, and nobody to hold up.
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
        db.info[_SHADOWED] = set()
        event.listen(db, "before_cursor_execute", _divert, retval=True)
        yield db


def is_rehearsal(db: Connection) -> bool:
    return _SHADOWED in db.info


def _divert(db: Connection, _: object, statement: str, values: object, *__: object) -> tuple[str, object]:
    shadowed: set[str] = db.info[_SHADOWED]
    if statement.startswith("ROLLBACK TO"):  # Which takes any copy that was made since the savepoint.
        shadowed.clear()
    if " FOR " in statement:
        statement = _ROW_LOCK.sub("", statement)
    for name in () if statement.startswith("SELECT") else _WRITES.findall(statement):
        if name not in shadowed:
            shadowed.add(name)
            (_copy_on_sqlite if db.dialect.name == "sqlite" else _copy_on_postgres)(db, name)
    return statement, values


def _copy_on_sqlite(db: Connection, name: str) -> None:
    run = db.exec_driver_sql
    if run("SELECT 1 FROM sqlite_temp_master WHERE name = ?", (name,)).first():
        return
    listed = "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND type = ? AND sql IS NOT NULL"
    # A copy could only refer to other copies.
    run(_FOREIGN_KEY.sub("", run(listed, (name, "table")).scalar_one()).replace("TABLE", "TEMP TABLE", 1))
    for index in run(listed, (name, "index")).scalars().all():
        run(index.replace("INDEX ", "INDEX temp.", 1))
    run(f'insert into temp."{name}" SELECT * FROM main."{name}"')  # In lower case, so that it is not diverted.


def _copy_on_postgres(db: Connection, name: str) -> None:
    run = db.exec_driver_sql
    if run(f"""SELECT to_regclass('pg_temp."{name}"')""").scalar():
        return
    real = f'{run("SELECT quote_ident(current_schema())").scalar()}."{name}"'
    run(f'CREATE TEMP TABLE "{name}" (LIKE {real} INCLUDING ALL)')
    run(f'insert into pg_temp."{name}" SELECT * FROM {real}')
    run(f'ANALYZE pg_temp."{name}"')
