"""Who can be written to today."""

from collections.abc import Iterable

from monitor.model.access.staff import Staff
from monitor.model.mail.notices import CHANNEL
from monitor.model.records.parties import Party
from monitor.notify.stages import Directory
from monitor.store.records import records
from monitor.store.session import Session


def directory(session: Session, parties: Iterable[str] = ()) -> Directory:
    db = session.db
    channels = [CHANNEL + name for name in session.rules.settings.channels]
    return Directory(
        list(records.every(db, Staff).values()), records.named(db, Party, parties), session.today, channels
    )
