"""The letters for the post that were made, each kept as a stored file, and those that have yet to be."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import BindParameter, Connection, bindparam, case, delete, func, select, true, update

from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, insert, rows_for, run_for
from monitor.store.selection import Part, Selection
from monitor.store.session import Session
from monitor.store.texts import naturally

_c = tables.printed_letter.c
_unmade = tables.unmade_letter.c
_owed = tables.obligation.c
_NO_EMAIL = select(tables.no_email.c.party)
_ALSO: BindParameter[Sequence[str]] = bindparam("also", expanding=True)
_MADE_FOR = select(_c.event).where(_c.event.in_(NAMES))
_STATE = func.coalesce(_c.state, case((_c.batch.is_not(None), "sent"))).label("state")  # The first release kept none.
_COPIES = select(*(one for one in _c if one is not _c.state), _STATE, tables.file.c.digest)
_COPIES = _COPIES.select_from(tables.printed_letter.join(tables.file))
_COPIES = _COPIES.order_by(func.coalesce(_c.number, 0), _c.made_at, _c.subject)
_OF_EVENTS = _COPIES.where(_c.event.in_(NAMES))
_REMINDERS = _COPIES.where(_c.party.in_(NAMES), _c.event.is_(None), _c.batch.is_not(None))
_UNMADE = select(tables.unmade_letter).where(
    ~_unmade.is_welcome | _unmade.party.in_(_NO_EMAIL) | _unmade.party.in_(_ALSO)
)
_FORGET_UNMADE = delete(tables.unmade_letter).where(_unmade.under.in_(NAMES))
_FORGET_NO_EMAIL = delete(tables.no_email).where(tables.no_email.c.party.in_(NAMES))
_OWED = select(_owed.id, _owed.party, _owed.due, _owed.deadline).where(
    _owed.outcome.is_(None), _owed.deadline <= bindparam("horizon")
)
_OWED_WITH_NO_EMAIL = _OWED.where(_owed.party.in_(_NO_EMAIL))
_OWED_BY = _OWED.where(_owed.party.in_(NAMES))


class Unmade(NamedTuple):
    """An event whose letter waits to be printed."""

    event: str
    under: str
    party: str
    is_welcome: bool


def add(
    session: Session,
    file: str,
    subject: str,
    party: str,
    event: str | None,
    covers: Sequence[str],
    facts: Mapping[str, object] | None = None,
) -> None:
    row = {"file": file, "subject": subject, "party": party, "event": event, "covers": json.dumps(covers)}
    earlier = where(session.db, event=event) if event else where(session.db, event=None, party=party)
    kept = {"made_at": session.now, "number": len(earlier) + 1, "facts": json.dumps(facts) if facts else None}
    insert(session.db, tables.printed_letter, [row | kept])


def where(db: Connection, **matching: str | None) -> list[AnyRow]:
    """Oldest first, each with its file's `digest`."""
    query = _COPIES.order_by(None).order_by(_c.made_at, _c.number, _c.subject)
    return list(db.execute(query.where(*(_c[name] == value for name, value in matching.items()))))


def listed(session: Session) -> Selection:
    """The latest first."""
    db, rules, _ = session
    return Selection(
        _COPIES.order_by(None),
        [Part(true(), [_c.made_at, func.coalesce(_c.number, 0), _c.subject, _c.file], [True] * 4)],
        sorts={"Made": [_c.made_at], "Batch": [naturally(db, _c.batch)]},
        between=lambda first, last: _c.made_at.between(rules.calendar.start(first), rules.calendar.end(last)),
    )


def of_events(db: Connection, events: Iterable[str]) -> dict[str, list[AnyRow]]:
    found = defaultdict(list)
    for row in rows_for(db, _OF_EVENTS, events):
        found[row.event].append(row)
    return found


def printed_reminders(db: Connection, parties: Iterable[str]) -> dict[str, list[AnyRow]]:
    found = defaultdict(list)
    for row in rows_for(db, _REMINDERS, parties):
        found[row.party].append(row)
    return found


def made_for(db: Connection, events: Iterable[str]) -> set[str]:
    return {row.event for row in rows_for(db, _MADE_FOR, events)}


def reminded_of(db: Connection, parties: Iterable[str]) -> set[str]:
    """All that the printed reminders to these parties covered."""
    return {key for row in rows_for(db, _REMINDERS, parties) for key in json.loads(row.covers)}


def note_states(db: Connection, copies: Iterable[AnyRow], states: Mapping[str, str]) -> None:
    """A copy with no state has not gone out."""
    for copy in copies:
        if copy.state != states.get(copy.file):
            db.execute(update(tables.printed_letter).where(_c.file == copy.file).values(state=states.get(copy.file)))


def let_stand(db: Connection, file: str, digest: str) -> None:
    db.execute(update(tables.printed_letter).where(_c.file == file).values(let_stand=digest, state="superseded"))


def note_unmade(db: Connection, instrument_ids: Iterable[str], unmade: Iterable[Unmade]) -> None:
    run_for(db, _FORGET_UNMADE, instrument_ids)
    insert(db, tables.unmade_letter, (row._asdict() for row in unmade))


def unmade(db: Connection, also: Sequence[str] = ()) -> list[Unmade]:
    """`also` are parties that count as having no email."""
    return [Unmade(*row) for row in db.execute(_UNMADE, {"also": list(also)})]


def note_no_email(db: Connection, parties: Iterable[str], without: Iterable[str]) -> None:
    run_for(db, _FORGET_NO_EMAIL, parties)
    insert(db, tables.no_email, ({"party": party} for party in without))


def owed_with_no_email(db: Connection, horizon: datetime, also: Sequence[str] = ()) -> Sequence[AnyRow]:
    """The `id`, `party`, `due` and `deadline` of each. `also` are parties that count as having no email."""
    return [*db.execute(_OWED_WITH_NO_EMAIL, {"horizon": horizon}), *rows_for(db, _OWED_BY, also, horizon=horizon)]


def put_in_batch(db: Connection, files: Sequence[str], batch: str) -> None:
    run_for(db, update(tables.printed_letter).where(_c.file.in_(NAMES)).values(batch=batch, state="sent"), files)
