"""Notices that the database cannot be written to. With a full disk it can still be read, so reading shows nothing."""

import sqlite3

from sqlalchemy import event
from sqlalchemy.engine import ExceptionContext

from monitor.store.database import Database

_FULL = "it cannot be written to: its disk is full or failing"
_READ_ONLY = "it cannot be written to: it is read-only"
_ON_SQLITE = {sqlite3.SQLITE_FULL: _FULL, sqlite3.SQLITE_IOERR: _FULL, sqlite3.SQLITE_READONLY: _READ_ONLY}
_ON_POSTGRESQL = {"53100": _FULL, "58030": _FULL, "25006": _READ_ONLY}


class WriteFaults:
    """Sees the errors of every thread."""

    def __init__(self, database: Database) -> None:
        self.last: str | None = None
        """For the watcher to clear, once a write has worked."""
        event.listen(database.engine, "handle_error", self._note)

    def _note(self, context: ExceptionContext) -> None:
        error = context.original_exception
        on_sqlite = _ON_SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)  # Without its finer kind.
        self.last = on_sqlite or _ON_POSTGRESQL.get(getattr(error, "sqlstate", "")) or self.last
