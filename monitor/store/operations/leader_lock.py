"""The lock that picks one process for a job. It is freed when that process's connection ends."""

from contextlib import ExitStack
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from monitor.store.database import Database
from monitor.store.operations.job_lock import on_file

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
        with ExitStack() as stack:
            return not _try(stack, database, _WORKING, "PRAGMA schema_version")  # Two that only look do not clash.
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
    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: dict[int, ExitStack] = {}

    def take(self, lock: int) -> bool:
        with ExitStack() as stack:
            if _try(stack, self._database, lock, "BEGIN EXCLUSIVE"):
                self._held[lock] = stack.pop_all()
        return lock in self._held

    def free(self, lock: int) -> None:
        self._held.pop(lock).close()

    def keep(self) -> None:
        """A file's lock does not lapse."""

    def close(self) -> None:
        for lock in list(self._held):
            self.free(lock)


def _try(stack: ExitStack, database: Database, lock: int, statement: str) -> bool:
    path = Path(f"{database.name}-{'leader' if lock == _LEADER else 'working'}-lock")
    try:
        return stack.enter_context(on_file(path, statement))
    except OSError as error:
        raise DBAPIError(None, None, error) from None  # An OSError would be blamed on the broker.
