"""The outbox as delivery sees it: whose turn it is, and what became of each mail."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any, NamedTuple

from sqlalchemy import Boolean, Connection, bindparam, case, exists, func, or_, select, text, update

from monitor.model.mail.notices import CHANNEL
from monitor.store import meta, tables
from monitor.store.database import NAMES, AnyRow, rows_for, run_for, streamed, upsert
from monitor.store.mail import backlog
from monitor.store.mail.sent import messages
from monitor.store.session import Session


class Urgency(IntEnum):
    ASKED_FOR = 0
    ALERT = 1
    NEWS = 2
    DIGEST = 3


class Turn(NamedTuple):
    """Someone for whom mail is ready."""

    to: str
    urgency: int
    notices: int
    first: int
    """The oldest of those notices."""


LEASE = timedelta(minutes=3)
ASKED_FOR = ("link", "invited", "reset")
_PAUSED = "sending paused"
_c = tables.notice.c
_mail = tables.message.c
_IS_WAITING = text("notice.state = 'waiting'")
_leased = tables.message.alias("leased")

_A_STORM = exists().where(tables.obligation.c.id == _c.obligation, tables.obligation.c.kind.in_(("rain", "forecast")))
# Someone who has just asked for a link is waiting for it, so quiet hours do not hold that back either.
_ASKED_FOR = _c.stage.in_(ASKED_FOR)
_MAY_GO = or_(~bindparam("is_quiet", type_=Boolean), _ASKED_FOR, (_c.stage == "triggered") & _A_STORM)
_OF_A_DIGEST = _c.stage.in_(("reminder", "still_overdue", "escalated", "expiring", "expired"))
_URGENCY = case(
    (_ASKED_FOR, Urgency.ASKED_FOR.value),
    (_c.stage == "triggered", Urgency.ALERT.value),
    (_OF_A_DIGEST | ((_c.stage == "overdue") & ~_A_STORM), Urgency.DIGEST.value),
    else_=Urgency.NEWS.value,
)
_ANY_READY = (
    select(_c.recipient)
    .outerjoin(tables.message)
    .where(_IS_WAITING, _MAY_GO, _c.message.is_(None) | (_mail.next_try <= bindparam("now")))
    .where(
        _c.recipient.not_in(
            select(_leased.c.recipient).where(text("leased.state = 'sending'"), _leased.c.next_try > bindparam("now"))
        )
    )
)
_READY = (
    _ANY_READY.add_columns(func.min(_URGENCY), func.count(), func.min(_c.seq))
    .group_by(_c.recipient)
    # What was refused goes behind its equals, so that a few mails that are always refused hold up no others.
    .order_by(func.min(_URGENCY), func.max(_mail.next_try).nulls_first(), func.min(_c.seq))
)
_READY_OF = _READY.where(_c.recipient.in_(NAMES))
_WAITING_FOR = (
    select(tables.notice, _mail.notices, _mail.attempts, backlog.IS_STALE, backlog.PARTY_IS_STALE)
    .outerjoin(tables.message)
    .where(_IS_WAITING, _MAY_GO, _c.recipient.in_(NAMES))
    .order_by(_c.seq)
)
_UPDATE_NOTICE = update(tables.notice).where(_c.seq == bindparam("notice"))
_UPDATE_MESSAGE = update(tables.message).where(_mail.id == bindparam("name"))
_REPLACE = update(tables.message).where(_mail.id.in_(NAMES)).values(state="replaced")
_NOTICES = select(_c.seq, _c.state, _c.topic, _c.subject, _c.obligation).where(_c.seq.in_(NAMES))
_LOCK = _NOTICES.with_for_update(skip_locked=True)


def pause(db: Connection, because: str) -> None:
    meta.put(db, _PAUSED, because)


def resume(db: Connection) -> None:
    meta.put(db, _PAUSED, "")


def paused_because(db: Connection) -> str | None:
    return meta.get(db, _PAUSED) or None


def turns(session: Session, among: Sequence[str] | None = None) -> list[Turn]:
    """Who has something new or a retry that is due, and no mail on its way just now. The most urgent are first."""
    if paused_because(session.db):
        return []
    values = {"now": session.now, "is_quiet": bool(session.quiet_until)}
    found = session.db.execute(_READY, values) if among is None else rows_for(session.db, _READY_OF, among, **values)
    return [Turn(*row) for row in found]


def ready(session: Session, among: Sequence[str] | None = None) -> list[str]:
    return [turn.to for turn in turns(session, among)]


def first_ready(session: Session, reaches: Callable[[str], bool]) -> str | None:
    """Any one that `ready` would give. It reads no further."""
    if paused_because(session.db):
        return None
    with session.db.execute(_ANY_READY, {"now": session.now, "is_quiet": bool(session.quiet_until)}) as found:
        return next(filter(reaches, found.scalars()), None)


def handed_over(session: Session, within: timedelta) -> list[datetime]:
    """When each mail went that went lately. One that is on its way counts as now."""
    db, _, now = session
    by_mail = ~_mail.recipient.startswith(CHANNEL)
    went = select(_mail.sent_at).where(by_mail, _mail.sent_at > now - within, _mail.sent_at <= now + within)
    going = select(func.count()).where(by_mail, text("message.state = 'sending'"), _mail.next_try > now)
    # In this order, one that another process records meanwhile is counted twice, and not missed.
    return [*[now] * db.execute(going).scalar_one(), *db.execute(went).scalars()]


def waiting_for(session: Session, recipients: Iterable[str]) -> dict[str, list[AnyRow]]:
    found = defaultdict(list)
    for row in rows_for(session.db, _WAITING_FOR, recipients, now=session.now, is_quiet=bool(session.quiet_until)):
        found[row.recipient].append(row)
    return found


def lease(db: Connection, messages: Sequence[Mapping[str, Any]], replacing: Iterable[str]) -> None:
    upsert(db, tables.message, messages)
    run_for(db, _REPLACE, replacing)


def dropped_among(db: Connection, notices: Iterable[int]) -> list[AnyRow]:
    return [row for row in rows_for(db, _NOTICES, notices) if row.state == "dropped"]


def lock_notices(db: Connection, notices: Sequence[int]) -> tuple[dict[int, str], set[int]]:
    """The state of each that is now ours, and those that another transaction has. It waits for none."""
    ours = {row.seq: row.state for row in rows_for(db, _LOCK, notices)}
    return ours, {row.seq for row in rows_for(db, _NOTICES, set(notices) - ours.keys())}


def update_notices(db: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        db.execute(_UPDATE_NOTICE, rows)


def update_messages(db: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        db.execute(_UPDATE_MESSAGE, rows)


def sent(db: Connection) -> list[AnyRow]:
    return list(messages(db))


def last_sent_to(db: Connection, recipients: Iterable[str]) -> dict[str, datetime]:
    query = select(_mail.recipient, func.max(_mail.sent_at)).where(_mail.state == "sent", _mail.recipient.in_(NAMES))
    return {row[0]: row[1] for row in rows_for(db, query.group_by(_mail.recipient), recipients)}


def latest_sent(db: Connection) -> Iterator[AnyRow]:
    query = select(_mail.id, _mail.recipient, _mail.subject, _mail.sent_at).where(_mail.state == "sent")
    return streamed(db, query.order_by(_mail.sent_at.desc(), _mail.recipient))


def message(db: Connection, message_id: str) -> AnyRow | None:
    return db.execute(select(tables.message).where(_mail.id == message_id)).first()
