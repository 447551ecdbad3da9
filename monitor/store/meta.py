"""Single values that belong to the database as a whole."""

from sqlalchemy import Connection, bindparam, select

from monitor.store import tables
from monitor.store.database import upsert

_VALUE = select(tables.meta.c.value).where(tables.meta.c.name == bindparam("name"))


def get(db: Connection, name: str) -> str | None:
    return db.execute(_VALUE, {"name": name}).scalar()


def put(db: Connection, name: str, value: str) -> None:
    upsert(db, tables.meta, [{"name": name, "value": value}])
