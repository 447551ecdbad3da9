"""What reconcile does about a file. So it is done even if whoever loaded the file is killed."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

from monitor.actions.obligations.sweep import Sweep
from monitor.model.calendar import INSTANT
from monitor.model.mail.notices import OF_INSTRUMENTS
from monitor.model.obligations.obligation import Obligation
from monitor.store.gauges import followers, hidden, readings, uploads
from monitor.store.mail import untold
from monitor.store.obligations import reconcile_queue
from monitor.store.obligations.obligations import Change
from monitor.store.session import Session

_LOOK_AGAIN = timedelta(minutes=1)


def is_new(old: Obligation | None) -> bool:
    return not old or old.outcome == "withdrawn"


def note_untold(session: Session, changes: Sequence[Change]) -> None:
    """As obligations are written, and so before their notices are."""
    db = session.db
    turned = [new for old, new in changes if new.is_triggered and (is_new(old) or new.outcome == "withdrawn")]
    for source, before in followers.left_untold(db).items() if turned else ():
        following = followers.of_source(db, source)
        own = [owed for owed in turned if owed.under in following]
        untold.forget(db, [owed.id for owed in own])
        untold.add(db, [owed.id for owed in own if not owed.outcome and owed.deadline < before], session.now)


def are_followers_behind(session: Session) -> bool:
    return any(topic in OF_INSTRUMENTS for topic, _ in reconcile_queue.kinds_due(session.db, session.now))


def tidy_up(sweep: Sweep, source_ids: Collection[str], changed: Collection[str]) -> Iterator[tuple[str, datetime]]:
    """Yields when each source needs this again."""
    db, _, now = sweep.session
    for upload in hidden.of_sources(db, source_ids):
        if upload.kept_until > now:
            yield upload.source, upload.kept_until
            continue
        while not _delete_some(sweep.session, upload.source, upload.number):
            if sweep.resume_at:
                yield upload.source, sweep.resume_at
                break
    for source in followers.left_untold(db).keys() & set(source_ids):
        if source in changed or are_followers_behind(sweep.session):
            yield source, now + _LOOK_AGAIN
        else:
            followers.tell_again(db, source)


def _delete_some(session: Session, source: str, number: int) -> bool:
    """Returns whether that was the last."""
    db = session.db
    upload = next(one for one in hidden.of_sources(db, [source]) if one.number == number)
    last = min(upload.last, readings.end_of_some(db, source, upload.first, upload.origin))
    last = min(last, uploads.end_of_some(db, number))
    readings.remove(db, source, upload.first, last, upload.origin)
    uploads.forget_values(db, number, last)
    if last < upload.last:
        hidden.note_deleted(db, number, last + INSTANT)
    else:
        hidden.forget(db, number)
    return last == upload.last
