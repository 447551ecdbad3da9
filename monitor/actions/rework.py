"""Asks reconcile to look again at the whole town, after a change that could touch any of it."""

from sqlalchemy import Connection

from monitor.model.obligations import duty_key
from monitor.model.records import Guarantee, Party
from monitor.model.sources import Source
from monitor.model.times import LONG_AGO
from monitor.store import looks, meta, obligations, rain, records, search
from monitor.store.histories import INSTRUMENTS
from monitor.store.session import Session


def look_at_everything(session: Session) -> None:
    db = session.db
    meta.put(db, "rules", session.rules.fingerprint)
    rain.note_change(db, records.names(db, Source), LONG_AGO)
    look_at_obligations(db)
    look_at_notices(db)
    search.index_all(session)


def look_at_obligations(db: Connection) -> None:
    looks.mark(db, "under", (name for kind in INSTRUMENTS for name in records.names(db, kind)))
    looks.mark(db, "party", records.names(db, Party))


def look_at_notices(db: Connection) -> None:
    """After a change of who is told."""
    owed = obligations.unclosed(db)
    looks.mark(db, "obligation", (obligation.id for obligation in owed))
    looks.mark(db, "duty", (duty_key(obligation.under, obligation.duty) for obligation in owed))
    looks.mark(db, "guarantee", records.names(db, Guarantee))
    looks.mark(db, "source", records.names(db, Source))
