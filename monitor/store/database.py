"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar
from weakref import WeakSet

from sqlalchemy import URL, Connection, Engine, Executable, Row, Table, bindparam, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import IntegrityError, InterfaceError, OperationalError
from sqlalchemy.pool import StaticPool

from monitor.store import hidden_rows
from monitor.store.turns import BUSY_SECONDS, Line, begin_writing
from monitor.store.turns import Busy as Busy

T = TypeVar("T")
AnyRow = Row[*tuple[Any, ...]]
BATCH = 500
IN_MEMORY = "sqlite://"
NAMES: Any = bindparam("names", expanding=True)
"""Stands for the list in a query that is run by `rows_for`."""
Locks = Callable[[Connection], None]
"""Takes the locks of one change. See `locks.py`."""
PATIENCE = 60.0
"""The seconds that a write waits for its turn, unless someone is waiting for an answer."""

_WRITER_LOCK = 0x53544F524D
_STREAMS = "streams"
_OWN = "transaction"
_DEADLOCK = "40P01"
_LOST_TURN = ("55P03", _DEADLOCK)
"""PostgreSQL's codes for a wait that ran out, and for a deadlock."""
_patience = ContextVar("patience", default=PATIENCE)
_engines = WeakSet[Engine]()


class Database:
    def __init__(self, url: str | URL) -> None:
        self.url = make_url(url)
        self.is_sqlite = self.url.drivername == "sqlite"
        if self.is_sqlite:
            pool = {} if self.url.database else {"poolclass": StaticPool}
            # The driver's own transactions start too late to keep two writers apart.
            options = {"isolation_level": None, "check_same_thread": False, "timeout": BUSY_SECONDS}
            self.engine = create_engine(self.url, connect_args=options, hide_parameters=True, **pool)
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            self.engine = create_engine(
                self.url.set(drivername="postgresql+psycopg"),
                connect_args={"connect_timeout": 10},
                pool_pre_ping=True,
                pool_size=10,
                max_overflow=30,  # Over twice the requests and jobs that can be waiting to write.
                hide_parameters=True,
            )
            event.listen(self.engine, "connect", _prepare_postgresql)
            event.listen(self.engine, "do_executemany", _copy_in)
        self._line = Line()
        _engines.add(self.engine)

    @staticmethod
    def in_file(file: Path) -> "Database":
        return Database(URL.create("sqlite", database=str(file)))

    @property
    def name(self) -> str:
        """Where it is, with no secret in it."""
        url = self.url
        return str(url.database) if self.is_sqlite else f"{url.database} on PostgreSQL at {url.host or 'localhost'}"

    @property
    def is_in_memory(self) -> bool:
        return self.is_sqlite and not self.url.database

    @property
    def is_missing(self) -> bool:
        """Connecting would make the file."""
        return self.is_sqlite and not Path(self.name).exists()

    def damage(self) -> str | None:
        """What SQLite finds wrong with its file. It reads the whole of it."""
        with self.read() as db:
            found = db.exec_driver_sql("PRAGMA quick_check(1)").scalar() if self.is_sqlite else "ok"
        return None if found == "ok" else " ".join(str(found).split())

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which holds up no writer."""
        with self.engine.connect() as db:
            db.exec_driver_sql("BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            try:
                with hidden_rows.passed_over(db):
                    yield db
            finally:  # One that was left half read would hold its snapshot while others use the connection.
                for rows in db.info.pop(_STREAMS, ()):
                    rows.close()

    @contextmanager
    def write(self, about: Locks | None = None, on: Connection | None = None) -> Iterator[Connection]:
        """Rolls back unless the caller commits. Raises `Busy` if it cannot get its turn.

        It is the only writer, across processes too. On PostgreSQL, those that say what they are `about` go together.
        """
        until = monotonic() + self.patience
        turn = self._line.turn(until) if self.is_sqlite else nullcontext()
        with turn, nullcontext(on) if on else self.engine.connect() as db:
            notes = db.info
            has_hidden = False
            try:
                self.lock(db, about, until)
                with hidden_rows.passed_over(db) as has_hidden:
                    yield db
            except IntegrityError as error:
                if has_hidden and not on:  # A hidden row has the id, and will soon either count or be gone.
                    raise Busy from error
                raise
            except OperationalError as error:
                if getattr(error.orig, "sqlstate", None) in _LOST_TURN:
                    raise Busy from error
                raise
            finally:
                notes.pop(_OWN, None)

    def lock(self, db: Connection, about: Locks | None = None, until: float | None = None) -> None:
        until = until or monotonic() + self.patience
        if self.is_sqlite:
            begin_writing(db, self.url.database, until)
            return
        wait = f"set_config('lock_timeout', '{max(round((until - monotonic()) * 1000), 1)}', true)"
        db.exec_driver_sql(f"SELECT {wait}, pg_advisory_xact_lock{'_shared' if about else ''}({_WRITER_LOCK})")
        if about:
            about(db)

    @property
    def patience(self) -> float:
        return _patience.get()

    @property
    def is_awaited(self) -> bool:
        """Whether someone is waiting for an answer."""
        return self.patience < PATIENCE

    @staticmethod
    @contextmanager
    def impatient(seconds: float) -> Iterator[None]:
        """Around a request. It holds for the threads that the web server runs it on, too."""
        before = _patience.set(seconds)
        try:
            yield
        finally:
            _patience.reset(before)

    def copy_to(self, file: Path) -> "Database":
        """For SQLite only."""
        with self.engine.connect() as db:
            db.exec_driver_sql("VACUUM INTO ?", (str(file),))
        return Database.in_file(file)

    def close(self) -> None:
        self.engine.dispose()


def close_all() -> None:
    """As the process ends. SQLite folds its log into the file when the last connection closes."""
    for engine in list(_engines):
        engine.dispose()


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    try:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")
    except UnicodeDecodeError:  # SQLite's own message quotes the damaged bytes.
        raise sqlite3.DatabaseError("malformed database schema") from None


def _copy_in(cursor: Any, statement: str, rows: Sequence[tuple[object, ...]], _: object) -> bool:
    """As an event, so that a COPY has its errors wrapped, and is rehearsed, like any other statement."""
    if not statement.startswith("COPY"):
        return False
    with cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)
    return True


def _prepare_postgresql(connection: Any, _: object) -> None:
    """It guesses at far too many overdue rows, and would then take longer to compile a query than to run it."""
    connection.autocommit = True  # Or the first rollback would undo it.
    connection.execute("SET jit = off")
    connection.autocommit = False


def of_transaction(db: Connection) -> dict[str, Any]:
    """For notes that last as long as the write in hand."""
    notes: dict[str, Any] = db.info.setdefault(_OWN, {})
    return notes


def is_deadlock(error: BaseException | None) -> bool:
    return isinstance(error, OperationalError) and getattr(error.orig, "sqlstate", None) == _DEADLOCK


def cause_of(error: Exception) -> str:
    """The driver's own first line, without the SQL."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


@contextmanager
def savepoint(db: Connection) -> Iterator[None]:
    """Undoes its own part of a transaction on an error. `begin_nested` would compile its SQL afresh each time."""
    db.exec_driver_sql("SAVEPOINT part")
    try:
        yield
    except (OperationalError, InterfaceError):
        raise  # The whole transaction is lost.
    except Exception:
        db.exec_driver_sql("ROLLBACK TO part")
        db.exec_driver_sql("RELEASE SAVEPOINT part")
        raise
    db.exec_driver_sql("RELEASE SAVEPOINT part")


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def rows_for(db: Connection, query: Executable, names: Iterable[object], **values: object) -> Iterator[AnyRow]:
    for batch in batches(names):
        yield from db.execute(query, {"names": batch, **values}).all()


def streamed(db: Connection, query: Executable, **values: object) -> Iterator[AnyRow]:
    """For more rows than memory should hold, within `Database.read`."""
    with db.execute(query, values, execution_options={"yield_per": 2000}) as rows:
        db.info.setdefault(_STREAMS, []).append(rows)
        yield from rows


def run_for(db: Connection, statement: Executable, names: Iterable[object], **values: object) -> None:
    for batch in batches(names):
        db.execute(statement, {"names": batch, **values})


def insert(db: Connection, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    for batch in batches(rows, 10_000):
        db.execute(_insert(table), batch)


def insert_plain(db: Connection, table: Table, rows: Iterable[tuple[object, ...]]) -> None:
    """Whole rows, in the table's order and as the driver takes them. SQLAlchemy would treble the time."""
    is_sqlite = db.dialect.name == "sqlite"
    marks = f"({', '.join(['?' if is_sqlite else '%s'] * len(table.c))})"
    names = ", ".join(f'"{column.name}"' for column in table.c)
    for batch in batches(rows, 250 if is_sqlite else 10_000):
        if is_sqlite or len(batch) == 1:
            statement = f'INSERT INTO "{table.name}" ({names}) VALUES {", ".join([marks] * len(batch))}'
            db.exec_driver_sql(statement, tuple(chain.from_iterable(batch)))
        else:
            db.exec_driver_sql(f'COPY "{table.name}" ({names}) FROM STDIN', batch)


def upsert(db: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert whole rows, each replacing any with the same primary key."""
    if rows:
        db.execute(_upsert(table, db.dialect.name), rows)


@cache
def _insert(table: Table) -> Executable:
    return table.insert()


@cache
def _upsert(table: Table, dialect: str) -> Executable:
    statement = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    others = {column.name: statement.excluded[column.name] for column in table.c if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)
