"""The lock that picks one process for a job. PostgreSQL frees it when that process's connection ends."""

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from monitor.store.database import Database

SILENT_SECONDS = 45
"""A holder that has hung, or whose machine has gone, closes no connection. It loses the lock after this long."""
_LEADER = 0x4D515454
_WORKING = 0x4D515455
_ANYONE_WORKING = f"""
    SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database
    WHERE locktype = 'advisory' AND classid = 0 AND objid = {_WORKING} AND datname = current_database()"""


class LeaderLock:
    """For one thread. SQLite has one process, which always holds it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._db: Connection | None = None
        self._is_working = False
        self.is_ours = database.is_sqlite

    def take(self, is_working: bool) -> bool:
        """Takes it if it is free, or keeps it. The holder has to call this often, and say if the job is going well."""
        if self._database.is_sqlite:
            return True
        try:
            self._db = self._db or self._connect()
            db = self._db
            self.is_ours = self.is_ours or bool(db.exec_driver_sql(f"SELECT pg_try_advisory_lock({_LEADER})").scalar())
            is_working = is_working and self.is_ours
            change = f"pg_advisory_lock({_WORKING})" if is_working else f"pg_advisory_unlock({_WORKING})"
            db.exec_driver_sql(f"SELECT {change if is_working != self._is_working else 1}")
            self._is_working = is_working
        except DBAPIError:
            self.leave()
            raise
        return self.is_ours

    def leave(self) -> None:
        if self._db:
            self._db.invalidate()  # Back in the pool, it would keep its locks.
            self._db.close()
            self._db = None
            self.is_ours = False
            self._is_working = False

    def _connect(self) -> Connection:
        self._db = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        self._db.exec_driver_sql(f"SET idle_session_timeout = '{SILENT_SECONDS}s'")
        return self._db


def leader_is_working(database: Database) -> bool:
    with database.read() as db:
        return bool(db.exec_driver_sql(_ANYONE_WORKING).scalar())
