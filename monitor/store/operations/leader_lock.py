"""The lock that picks one process for a job. It is freed when that process's connection ends."""

import sqlite3
from contextlib import closing

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from monitor.store.database import Database

SILENT_SECONDS = 45
"""A holder that has hung, or whose machine has gone, closes no connection. PostgreSQL frees it after this long."""
_LEADER = 0x4D515454
_WORKING = 0x4D515455
_ANYONE_WORKING = f"""
    SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database
    WHERE locktype = 'advisory' AND classid = 0 AND objid = {_WORKING} AND datname = current_database()"""


class LeaderLock:
    """For one thread."""

    def __init__(self, database: Database) -> None:
        self._locks = _OnSqlite(database) if database.is_sqlite else _OnPostgresql(database)
        self._is_working = False
        self.is_ours = False

    def take(self, is_working: bool) -> bool:
        """Takes it if it is free, or keeps it. The holder has to call this often, and say if the job is going well."""
        try:
            self.is_ours = self.is_ours or self._locks.take(_LEADER)
            if self.is_ours and is_working and not self._is_working:
                self._is_working = self._locks.take(_WORKING)
            elif self._is_working and not is_working:
                self._locks.free(_WORKING)
                self._is_working = False
            else:
                self._locks.keep()
        except DBAPIError:
            self.leave()
            raise
        return self.is_ours

    def leave(self) -> None:
        self.is_ours = False
        self._is_working = False
        self._locks.close()


def leader_is_working(database: Database) -> bool:
    if database.is_sqlite:
        with closing(_lock_file(database, _WORKING)) as file:
            return _is_refused(file, "PRAGMA schema_version")
    with database.read() as db:
        return bool(db.exec_driver_sql(_ANYONE_WORKING).scalar())


class _OnPostgresql:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._db: Connection | None = None

    def take(self, lock: int) -> bool:
        return self._ask(f"pg_try_advisory_lock({lock})")

    def free(self, lock: int) -> None:
        self._ask(f"pg_advisory_unlock({lock})")

    def keep(self) -> None:
        self._ask("1")

    def close(self) -> None:
        if self._db:
            self._db.invalidate()  # Back in the pool, it would keep its locks.
            self._db.close()
            self._db = None

    def _ask(self, expression: str) -> bool:
        if not self._db:
            self._db = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            self._db.exec_driver_sql(f"SET idle_session_timeout = '{SILENT_SECONDS}s'")
        return bool(self._db.exec_driver_sql(f"SELECT {expression}").scalar())


class _OnSqlite:
    """Each lock is an empty database beside the real one, since SQLite knows how to lock a file on every system."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: dict[int, sqlite3.Connection] = {}

    def take(self, lock: int) -> bool:
        file = _lock_file(self._database, lock)
        if _is_refused(file, "PRAGMA journal_mode=OFF") or _is_refused(file, "BEGIN EXCLUSIVE"):
            file.close()
            return False
        self._held[lock] = file
        return True

    def free(self, lock: int) -> None:
        self._held.pop(lock).close()

    def keep(self) -> None:
        """A file's lock does not lapse."""

    def close(self) -> None:
        for lock in list(self._held):
            self.free(lock)


def _lock_file(database: Database, lock: int) -> sqlite3.Connection:
    path = f"{database.name}-{'leader' if lock == _LEADER else 'working'}-lock"
    try:
        return sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    except sqlite3.Error as error:
        raise DBAPIError(None, None, error) from None


def _is_refused(file: sqlite3.Connection, statement: str) -> bool:
    try:
        file.execute(statement)
    except sqlite3.Error as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise DBAPIError(None, None, error) from None
        return True
    return False
