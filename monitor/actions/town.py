"""A town's database, rules and clock, and the transactions that change it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex

from sqlalchemy import URL, Connection

from monitor.clock import Clock, wall_clock
from monitor.model.errors import BadInput
from monitor.model.obligations import duty_key
from monitor.model.records import Guarantee, Source
from monitor.model.settings import Rules
from monitor.model.times import LONG_AGO
from monitor.store import looks, meta, obligations, rain, records, schema
from monitor.store.database import Database
from monitor.store.histories import INSTRUMENTS
from monitor.store.session import Session


@dataclass(frozen=True)
class Town:
    database: Database
    rules: Rules
    clock: Clock = wall_clock

    @contextmanager
    def view(self) -> Iterator[Session]:
        with self.database.read() as db:
            yield Session(db, self.rules, self.clock())

    @contextmanager
    def change(self, keep: bool = True) -> Iterator[Session]:
        """All or nothing. The time is read once it is our turn, so facts are recorded in order."""
        with self.database.write() as db:
            yield Session(db, self.rules, self.clock())
            if keep:
                db.commit()


def open_home(home: Path, rules: Rules, create: bool = False) -> Town:
    file = home / "monitor.db"
    if create:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    elif not rules.settings.database_url and not file.is_file():
        raise BadInput(f"there is no database in {home}; run 'monitor init', or set MONITOR_HOME")
    url = rules.settings.database_url or URL.create("sqlite", database=str(file))
    return open_town(Database(url), rules, create=create)


def open_town(database: Database, rules: Rules, clock: Clock = wall_clock, create: bool = True) -> Town:
    if create:
        schema.upgrade(database)
    elif not schema.is_current(database):
        raise BadInput("the database is new or from an earlier release; run 'monitor init'")
    town = Town(database, rules, clock)
    with town.view() as session:
        unchanged = meta.get(session.db, "rules") == rules.fingerprint
    if not unchanged:
        with town.change() as session:
            meta.put(session.db, "town", meta.get(session.db, "town") or token_hex(6))
            meta.put(session.db, "rules", rules.fingerprint)
            _look_at_everything(session.db)
    return town


def look_at_notices(db: Connection, parties: set[str] | None = None) -> None:
    """After a change of who is told: all that these parties owe, or by default everything."""
    owed = [o for o in obligations.unclosed(db) if parties is None or o.party in parties]
    looks.mark(db, "obligation", (obligation.id for obligation in owed))
    looks.mark(db, "duty", (duty_key(obligation.under, obligation.duty) for obligation in owed))
    if parties is None:
        looks.mark(db, "guarantee", records.every(db, Guarantee))
        looks.mark(db, "source", records.every(db, Source))


def _look_at_everything(db: Connection) -> None:
    rain.note_change(db, records.every(db, Source), LONG_AGO)
    looks.mark(db, "under", (name for kind in INSTRUMENTS for name in records.every(db, kind)))
    look_at_notices(db)
