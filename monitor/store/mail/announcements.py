"""Announcements: notices that are said once. They go through the outbox, and reconcile leaves them alone."""

import json
from collections.abc import Container, Iterable
from uuid import uuid4

from sqlalchemy import Connection, select, update

from monitor.model.mail.notices import Announcement
from monitor.store import tables
from monitor.store.database import NAMES, insert, rows_for
from monitor.store.mail.outbox import update_notices
from monitor.store.session import Session

TOPIC = "letter"
"""As databases and exports have always stored it."""
_NAMED = select(tables.announcement).where(tables.announcement.c.id.in_(NAMES))


def queue(session: Session, announcement: Announcement, recipients: Iterable[str], event: str | None = None) -> None:
    """One about an `event` can be taken back."""
    queue_as(session, f"event {event}" if event else uuid4().hex, announcement, recipients)


def queue_as(session: Session, announcement_id: str, announcement: Announcement, recipients: Iterable[str]) -> None:
    """Under an id by which `named` can tell that it was said."""
    insert(session.db, tables.announcement, [{"id": announcement_id, "body": json.dumps(announcement._asdict())}])
    notice = {
        "topic": TOPIC,
        "subject": announcement_id,
        "stage": announcement.stage,
        "state": "waiting",
        "queued_at": session.now,
    }
    insert(session.db, tables.notice, (notice | {"recipient": to} for to in dict.fromkeys(recipients)))


def queue_while_unclosed(session: Session, said: Announcement, recipients: Iterable[str], obligation: str) -> None:
    queue_as(session, f"{uuid4().hex} {obligation}", said, recipients)


def drop_closed(db: Connection, stage: str, obligations: Container[str]) -> None:
    """Those from `queue_while_unclosed` that have not gone."""
    c = tables.notice.c
    waiting = db.execute(select(c.seq, c.subject).where(c.state == "waiting", c.stage == stage, c.topic == TOPIC))
    stale = [seq for seq, subject in waiting if subject.partition(" ")[2] in obligations]
    update_notices(db, [{"notice": seq, "state": "dropped"} for seq in stale])


def take_back(db: Connection, event: str) -> tuple[Announcement | None, list[str]]:
    """Drops what has not gone. Returns the announcement, and those who have it or may have."""
    announcement_id = f"event {event}"
    c = tables.notice.c
    about = (c.subject == announcement_id, c.topic == TOPIC)
    found = db.execute(select(c.recipient, c.message).where(*about, c.state != "failed").with_for_update())
    told = [to for to, message in found if message]
    db.execute(update(tables.notice).where(*about, c.state.in_(("waiting", "failed"))).values(state="dropped"))
    return named(db, [announcement_id]).get(announcement_id), told


def readdress(db: Connection, old: str, new: str) -> list[str]:
    """Those that are still to go. Returns their stages."""
    c = tables.notice.c
    waiting = (c.recipient == old, c.topic == TOPIC, c.state == "waiting")
    moved = update(tables.notice).where(*waiting).values(recipient=new, message=None)
    return list(db.execute(moved.returning(c.stage)).scalars())


def named(db: Connection, announcement_ids: Iterable[str]) -> dict[str, Announcement]:
    found = {announcement_id: json.loads(body) for announcement_id, body in rows_for(db, _NAMED, set(announcement_ids))}
    return {
        announcement_id: Announcement(**body | {"facts": tuple(map(tuple, body["facts"]))})
        for announcement_id, body in found.items()
    }
