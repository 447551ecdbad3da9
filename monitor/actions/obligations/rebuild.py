"""Queues the whole town for reconcile, after a change that could touch any of it."""

from secrets import token_hex

from sqlalchemy import Connection

from monitor.model.gauges.sources import Source
from monitor.model.inspections.inspectors import Inspector
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.parties import Party
from monitor.model.times import LONG_AGO
from monitor.store import meta
from monitor.store.gauges import default_gauges, forecasts, radar, rain
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import records
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.residents import reports
from monitor.store.session import Session


def queue_everything(session: Session) -> None:
    """As bulk work, so that a storm goes first."""
    db = session.db
    take_up_rules(session)
    sources = records.ids(db, Source)
    cells = radar.cells(db)
    rain.note_change(db, [*sources, *cells], LONG_AGO)
    reconcile_queue.mark_for_later(db, "cell", cells)
    queue_obligations(db)
    queue_notices(db)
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
    reconcile_queue.mark_found_for_later(db, "under", records.ids_query(*INSTRUMENTS))
    reconcile_queue.mark_found_for_later(db, "party", records.ids_query(Party))


def queue_notices(db: Connection) -> None:
    """After a change of who is told."""
    reconcile_queue.mark_found_for_later(db, "obligation", obligations.UNCLOSED_IDS)
    reconcile_queue.mark_found_for_later(db, "duty", obligations.UNCLOSED_DUTIES)
    reconcile_queue.mark_found_for_later(db, "guarantee", records.ids_query(Guarantee))
    reconcile_queue.mark_found_for_later(db, "source", records.ids_query(Source))
