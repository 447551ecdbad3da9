"""The reconcile queue as delivery sees it: the work that is due and could change what someone is to be told."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Set
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, or_, select

from monitor.model.events.records import Transfer
from monitor.model.mail.notices import OF_INSTRUMENTS, Topic
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.store import tables
from monitor.store.database import NAMES, rows_for
from monitor.store.obligations import reconcile_queue
from monitor.store.records import events

_queued = tables.reconcile_queue.c
_notice = tables.notice.c
_owed = tables.obligation.c
_record = tables.record.c
_IS_DUE = _queued.at <= bindparam("now")
_PARTY = re.compile(r'"party":("(?:[^"\\]|\\.)*")')


def _is_queued(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Without the offset, PostgreSQL may read the whole queue to answer for one notice."""
    return select(_queued.at).where(_IS_DUE, *conditions).correlate(tables.notice).offset(0).exists()


_ITS_OBLIGATION = _owed.id == _notice.obligation
IS_STALE = or_(
    # A source is due after each reading, and a silent one that has just reported is told of again as being back.
    _is_queued(_queued.topic == _notice.topic, _queued.subject == _notice.subject, _notice.topic != "source"),
    _is_queued(_queued.topic == "obligation", _queued.subject == _notice.obligation),
    _is_queued(_ITS_OBLIGATION, _queued.topic.in_(OF_INSTRUMENTS), _queued.subject == _owed.under),
    _is_queued(
        _notice.topic == "guarantee",
        _record.kind == "guarantee",
        _record.id == _notice.subject,
        _queued.topic == "under",
        _queued.subject == _record.parent,
    ),
).label("is_stale")
"""Of a notice: reconcile has yet to check it against a new fact, or against the time."""
PARTY_IS_STALE = _is_queued(_ITS_OBLIGATION, _queued.topic == "party", _queued.subject == _owed.party).label(
    "party_is_stale"
)
"""Of a notice: its party's contacts may have changed."""

_ON_OBLIGATIONS = [
    select(_owed.party, _queued.topic, _queued.subject, _queued.at).where(
        _owed.party.in_(NAMES), _owed.outcome.is_(None), _queued.topic == topic, _queued.subject == subject, _IS_DUE
    )
    for topic, subject in (("obligation", _owed.id), ("duty", _owed.duty_key))
]
_BODIES = select(_record.id, _record.body).where(_record.kind.in_((Agreement.noun, Permit.noun)))


class Work(NamedTuple):
    topic: Topic
    subject: str
    is_urgent: bool


def instruments_of(db: Connection, parties: Set[str]) -> dict[str, set[str]]:
    """By party, the agreements and permits that name it or were ever passed to it. None is parsed."""
    found = defaultdict(set)
    as_stored = {json.dumps(party, ensure_ascii=False): party for party in parties}
    for instrument_id, body in db.execute(_BODIES, execution_options={"yield_per": 500}):
        for party in _PARTY.findall(body):
            if party in as_stored:
                found[as_stored[party]].add(instrument_id)
    for entry in events.of_type(db, "transfer"):
        if isinstance(entry.event, Transfer) and entry.event.to in parties:
            found[entry.event.to].add(entry.under)
    return found


def work_for(
    db: Connection, instruments: Mapping[str, Set[str]], topics: Collection[Topic], now: datetime
) -> Iterator[tuple[str, Work]]:
    """What is due on these topics for each party, whose `instruments` are given."""
    for topic in (topic for topic in topics if topic in (*OF_INSTRUMENTS, "party")):
        subjects = {party: {party} for party in instruments} if topic == "party" else instruments
        due = reconcile_queue.due_among(db, topic, set().union(*subjects.values()), now)
        for party, own in subjects.items():
            yield from ((party, Work(topic, one, due[one] != reconcile_queue.LATER)) for one in own if one in due)
    for query in _ON_OBLIGATIONS if "obligation" in topics or "duty" in topics else ():
        for party, topic, subject, at in rows_for(db, query, instruments, now=now):
            yield party, Work(topic, subject, at != reconcile_queue.LATER)
