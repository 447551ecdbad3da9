"""The imports that stored something."""

from sqlalchemy import Connection, func, select, update

from monitor.model.records.import_runs import ImportRun, Stored
from monitor.store import tables
from monitor.store.database import insert
from monitor.store.session import Session

_c = tables.import_run.c
_RUNS = select(*(_c[name] for name in ImportRun._fields)).order_by(_c.number.desc())


def add(session: Session, name: str, summary: str, stored: Stored, by: str) -> int:
    number = (session.db.execute(select(func.max(_c.number))).scalar() or 0) + 1
    row = {"number": number, "name": name, "summary": summary, "made_at": session.now, "made_by": by}
    insert(session.db, tables.import_run, [row | {"body": stored.as_json()}])
    return number


def newest_first(db: Connection) -> list[ImportRun]:
    return [ImportRun(*row) for row in db.execute(_RUNS)]


def one(db: Connection, number: int) -> ImportRun | None:
    return next((run for run in newest_first(db) if run.number == number), None)


def stored_by(db: Connection, number: int) -> Stored:
    return Stored.model_validate_json(db.execute(select(_c.body).where(_c.number == number)).scalar_one())


def mark_undone(session: Session, number: int, stored: Stored, by: str) -> None:
    values = {"undone_at": session.now, "undone_by": by, "body": stored.as_json()}
    session.db.execute(update(tables.import_run).where(_c.number == number).values(values))
