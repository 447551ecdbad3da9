"""The letters that were made for the post. Each one's exact copy is a stored file."""

import json
from collections.abc import Sequence

from sqlalchemy import Connection, select, update

from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, insert, run_for
from monitor.store.session import Session

_c = tables.paper.c


def add(session: Session, file: str, subject: str, party: str, event: str | None, covers: Sequence[str]) -> None:
    row = {"file": file, "subject": subject, "party": party, "event": event, "covers": json.dumps(covers)}
    insert(session.db, tables.paper, [row | {"made_at": session.now}])


def where(db: Connection, **matching: str | None) -> list[AnyRow]:
    """Oldest first, each with its file's `digest`."""
    query = select(tables.paper, tables.file.c.digest).join(tables.file).order_by(_c.made_at, _c.subject)
    return list(db.execute(query.where(*(_c[name] == value for name, value in matching.items()))))


def covered(db: Connection) -> set[str]:
    return {key for covers in db.execute(select(_c.covers)).scalars() for key in json.loads(covers)}


def put_in_batch(db: Connection, files: Sequence[str], batch: str) -> None:
    run_for(db, update(tables.paper).where(_c.file.in_(NAMES)).values(batch=batch), files)
