"""The outbox as reconcile sees it: what each person has been told, and what waits to be said."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select, text, update

from monitor.model.mail.notices import Notice, Topic
from monitor.store import tables
from monitor.store.access.roster import roster
from monitor.store.database import NAMES, AnyRow, insert, rows_for, run_for

_c = tables.notice.c
_owed = tables.obligation.c
_mail = tables.message.c
_ON_SUBJECTS = (_c.subject.in_(NAMES), _c.topic == bindparam("topic"))


def _last_told(about: ColumnElement[Any], *conditions: ColumnElement[bool]) -> Select[Any]:
    columns = (about, _c.recipient, _c.stage)
    return select(*columns, func.max(_c.told_at)).where(_c.told_at.is_not(None), *conditions).group_by(*columns)


_TOLD = _last_told(_c.subject, *_ON_SUBJECTS)
_TOLD_OF_OBLIGATIONS = _last_told(_c.obligation, _c.obligation.in_(NAMES))
_REPORTED = (
    select(_owed.duty_key, _c.recipient, func.min(_c.told_at))
    .join_from(tables.obligation, tables.notice, (_c.subject == _owed.id) & (_c.topic == "obligation"))
    .where(_owed.duty_key.in_(NAMES), _owed.outcome.is_(None), _owed.deadline < bindparam("now"))
    .where(_c.stage == "overdue", _c.told_at >= _owed.notices_from)
    .group_by(_owed.duty_key, _c.recipient)
)
# Worded so that it fits no index. PostgreSQL expects an empty outbox, and in a storm would read it all for each batch.
_IS_WAITING = text("state || '' = 'waiting'")
_WAITING = select(_c.seq, _c.subject, _c.recipient, _c.stage, _c.obligation).where(*_ON_SUBJECTS, _IS_WAITING)
_LOCK = _WAITING.order_by(_c.seq).with_for_update()
_LOCK_OF_OBLIGATIONS = select(_c.seq).where(_c.obligation.in_(NAMES), _IS_WAITING).order_by(_c.seq).with_for_update()
_DROP = update(tables.notice).where(_c.seq.in_(NAMES)).values(state="dropped")
_WITH_MAIL = select(tables.notice, _mail.sent_at, _mail.error, _mail.attempts, _mail.next_try).outerjoin(tables.message)
# Sorted afterwards, or SQLite would read every notice in order and pass over the partial indexes.
_IN_STATE = {state: _WITH_MAIL.where(text(f"notice.state = '{state}'")) for state in ("waiting", "failed", "sent")}
_STUCK = [_IN_STATE[state].where(_mail.error.is_not(None)) for state in ("waiting", "failed")]


def told(db: Connection, topic: Topic, subjects: Iterable[str]) -> dict[str, dict[tuple[str, str], datetime]]:
    """For an obligation this includes the notices about its duty that named it. A failed mail counts as told.

    It locks what waits, so that no mail is recorded between this answer and the `queue` that follows from it.
    """
    subjects = list(subjects)
    if db.dialect.name != "sqlite":
        run_for(db, _LOCK_OF_OBLIGATIONS if topic == "obligation" else _LOCK, subjects, topic=topic)
    query = _TOLD_OF_OBLIGATIONS if topic == "obligation" else _TOLD
    found: dict[str, dict[tuple[str, str], datetime]] = defaultdict(dict)
    for subject, recipient, stage, at in _by_present_address(db, query, subjects, topic=topic):
        found[subject][recipient, stage] = max(at, found[subject].get((recipient, stage), at))
    return found


def reported_overdue(db: Connection, duties: Iterable[str], now: datetime) -> dict[str, dict[str, datetime]]:
    found: dict[str, dict[str, datetime]] = defaultdict(dict)
    for duty, recipient, at in _by_present_address(db, _REPORTED, duties, now=now):
        found[duty][recipient] = min(at, found[duty].get(recipient, at))
    return found


def _by_present_address(db: Connection, query: Select[Any], names: Iterable[str], **values: Any) -> Iterator[Any]:
    """What staff were told follows them to a new address, unless it failed, and does not count for the next holder.

    The query gives the recipient second and the time last.
    """
    staff = roster(db)
    if not staff.has_changes:
        yield from rows_for(db, query, names, **values)
        return
    each = query.add_columns(_c.state).group_by(_c.told_at, _c.state)
    for about, recipient, *rest, at, state in rows_for(db, each, names, **values):
        holder = staff.holder(recipient, at)
        if not holder or staff.addresses.get(holder) == recipient or recipient not in staff.addresses.values():
            yield about, recipient, *rest, at  # An address that staff have left may still be a party's contact.
        if holder and staff.addresses.get(holder, recipient) != recipient and state != "failed":
            yield about, staff.addresses[holder], *rest, at


def queue(db: Connection, topic: Topic, due: Mapping[str, Iterable[Notice]], now: datetime) -> None:
    """Make what waits on these subjects equal what is due: add what is missing, drop what is stale."""
    missing = dict.fromkeys((subject, *notice) for subject in sorted(due) for notice in due[subject])
    stale = []
    for seq, *waiting in rows_for(db, _WAITING, due, topic=topic):
        if missing.pop(tuple(waiting), False) is False:
            stale.append(seq)
    run_for(db, _DROP, stale)
    fixed = {"topic": topic, "state": "waiting", "queued_at": now}
    columns = ("subject", "recipient", "stage", "obligation")
    insert(db, tables.notice, (dict(zip(columns, row, strict=True), **fixed) for row in missing))


def pass_over(db: Connection, seqs: Iterable[int], now: datetime) -> None:
    """They are not sent, but count as told, so that reconcile does not queue them again."""
    run_for(db, _DROP.values(told_at=now), seqs)


def newest(db: Connection) -> int:
    return db.execute(select(func.max(_c.seq))).scalar() or 0


def in_state(db: Connection, *states: str, after: int = 0) -> list[AnyRow]:
    if after:  # Those few are found by their numbers, however many others wait.
        return sorted(db.execute(_WITH_MAIL.where(_c.seq > after, _c.state.in_(states))))
    return sorted(row for state in states for row in db.execute(_IN_STATE[state]))


def stages_waiting(db: Connection, after: int) -> dict[str, list[str]]:
    """By recipient, of the notices newer than `after`."""
    found: dict[str, list[str]] = {}
    for notice in in_state(db, "waiting", after=after):
        found.setdefault(notice.recipient, []).append(notice.stage)
    return found


def stages_about(db: Connection, after: int, subjects: Collection[str]) -> dict[str, list[str]]:
    """As `stages_waiting`, for these obligations or sources, and even if they have gone out meanwhile."""
    newer = select(_c.recipient, _c.stage, _c.subject, _c.obligation).where(_c.seq > after, _c.state != "dropped")
    found: dict[str, list[str]] = {}
    for notice in db.execute(newer.order_by(_c.seq)):
        if notice.subject in subjects or notice.obligation in subjects:
            found.setdefault(notice.recipient, []).append(notice.stage)
    return found


def stuck(db: Connection) -> list[AnyRow]:
    """Those that were tried and did not go."""
    return sorted(row for query in _STUCK for row in db.execute(query))


def about(db: Connection, obligations: Iterable[str]) -> list[AnyRow]:
    return sorted(rows_for(db, _WITH_MAIL.where(_c.obligation.in_(NAMES)), obligations))
