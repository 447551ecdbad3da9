"""Carries what a rehearsal wrote into the real tables, so that it all comes to count in one short transaction.

Facts go over as whole rows, in SQL. Any other write is made again. What reconcile wrote is left behind, since a storm
may have outdated it: the subjects are queued, and reconcile works them out in slices.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

from sqlalchemy import Connection, event
from sqlalchemy.exc import OperationalError

from monitor.model.times import LONG_AGO
from monitor.store import hidden_rows, rehearsal, tables
from monitor.store.database import AnyRow, batches
from monitor.store.hidden_rows import AT_ONCE, OF_RECORDS, Spans
from monitor.store.mail import notices
from monitor.store.obligations.reconcile_queue import LATER
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.tables.columns import as_count

Fate = Literal["new", "changed", "gone"]
_KEYS = {
    "record": ("kind", "id"),
    "record_version": ("id", "kind", "number"),
    "event": ("id",),
    "search": ("kind", "id"),
    "audit": ("seq",),
}
"""The tables that go over as whole rows, and what tells their rows apart."""
_TOLD = "topic, subject, recipient, stage"


class ClearedAway(Exception):
    """Another process took the hidden rows for those of a change that was killed."""


class Publication:
    """Make it as a rehearsal starts, and `prepare` it at the end. With the write lock, `finish` it.

    Most of the rows go ahead of that: on PostgreSQL by `write_facts`, and on SQLite by `add_hidden`.
    """

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._last_notice = notices.newest(db)
        self._statements: list[tuple[str, Any]] = []
        self._marks: set[tuple[str, str]] = set()
        self._tables: list[str] = []
        self._arriving: Spans = {}
        self._leaving: Spans = {}
        self._hidden: Spans = {}
        event.listen(db, "before_cursor_execute", self._note)

    def _note(self, db: Connection, _: object, statement: str, values: object, context: Any, *__: object) -> None:
        if rehearsal.is_aside(db):
            return
        written = rehearsal.written_by(statement)
        rows = getattr(context, "compiled_parameters", [{}])
        if written == [tables.reconcile_queue.name] and statement.startswith("INSERT") and "subject" in rows[0]:
            self._marks.update((row["topic"], row["subject"]) for row in rows)
        elif set(written) - _KEYS.keys() or statement.startswith(("SAVEPOINT", "ROLLBACK TO", "RELEASE")):
            self._statements.append((statement, values))

    def prepare(self) -> None:
        """Works out the differences, and ends the rehearsal. The tables' names then mean the real ones again."""
        db = self._db
        event.remove(db, "before_cursor_execute", self._note)
        copied = rehearsal.stop_copying(db)
        self._tables = [name for name in _KEYS if name in copied]
        for name in self._tables:
            self._compare(name)
        if "audit" in self._tables:  # Its last line waits for `finish`: the newest number tells of a change.
            self._keep("last_line", "SELECT * FROM new_audit ORDER BY seq DESC LIMIT 1")
            db.exec_driver_sql("DELETE FROM new_audit WHERE seq IN (SELECT seq FROM last_line)")
        self._keep("passed_over", f"SELECT * FROM notice WHERE seq > {self._last_notice} AND told_at IS NOT NULL")
        # Finance counts as told only of a sum that had risen by then.
        risen = "SELECT subject FROM passed_over WHERE stage = 'releasable'"
        self._keep("risen", f"SELECT * FROM releasable WHERE guarantee IN ({risen})")
        self._keep_marks()
        rehearsal.drop_copies(db, copied)
        if db.dialect.name == "sqlite":
            self._choose_hidden()
            # Each page is written once, and copied out of the log only afterwards.
            db.exec_driver_sql("PRAGMA temp.cache_size = -2000")  # Its room is needed, and it is now read in order.
            db.exec_driver_sql("PRAGMA main.cache_size = -64000")
            db.exec_driver_sql("PRAGMA wal_autocheckpoint = 0")

    def _compare(self, name: str) -> None:
        real = rehearsal.real_name(self._db, name)
        same = _same(name, "own", "other")
        for fate, own, other in (("new", name, real), ("gone", real, name)):
            self._keep(
                f"{fate}_{name}", f"SELECT * FROM {own} own WHERE NOT EXISTS (SELECT 1 FROM {other} other WHERE {same})"
            )
        differs = "IS NOT" if self._db.dialect.name == "sqlite" else "IS DISTINCT FROM"
        both = f"({_columns(name, 'own.')}) {differs} ({_columns(name, 'other.')})"
        self._keep(f"changed_{name}", f"SELECT own.* FROM {name} own JOIN {real} other ON {same} WHERE {both}")

    def _keep_marks(self) -> None:
        self._keep("marks", "SELECT topic, subject FROM look WHERE false")
        pair = "(?, ?)" if self._db.dialect.name == "sqlite" else "(%s, %s)"
        for batch in batches(sorted(self._marks)):
            values = tuple(part for mark in batch for part in mark)
            self._db.exec_driver_sql(f"INSERT INTO marks VALUES {', '.join([pair] * len(batch))}", values)
        kinds = ", ".join(f"'{kind.noun}'" for kind in INSTRUMENTS)
        is_listed = f"EXISTS (SELECT 1 FROM record WHERE id = subject AND kind IN ({kinds}))"
        self._db.exec_driver_sql(f"DELETE FROM marks WHERE topic = 'under' AND NOT {is_listed}")
        # Nobody else can be at work on a record that is new, so its mark needs no lock.
        is_new = "false"
        if "record" in self._tables:
            is_new = f"topic = 'under' AND subject IN (SELECT id FROM new_record WHERE kind IN ({kinds}))"
        self._keep("new_marks", f"SELECT * FROM marks WHERE {is_new}")
        self._db.exec_driver_sql(f"DELETE FROM marks WHERE {is_new}")

    def _choose_hidden(self) -> None:
        """Rows can be hidden if their numbers run on unbroken, as an import's do."""
        run = self._db.exec_driver_sql
        for name in {"record", "event", "audit"}.intersection(self._tables):
            first, last = run(f"SELECT min(seq), max(seq) FROM new_{name}").one()
            if first and self._is_whole(name, "new"):
                self._arriving[name] = first, last
                run(f"CREATE INDEX temp.new_{name}_seq ON new_{name} (seq)")
            first, last, count = run(f"SELECT min(seq), max(seq), count(*) FROM gone_{name}").one()
            between = run(f"SELECT count(*) FROM main.{name} WHERE seq BETWEEN ? AND ?", (first, last)).scalar()
            if count and count == between and self._is_whole(name, "gone"):
                self._leaving[name] = first, last

    def _is_whole(self, name: str, fate: Fate) -> bool:
        """Not if a record comes or goes without its versions, as in a merge."""
        if name != "record":
            return True
        if not set(OF_RECORDS).issubset(self._tables):
            return False
        run = self._db.exec_driver_sql
        for table in OF_RECORDS:
            run(f"CREATE INDEX temp.{fate}_{table}_id ON {fate}_{table} (id, kind)")
        its = f"SELECT 1 FROM {fate}_record_version WHERE id = own.id AND kind = own.kind AND number = 1"
        return not run(f"SELECT 1 FROM {fate}_record own WHERE NOT EXISTS ({its}) LIMIT 1").first()

    def _keep(self, name: str, query: str) -> None:
        self._db.exec_driver_sql(f"CREATE TEMP TABLE {name} AS {query}")
        if self._db.dialect.name != "sqlite":
            self._db.exec_driver_sql(f"ANALYZE {name}")

    def rows(self, name: str, fate: Fate, columns: str) -> Iterator[AnyRow]:
        if name in self._tables:
            yield from self._db.exec_driver_sql(f"SELECT {columns} FROM {fate}_{name}")

    def slices(self) -> Iterator[tuple[str, int, int]]:
        """For `add_hidden`. A table's last row goes first, to keep the numbers before it."""
        for name, (first, last) in self._arriving.items():
            yield name, last, last
            yield from ((name, start, min(start + AT_ONCE, last) - 1) for start in range(first, last, AT_ONCE))

    def add_hidden(self, name: str, start: int, end: int) -> None:
        db = self._db
        run = db.exec_driver_sql
        first, last = self._arriving[name]
        self._check_hidden()
        hidden = self._hidden
        if name not in hidden:
            newest = run(f"SELECT max(seq) FROM main.{name}").scalar() or 0
            hidden[name] = newest + 1, newest + 1 + last - first
            hidden_rows.hide(db, hidden)
        rows = f"new_{name} WHERE seq BETWEEN {start} AND {end}"
        columns = _columns(name)
        run(f"INSERT INTO {name} (seq, {columns}) SELECT seq + {hidden[name][0] - first}, {columns} FROM {rows}")
        for table in OF_RECORDS if name == "record" else ():
            self._copy(f"new_{table}", table, f"(id, kind) IN (SELECT id, kind FROM {rows})")

    def _check_hidden(self) -> None:
        if hidden_rows.spans(self._db) != self._hidden:
            raise ClearedAway

    def forget_hidden(self) -> None:
        """After the last slice, so that only the other rows are left for `write_facts`."""
        run = self._db.exec_driver_sql
        for fate, spans in (("new", self._arriving), ("gone", self._leaving)):
            for table in OF_RECORDS if "record" in spans else ():
                run(f"DELETE FROM {fate}_{table} WHERE (id, kind) IN (SELECT id, kind FROM {fate}_record)")
            for name, span in spans.items():
                run(f"DELETE FROM {fate}_{name} WHERE seq BETWEEN ? AND ?", span)

    def write_facts(self) -> None:
        run = self._db.exec_driver_sql
        for name in self._tables:
            keys = ", ".join(_KEYS[name])
            self._copy(f"new_{name}", name)
            if run(f"SELECT 1 FROM gone_{name} LIMIT 1").first():
                run(f"DELETE FROM {name} WHERE ({keys}) IN (SELECT {keys} FROM gone_{name})")
            if run(f"SELECT 1 FROM changed_{name} LIMIT 1").first():
                values = ", ".join(f"{column} = own.{column}" for column in _others(name))
                run(f"UPDATE {name} SET {values} FROM changed_{name} own WHERE {_same(name, 'own', name)}")
        self._copy("passed_over", "notice", "topic != 'letter'")  # An announcement is made again, so is there already.
        run(_mark("new_marks"))

    def finish(self) -> None:
        run = self._db.exec_driver_sql
        if self._db.dialect.name == "sqlite":
            self._check_hidden()
            hidden_rows.hide(self._db, self._leaving)
            self.write_facts()
        if "audit" in self._tables:
            self._copy("last_line", "audit")
        run(_mark("marks"))
        for statement, values in self._statements:
            run(statement, values).close()
        run(f"""UPDATE notice SET state = 'dropped', told_at = (SELECT max(told_at) FROM passed_over)
            WHERE state = 'waiting' AND ({_TOLD}) IN (SELECT {_TOLD} FROM passed_over)""")
        run("DELETE FROM releasable WHERE guarantee IN (SELECT guarantee FROM risen)")
        self._copy("risen", "releasable")
        run(_mark("(SELECT 'guarantee' AS topic, guarantee AS subject FROM risen) held"))

    def tidy(self) -> None:
        """After a commit. Otherwise the next writer would do this during its turn."""
        if self._db.dialect.name == "sqlite":
            with suppress(OperationalError):
                self._db.exec_driver_sql("PRAGMA main.wal_checkpoint(PASSIVE)").close()

    def _copy(self, source: str, name: str, condition: str = "true") -> None:
        """In their order, under new numbers: others have used the rehearsal's."""
        order = "ORDER BY seq" if "seq" in tables.meta.metadata.tables[name].c else ""
        columns = _columns(name)
        self._db.exec_driver_sql(
            f"INSERT INTO {name} ({columns}) SELECT {columns} FROM {source} WHERE {condition} {order}"
        )


def _named(name: str) -> list[str]:
    return [column.name for column in tables.meta.metadata.tables[name].c if column.name != "seq"]


def _columns(name: str, prefix: str = "") -> str:
    return ", ".join(f'{prefix}"{column}"' for column in _named(name))


def _others(name: str) -> list[str]:
    return [f'"{column}"' for column in _named(name) if column not in _KEYS[name]]


def _same(name: str, one: str, other: str) -> str:
    return " AND ".join(f"{one}.{key} = {other}.{key}" for key in _KEYS[name])


def _mark(source: str) -> str:
    """As `reconcile_queue.mark_for_later` does."""
    return f"""INSERT INTO look (topic, subject, at) SELECT topic, subject, {as_count(LATER)} FROM {source} WHERE true
        ON CONFLICT (topic, subject) DO UPDATE SET at = excluded.at WHERE look.at != {as_count(LONG_AGO)}"""
