"""Writers' turns, so that a person's write goes between two slices. On SQLite it is first come, first served."""

import os
import sqlite3
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Condition
from time import monotonic, sleep

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

BUSY_SECONDS = 60
"""How long SQLite itself waits, for anything but the turn to write."""
_POLL_SECONDS = 0.002
_GIVE_WAY_SECONDS = 0.3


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


@contextmanager
def right_of_way(home: Path | None, is_awaited: bool) -> Iterator[None]:
    """Around a write. One that nobody waits for holds back a moment, while any process has one that somebody does."""
    with ExitStack() as stack:
        if home and sys.platform != "win32":
            with suppress(OSError):  # Without the lock, writes are only slower.
                file = stack.enter_context((home / ".waiting-lock").open("ab", buffering=0))
                _take(file.fileno(), monotonic() + _GIVE_WAY_SECONDS, is_shared=is_awaited)
                if not is_awaited:
                    file.close()
        yield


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
    # The folder, since closing the database's own file would drop SQLite's locks on it.
    folder = os.open(Path(file).parent, os.O_RDONLY)
    try:
        _take(folder, until)
        yield
    finally:
        os.close(folder)


def _take(descriptor: int, until: float, is_shared: bool = False) -> None:
    import fcntl

    while True:
        try:
            return fcntl.flock(descriptor, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            _pause(until)
        except OSError:  # A disk with no such locks. SQLite's still keep writers apart.
            return None


def _pause(until: float) -> None:
    if monotonic() >= until:
        raise Busy
    sleep(_POLL_SECONDS)
