"""Queues the whole town for reconcile, after a change that could touch any of it."""

from secrets import token_hex

from sqlalchemy import Connection, Select

from monitor.model.gauges.sources import Source
from monitor.model.inspections.inspectors import Inspector
from monitor.model.mail.notices import Topic
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.parties import CITY, Party
from monitor.model.times import LONG_AGO
from monitor.store import meta
from monitor.store.gauges import default_gauges, forecasts, radar, rain
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import records
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.residents import reports
from monitor.store.session import Session

AT_ONCE = 5000
_OBLIGATIONS: dict[Topic, Select[str]] = {"under": records.ids_query(*INSTRUMENTS), "party": records.ids_query(Party)}
_NOTICES: dict[Topic, Select[str]] = {
    "source": records.ids_query(Source),
    "obligation": obligations.UNCLOSED_IDS,
    "duty": obligations.UNCLOSED_DUTIES,
    "guarantee": records.ids_query(Guarantee),
}


class Requeueing:
    """Does as `queue_everything`, a slice to a transaction. The rules count as taken up only with the last."""

    def __init__(self) -> None:
        self.left = list((_OBLIGATIONS | _NOTICES).items())
        self._fingerprint = ""

    def go_on(self, session: Session) -> None:
        db = session.db
        if not self._fingerprint:
            self._fingerprint = session.rules.fingerprint
            _queue_the_few(session)
        room = AT_ONCE
        while self.left and room:
            topic, query = self.left.pop(0)
            subject = query.selected_columns[0]
            found = db.scalars(query.order_by(None).order_by(subject).limit(room)).all()
            reconcile_queue.mark_for_later(db, topic, found)
            room -= len(found)
            if not room:
                self.left.insert(0, (topic, query.where(subject > found[-1])))
        meta.put(db, "rules", "" if self.left else self._fingerprint)


def queue_everything(session: Session) -> None:
    """As bulk work, so that a storm goes first."""
    _queue_the_few(session)
    queue_obligations(session.db)
    queue_notices(session.db)


def _queue_the_few(session: Session) -> None:
    """The rain among them, which must be worked out before the agreements are."""
    db = session.db
    take_up_rules(session)
    sources = records.ids(db, Source)
    cells = radar.cells(db)
    rain.note_change(db, [*sources, *cells], LONG_AGO)
    reconcile_queue.mark_for_later(db, "source", sources)
    reconcile_queue.mark_for_later(db, "cell", cells)
    reconcile_queue.mark_for_later(db, "report", (report.id for report in reports.unclosed(db)))
    reconcile_queue.mark_for_later(db, "inspector", records.ids(db, Inspector))


def take_up_rules(session: Session) -> None:
    """The caller sees to it that everything is then worked out again."""
    db = session.db
    meta.put(db, "town", meta.get(db, "town") or token_hex(6))
    meta.put(db, "rules", session.rules.fingerprint)
    default_gauges.note(db, session.rules.settings.default_gauge, session.now)
    forecasts.forget_bookmarks(db)


def queue_obligations(db: Connection) -> None:
    for topic, query in _OBLIGATIONS.items():
        reconcile_queue.mark_found_for_later(db, topic, query)


def queue_notices(db: Connection) -> None:
    """After a change of who is told. Reconcile spreads each party's mark to what it owes, a slice at a time.

    The city may owe too much for one slice, but not for one statement.
    """
    through_parties: dict[Topic, Select[str]] = {
        "party": obligations.owing(but=CITY),
        "obligation": obligations.owed_by(CITY, obligations.UNCLOSED_IDS),
        "duty": obligations.owed_by(CITY, obligations.UNCLOSED_DUTIES),
    }
    for topic, query in (_NOTICES | through_parties).items():
        reconcile_queue.mark_found_for_later(db, topic, query)
