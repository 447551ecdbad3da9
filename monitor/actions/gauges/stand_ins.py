"""Staff's word on a storm that a gauge missed. Storms are local, so the backup's rain counts only if they say so."""

from datetime import datetime

from monitor.actions.gauges.intake import queue_sources
from monitor.actions.gauges.rulings import rule
from monitor.actions.records.imports import Imported
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.model.gauges.stuck import StandIn
from monitor.reports.gauges.doubts import missed_storms
from monitor.store.access import audit
from monitor.store.gauges import stuck
from monitor.store.session import Session

_SAID = {
    True: "counted the backup's rain for",
    False: "stood by the readings of",
    None: "took back the word on a storm missed by",
}


def answer_missed(town: Town, source_id: str, at: datetime, counts: bool | None, by: str, dry_run: bool) -> Imported:
    """About the missed storm, or the earlier answer, whose span holds `at`. None takes that answer back."""

    def store(session: Session) -> None:
        db, rules, now = session
        start, end = _span(session, source_id, at, is_undo=counts is None)
        stuck.forget_stand_ins(db, source_id, start, end)
        if counts is not None:
            stuck.add_stand_in(db, StandIn(source_id, start, end, counts, now, by))
        span = f"{rules.calendar.words(start)} to {rules.calendar.words(end)}"
        audit.add(session, by, _SAID[counts], "source", source_id, span)
        queue_sources(session, {source_id: start})

    return rule(town, source_id, at, store, dry_run).effect


def _span(session: Session, source_id: str, at: datetime, is_undo: bool) -> tuple[datetime, datetime]:
    if is_undo:
        for word in stuck.stand_ins(session.db, source_id, at, at):
            return word.start, word.end
        raise BadInput("That answer has already been taken back.")
    for start, end, _ in missed_storms(session, [source_id]).get(source_id, []):
        if start <= at <= end:
            earlier = stuck.stand_ins(session.db, source_id, start, end)  # The storm may have gone on since those.
            return min([start, *(word.start for word in earlier)]), max([end, *(word.end for word in earlier)])
    raise BadInput("That has been answered already, or later readings have settled it.")
