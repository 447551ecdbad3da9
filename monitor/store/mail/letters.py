"""The letters for the post that were made, each kept as a stored file, and those that have yet to be."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, update

from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, insert, rows_for, run_for
from monitor.store.session import Session

_c = tables.printed_letter.c
_unmade = tables.unmade_letter.c
_owed = tables.obligation.c
_NO_EMAIL = select(tables.no_email.c.party)
_MADE_FOR = select(_c.event).where(_c.event.in_(NAMES))
_REMINDERS = select(_c.covers).where(_c.party.in_(NAMES), _c.event.is_(None))
_UNMADE = select(tables.unmade_letter).where(~_unmade.is_welcome | _unmade.party.in_(_NO_EMAIL))
_FORGET_UNMADE = delete(tables.unmade_letter).where(_unmade.under.in_(NAMES))
_FORGET_NO_EMAIL = delete(tables.no_email).where(tables.no_email.c.party.in_(NAMES))
_OWED = select(_owed.id, _owed.party, _owed.due, _owed.deadline).where(
    _owed.outcome.is_(None), _owed.party.in_(_NO_EMAIL), _owed.deadline <= bindparam("horizon")
)


class Unmade(NamedTuple):
    event: str
    under: str
    party: str
    is_welcome: bool


def add(session: Session, file: str, subject: str, party: str, event: str | None, covers: Sequence[str]) -> None:
    row = {"file": file, "subject": subject, "party": party, "event": event, "covers": json.dumps(covers)}
    insert(session.db, tables.printed_letter, [row | {"made_at": session.now}])
    session.db.execute(delete(tables.unmade_letter).where(_unmade.event == event))


def where(db: Connection, **matching: str | None) -> list[AnyRow]:
    """Oldest first, each with its file's `digest`."""
    query = select(tables.printed_letter, tables.file.c.digest).join(tables.file).order_by(_c.made_at, _c.subject)
    return list(db.execute(query.where(*(_c[name] == value for name, value in matching.items()))))


def made_for(db: Connection, events: Iterable[str]) -> set[str]:
    return {row.event for row in rows_for(db, _MADE_FOR, events)}


def reminded_of(db: Connection, parties: Iterable[str]) -> set[str]:
    """All that the reminders to these parties covered."""
    return {key for row in rows_for(db, _REMINDERS, parties) for key in json.loads(row.covers)}


def note_unmade(db: Connection, instrument_ids: Iterable[str], unmade: Iterable[Unmade]) -> None:
    run_for(db, _FORGET_UNMADE, instrument_ids)
    insert(db, tables.unmade_letter, (row._asdict() for row in unmade))


def unmade(db: Connection) -> list[Unmade]:
    return [Unmade(*row) for row in db.execute(_UNMADE)]


def note_no_email(db: Connection, parties: Iterable[str], without: Iterable[str]) -> None:
    run_for(db, _FORGET_NO_EMAIL, parties)
    insert(db, tables.no_email, ({"party": party} for party in without))


def owed_with_no_email(db: Connection, horizon: datetime) -> Sequence[AnyRow]:
    """The `id`, `party`, `due` and `deadline` of each."""
    return db.execute(_OWED, {"horizon": horizon}).all()


def put_in_batch(db: Connection, files: Sequence[str], batch: str) -> None:
    run_for(db, update(tables.printed_letter).where(_c.file.in_(NAMES)).values(batch=batch), files)
