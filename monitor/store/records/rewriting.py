"""The only changes to stored facts: those of a merge, and of undoing one or an import. Each keeps what it replaced."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import cast
from uuid import uuid4

from sqlalchemy import Connection, bindparam, delete, exists, select, update

from monitor.model.events.entries import Entry
from monitor.model.mail.notices import Topic
from monitor.model.records.base import Record, Version
from monitor.model.records.merges import MovedRow
from monitor.store import tables
from monitor.store.database import NAMES, insert, rows_for, run_for
from monitor.store.obligations import reconcile_queue
from monitor.store.records.records import columns_of

_now = tables.record.c
_all = tables.record_version.c
_event = tables.event.c
_notice = tables.notice.c
_ABOUT_VISITS = (tables.assignment, tables.dismissal)
_TABLES = tables.record.metadata.tables
_NAMING = {
    "party": (tables.obligation, tables.submission, tables.attachment, tables.printed_letter),
    "site": (tables.obligation,),
    "facility": (
        tables.obligation,
        tables.resident_report,
    ),
}
"""The tables that have a column of that name."""
_FOLLOWING = {
    "under": [table for table in _TABLES.values() if "under" in table.c and table is not tables.event],
    "party": [tables.no_email],
    "guarantee": [tables.releasable],
    "source": [table for table in _TABLES.values() if "source" in table.c],
}
"""Likewise, those whose rows mean nothing without the record."""


def ever_mentioning(db: Connection, record_id: str) -> list[tuple[str, str]]:
    """The noun and id of each record of which any version has this id in any field."""
    holds = _all.body.contains(json.dumps(record_id, ensure_ascii=False), autoescape=True)
    return [
        (kind, found)
        for kind, found in db.execute(select(_all.kind, _all.id).where(holds).distinct().order_by(_all.kind, _all.id))
    ]


def put_versions(db: Connection, versions: Iterable[Version[Record]]) -> None:
    """In place of those with their numbers. `versions` are those of one record, oldest first, up to its latest."""
    for version in versions:
        record = version.record
        which = (_all.kind == record.noun, _all.id == record.id_in_store, _all.number == version.number)
        db.execute(update(tables.record_version).where(*which).values(body=record.as_json()))
        listed = (_now.kind == record.noun, _now.id == record.id_in_store)
        db.execute(update(tables.record).where(*listed).values(columns_of(record, record.as_json())))


def remove_versions(db: Connection, noun: str, record_id: str, first: int) -> None:
    db.execute(delete(tables.record_version).where(_all.kind == noun, _all.id == record_id, _all.number >= first))


def point_back(db: Connection, latest: Iterable[Version[Record]]) -> None:
    """So that nothing owed under these names a later version, or a site that is gone.

    Reconcile may not come to it for a while, and never rewrites an obligation that is withdrawn.
    """
    rows = [{"its": one.record.id_in_store, "last": one.number, "at_site": one.record.parent} for one in latest]
    if not rows:
        return
    owed = tables.obligation.c
    later = (owed.under == bindparam("its"), owed.version > bindparam("last"))
    db.execute(update(tables.obligation).where(*later).values(version=bindparam("last")), rows)
    for table in (tables.obligation, tables.upcoming):
        is_lost = ~exists().where(_now.kind == "site", _now.id == table.c.site)
        db.execute(
            update(table).where(table.c.under == bindparam("its"), is_lost).values(site=bindparam("at_site")), rows
        )


def unlist(db: Connection, noun: str, record_ids: Collection[str]) -> None:
    """Their versions stay, but no list, count or search has them, and nothing new can name them."""
    for table in (tables.record, tables.search):
        run_for(db, delete(table).where(table.c.kind == noun, table.c.id.in_(NAMES)), record_ids)
    gap = tables.noted_gap.c
    run_for(db, delete(tables.noted_gap).where(gap.noun == noun, gap.under.in_(NAMES)), record_ids)


def relist(db: Connection, record: Record) -> None:
    row = {"kind": record.noun, "id": record.id_in_store, **columns_of(record, record.as_json())}
    insert(db, tables.record, [row])


def put_entry(db: Connection, entry: Entry) -> None:
    db.execute(update(tables.event).where(_event.id == entry.id).values(under=entry.under, body=entry.event.as_json()))


def remove_entries(db: Connection, event_ids: Collection[str]) -> None:
    """What was announced about them stays on record under another id, since they may be recorded again."""
    run_for(db, delete(tables.event).where(_event.id.in_(NAMES)), event_ids)
    announced = tables.announcement.c.id
    for (old,) in list(
        rows_for(db, select(announced).where(announced.in_(NAMES)), (f"event {one}" for one in event_ids))
    ):
        new = uuid4().hex
        db.execute(update(tables.announcement).where(announced == old).values(id=new))
        db.execute(update(tables.notice).where(_notice.subject == old).values(subject=new))


def move_rows(db: Connection, noun: str, old: str, kept: str) -> Iterator[MovedRow]:
    for table in _NAMING[noun]:
        keys = db.execute(select(*table.primary_key).where(table.c[noun] == old)).all()
        db.execute(update(table).where(table.c[noun] == old).values({noun: kept}))
        yield from (MovedRow(table=table.name, column=noun, key=tuple(key)) for key in keys)


def move_rows_back(db: Connection, rows: Iterable[MovedRow], old: str, kept: str) -> None:
    for row in rows:
        table = _TABLES[row.table]
        which = (column == value for column, value in zip(table.primary_key, row.key, strict=True))
        db.execute(update(table).where(*which, table.c[row.column] == kept).values({row.column: old}))


def move_repairs(db: Connection, new_ids: Mapping[str, str], under: str) -> None:
    """With what was said and sent about each. A repair's id is also the key of its duty."""
    owed = tables.obligation.c
    covers = tables.printed_letter.c.covers
    for old, new in new_ids.items():
        db.execute(update(tables.obligation).where(owed.id == old).values(id=new, duty_key=new, under=under))
        for column in (
            _notice.subject,
            _notice.obligation,
            tables.submission.c.obligation,
            tables.reconcile_queue.c.subject,
        ):
            db.execute(update(column.table).where(column == old).values({column.name: new}))
        for table in _ABOUT_VISITS:
            if not db.execute(select(table).where(table.c.obligation == new)).first():
                db.execute(update(table).where(table.c.obligation == old).values(obligation=new))
        for (text,) in db.execute(select(covers).where(covers.contains(json.dumps(old)[:-1], autoescape=True))).all():
            moved = text.replace(json.dumps(old)[:-1], json.dumps(new)[:-1])
            db.execute(update(tables.printed_letter).where(covers == text).values(covers=moved))


def forget(db: Connection, topic: str, subjects: Collection[str]) -> None:
    """All that followed from records or obligations that are gone. The mails that were sent stay."""
    reconcile_queue.marked(db).get(cast(Topic, topic), set()).difference_update(subjects)
    for table in _FOLLOWING.get(topic, ()):
        run_for(db, delete(table).where(table.c[topic].in_(NAMES)), subjects)
    for table in (tables.reconcile_queue, tables.notice):
        run_for(db, delete(table).where(table.c.topic == topic, table.c.subject.in_(NAMES)), subjects)
    if topic == "obligation":
        for table in _ABOUT_VISITS:
            run_for(db, delete(table).where(table.c.obligation.in_(NAMES)), subjects)
        run_for(db, delete(tables.notice).where(_notice.obligation.in_(NAMES)), subjects)
        run_for(db, delete(tables.obligation).where(tables.obligation.c.id.in_(NAMES)), subjects)
