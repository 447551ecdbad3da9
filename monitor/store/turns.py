"""The turns of SQLite's writers: first come, first served, so that a person's write goes between two slices."""

import os
import sqlite3
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Condition
from time import monotonic, sleep

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

BUSY_SECONDS = 60
"""How long SQLite itself waits, for anything but the turn to write."""
_POLL_SECONDS = 0.002


class Busy(OSError):
    """Nothing was saved, and the same may work in a moment."""

    def __init__(self) -> None:
        super().__init__("the database is busy with other work, and nothing was saved; try again in a moment")


class Line:
    """Of one process's threads. A plain lock would go straight back to the thread that had just let go of it."""

    def __init__(self) -> None:
        self._moved = Condition()
        self._waiting: deque[object] = deque()

    @contextmanager
    def turn(self, until: float) -> Iterator[None]:
        ticket = object()
        try:
            with self._moved:
                self._waiting.append(ticket)
                if not self._moved.wait_for(lambda: self._waiting[0] is ticket, until - monotonic()):
                    raise Busy
            yield
        finally:
            with self._moved:
                self._waiting.remove(ticket)
                self._moved.notify_all()


def begin_writing(db: Connection, file: str | None, until: float) -> None:
    """SQLite's own wait sleeps up to a tenth of a second, and would miss the gap between another process's slices."""
    driver = db.connection.dbapi_connection
    assert isinstance(driver, sqlite3.Connection)
    driver.execute("PRAGMA busy_timeout=0")
    try:
        with _door(file, until):
            while not _has_begun(db):
                _pause(until)
    finally:
        driver.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")


def _has_begun(db: Connection) -> bool:
    try:
        db.exec_driver_sql("BEGIN IMMEDIATE")
    except OperationalError as error:
        if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


@contextmanager
def _door(file: str | None, until: float) -> Iterator[None]:
    """A process waits for its turn in the doorway, so the one that is writing cannot come straight back in."""
    if not file or sys.platform == "win32":
        yield
        return
    import fcntl

    # The folder, since closing the database's own file would drop SQLite's locks on it.
    folder = os.open(Path(file).parent, os.O_RDONLY)
    try:
        while True:
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                _pause(until)
            except OSError:  # A disk with no such locks. SQLite's still keep writers apart.
                break
        yield
    finally:
        os.close(folder)


def _pause(until: float) -> None:
    if monotonic() >= until:
        raise Busy
    sleep(_POLL_SECONDS)
