"""Keeps a long job to one process at a time. A process that is killed lets go of it."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import sleep
from typing import Literal
from zlib import crc32

from monitor.store.database import Database

Job = Literal["backups", "uploads", "scans", "pull", "forecasts", "radar", "rebuild", "mail", "readings", "publishing"]


@contextmanager
def turn_at(job: Job, database: Database, wait: bool) -> Iterator[bool]:
    """Yields whether it is ours."""
    if database.is_in_memory:  # No other process can reach it.
        yield True
        return
    beside = Path(f"{database.name}-{job}-lock")
    while True:
        with on_file(beside) if database.is_sqlite else _on_postgresql(job, database) as is_ours:
            if is_ours or not wait:
                yield is_ours
                return
        sleep(0.5)


@contextmanager
def on_file(path: Path, statement: str = "BEGIN IMMEDIATE") -> Iterator[bool]:
    """Yields whether the statement got its lock. The file is an empty database: SQLite can lock one on any system."""
    with ExitStack() as stack:
        try:
            db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
            stack.callback(db.close)
            db.execute("PRAGMA journal_mode=OFF")
            db.execute(statement)
            is_free = True
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise OSError(f"cannot write in {path.parent}: {error}") from None
            is_free = False
        yield is_free


@contextmanager
def _on_postgresql(job: Job, database: Database) -> Iterator[bool]:
    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
        try:
            yield bool(db.exec_driver_sql(f"SELECT pg_try_advisory_lock({crc32(job.encode())})").scalar())
        finally:
            db.invalidate()  # Back in the pool, it would keep its lock.
