"""A reading that a person types, with a question where it is more likely a slip."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from monitor.actions.gauges.files.effect import Effect, long_past
from monitor.actions.gauges.files.turns import InOne, has_little_effect, trial
from monitor.actions.gauges.readings import store_by_hand
from monitor.actions.records.imports import Imported
from monitor.actions.town import Town
from monitor.model.calendar import INSTANT
from monitor.model.errors import Doubtful, Problem
from monitor.model.fields import counted
from monitor.model.gauges.rain import Point
from monitor.model.gauges.sources import Source
from monitor.store.gauges import rain, readings
from monitor.store.session import Session

_AGAIN_WITHIN = timedelta(hours=1)
_NAMED = 5
_SLIP = 5
"""A misplaced point makes a level about ten times too much or too little."""


def check_typed(town: Town, source: Source, at: datetime, value: int) -> None:
    """Tries it, stores nothing, and raises `Doubtful` if it should be asked about."""
    with town.view() as session:
        is_small = has_little_effect(session, source.id)
    with trial(town, is_small) as session:
        last_at = readings.last_before(session.db, source.id, at)
        last = readings.first_from(session.db, source.id, last_at) if last_at else None
        noted = Effect(InOne(session), source, at)
        if store_by_hand(session, source, at, value, "a trial") == "repeated":
            return
        effect = noted.finish()
        doubts = [Problem(("value",), cause) for cause in _of_value(session, source, Point(at, value), last, effect)]
        if long_past(session, effect):
            days = counted((session.now - at).days, "day")
            doubts.append(Problem(("at",), f"is {days} ago, so what it triggers is overdue at once"))
    if doubts and effect.mail:
        last_doubt = doubts.pop()
        more = " and others" if len(effect.mail) > _NAMED else ""
        mailed = ", ".join(sorted(effect.mail)[:_NAMED])
        doubts.append(last_doubt._replace(cause=f"{last_doubt.cause}. Saving it mails {mailed}{more}"))
    if doubts:
        raise Doubtful.of(doubts)


def _of_value(session: Session, source: Source, typed: Point, last: Point | None, effect: Imported) -> Iterator[str]:
    db, rules, _ = session
    as_before = f"{source.as_sent(last.value)} on {rules.calendar.words(last.at)}" if last else ""
    if not source.kind:
        sizes = sorted([abs(typed.value), abs(last.value)]) if last else None
        if sizes and sizes[1] >= _SLIP * sizes[0] and any(not new.outcome for _, new in effect.obligations):
            yield f"is far from the reading before, {as_before}, and past a limit"
        return
    depth = sum(wet.depth for wet in rain.since(db, source.id, typed.at) if wet.at < typed.at + INSTANT)
    if depth > rules.pack.rain.believed_at_once.nanometres:
        yield f"is {source.in_words(depth)} of new rain, which is a lot. Check the decimal point"
    elif depth < 0:
        yield f"is less than the total before, {as_before}"
    elif source.kind == "increment" and last and depth == last.value > 0 and typed.at - last.at < _AGAIN_WITHIN:
        yield f"is the same as the reading before, {as_before}, and would be added to it"
