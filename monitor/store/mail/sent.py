"""All that was ever sent, a few at a time, and in the same order on any database, whatever its collation."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from sqlalchemy import Connection, func, select

from monitor.store import tables
from monitor.store.database import AnyRow, streamed

_notice = tables.notice.c
_mail = tables.message.c
_owed = tables.obligation.c


def messages(db: Connection) -> Iterator[AnyRow]:
    first = select(_notice.message, func.min(_notice.seq).label("seq")).group_by(_notice.message).subquery()
    query = select(_mail.id, _mail.recipient, _mail.subject, _mail.sent_at).where(_mail.state == "sent")
    found = streamed(db, query.outerjoin(first, first.c.message == _mail.id).order_by(_mail.sent_at, first.c.seq))
    for _, together in groupby(found, attrgetter("sent_at")):
        yield from sorted(together, key=attrgetter("recipient"))


def notices(db: Connection) -> Iterator[AnyRow]:
    """Each with its obligation, if it has one. Those that bounced are among them."""
    told = (_notice.recipient, _notice.stage, _notice.message, _notice.topic, _notice.subject, _notice.due)
    query = (
        select(*told, _mail.sent_at, _mail.error, _owed.id.label("obligation"), _owed.under, _owed.duty)
        .join_from(tables.notice, tables.message)
        .outerjoin(tables.obligation, _owed.id == _notice.obligation)
        .where(_notice.state.in_(("sent", "failed")), _mail.sent_at.is_not(None))
    )
    return streamed(db, query.order_by(_notice.seq))
