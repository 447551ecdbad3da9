"""Rows that are in SQLite's tables but count for nothing: those of a large change, on their way in or out.

So they are stored or deleted in slices, and yet come or go at one commit. While there are any, each query starts with
a WITH clause, by which a table's name means the table without them. PostgreSQL needs none of this, since there a long
transaction holds up nobody.
"""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from sqlalchemy import Connection, event

Spans = dict[str, tuple[int, int]]
"""For each table, the first and last `seq` that is hidden. The last row must exist, so that no new row falls within."""
OF_RECORDS = ("record_version", "search")
"""Their rows are hidden with their record."""
AT_ONCE = 2000
_NAME = "hidden rows"
_TABLES = re.compile(r"\b(record|record_version|search|event|audit|meta)\b")
_READS = re.compile(r"\s*(SELECT|(WITH|INSERT|UPDATE|DELETE)\b.*\bSELECT)\b", re.DOTALL)
_WITH = re.compile(r"\s*WITH\s+(?:RECURSIVE\s+)?")


def spans(db: Connection) -> Spans:
    driver = db.connection.dbapi_connection
    if not isinstance(driver, sqlite3.Connection):
        return {}
    try:  # Every transaction asks, so it goes straight to the driver.
        found = driver.execute("SELECT value FROM main.meta WHERE name = ?", (_NAME,)).fetchall()
    except sqlite3.Error:  # The database is new, or else damaged, which the next query will say.
        return {}
    return {name: (first, last) for name, (first, last) in json.loads(found[0][0]).items()} if found else {}


def hide(db: Connection, hidden: Spans) -> None:
    """These, and no others."""
    db.exec_driver_sql("DELETE FROM meta WHERE name = ?", (_NAME,))
    if hidden:
        db.exec_driver_sql("INSERT INTO meta (name, value) VALUES (?, ?)", (_NAME, json.dumps(hidden)))
    _pass_over(db, hidden)


def queries(hidden: Spans) -> dict[str, str]:
    """For each table that has any, a query for the rest of its rows."""
    conditions = {name: f"+seq NOT BETWEEN {first} AND {last}" for name, (first, last) in hidden.items()}
    if "record" in hidden:
        first, last = hidden["record"]
        its = f"SELECT 1 FROM main.record WHERE kind = own.kind AND id = own.id AND +seq BETWEEN {first} AND {last}"
        conditions |= dict.fromkeys(OF_RECORDS, f"NOT EXISTS ({its})")
    if hidden:  # A copy that lacks the rows must lack their numbers too.
        conditions["meta"] = f"name != '{_NAME}'"
    return {name: f"SELECT * FROM main.{name} own WHERE {condition}" for name, condition in conditions.items()}


@contextmanager
def passed_over(db: Connection) -> Iterator[bool]:
    """Around a transaction that has begun. Yields whether there are any."""
    notes = db.info
    hidden = spans(db)
    if hidden:
        _pass_over(db, hidden)
    try:
        yield bool(hidden)
    finally:
        if notes.pop(_NAME, None) is not None:
            event.remove(db, "before_cursor_execute", _without_them)


def _pass_over(db: Connection, hidden: Spans) -> None:
    if _NAME not in db.info:
        event.listen(db, "before_cursor_execute", _without_them, retval=True)
    db.info[_NAME] = queries(hidden)


def _without_them(db: Connection, _: object, statement: str, values: object, *__: object) -> tuple[str, object]:
    named = sorted(db.info[_NAME].keys() & _TABLES.findall(statement)) if _READS.match(statement) else []
    if not named:
        return statement, values
    clauses = ", ".join(f"{name} AS NOT MATERIALIZED ({db.info[_NAME][name]})" for name in named)
    own = _WITH.match(statement)
    return f"{own[0]}{clauses}, {statement[own.end() :]}" if own else f"WITH {clauses} {statement}", values


def delete_some(db: Connection) -> bool:
    """Returns whether any are left."""
    run = db.exec_driver_sql
    hidden = spans(db)
    for name in list(hidden)[:1]:
        first, last = hidden.pop(name)
        rows = f"main.{name} WHERE seq BETWEEN {first} AND {min(last, first + AT_ONCE - 1)}"
        for table in OF_RECORDS if name == "record" else ():
            run(f"DELETE FROM main.{table} WHERE (kind, id) IN (SELECT kind, id FROM {rows})")
        with _unsealed(db) if name == "audit" else nullcontext():
            run(f"DELETE FROM {rows}")
        hide(db, hidden | ({name: (first + AT_ONCE, last)} if first + AT_ONCE <= last else {}))
    return bool(spans(db))


@contextmanager
def _unsealed(db: Connection) -> Iterator[None]:
    """No line of the audit trail may be deleted, but a hidden one was never part of it."""
    seal = db.exec_driver_sql("SELECT sql FROM sqlite_master WHERE name = 'audit_delete'").scalar_one()
    db.exec_driver_sql("DROP TRIGGER audit_delete")
    yield
    db.exec_driver_sql(seal)
