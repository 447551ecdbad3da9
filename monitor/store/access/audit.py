"""Who did what, and when. Rows are written in the transaction that does it, and the database refuses to change them."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from sqlalchemy import Connection, func, select, text, true

from monitor.store import tables
from monitor.store.database import AnyRow, insert, streamed
from monitor.store.selection import Part, Selection, shown_as, values_in
from monitor.store.session import Session
from monitor.store.texts import naturally


def add(session: Session, who: str, action: str, kind: str, subject: str = "", detail: str = "") -> None:
    add_each(session, who, [(action, kind, subject, detail)])


def add_each(session: Session, who: str, deeds: Iterable[tuple[str, str, str, str]]) -> None:
    names = ("action", "kind", "subject", "detail")
    insert(session.db, tables.audit, (dict(zip(names, deed, strict=True), at=session.now, who=who) for deed in deeds))


def newest_first(db: Connection) -> Iterator[AnyRow]:
    return streamed(db, select(tables.audit).order_by(tables.audit.c.seq.desc()))


def listed(session: Session, people: Mapping[str, str] | None, kinds: Mapping[str, str]) -> Selection:
    """The newest first. `people` and `kinds` say what each address and each kind is shown as."""
    c = tables.audit.c
    calendar = session.rules.calendar
    filters = {"Kind": shown_as(c.kind, kinds)} | ({"Who": shown_as(c.who, people)} if people else {})
    return Selection(
        select(tables.audit),
        [Part(true(), [c.seq], [True])],
        filters,
        {"When": [c.at], "Did": [naturally(session.db, c.action)]},
        lambda first, last: c.at.between(calendar.start(first), calendar.end(last)),
    )


def newest(db: Connection) -> int:
    return db.execute(select(func.max(tables.audit.c.seq))).scalar() or 0


def last_numbers(db: Connection, count: int) -> list[int]:
    return list(db.execute(select(tables.audit.c.seq).order_by(tables.audit.c.seq.desc()).limit(count)).scalars())


def from_number(db: Connection, first: int) -> list[AnyRow]:
    """Apart from any that this transaction wrote on PostgreSQL."""
    others = true() if db.dialect.name == "sqlite" else text("xmin != CAST(pg_current_xact_id() AS xid)")
    return list(db.execute(select(tables.audit).where(tables.audit.c.seq >= first, others)))


def values_of(db: Connection, column: str) -> list[str]:
    return values_in(db, tables.audit.c[column])


def first_time(db: Connection) -> datetime | None:
    return db.execute(select(tables.audit.c.at).order_by(tables.audit.c.seq).limit(1)).scalar()
