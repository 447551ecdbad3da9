"""Staff's word on a span of a source's readings, and what that does to obligations and mail."""

from dataclasses import replace
from datetime import datetime, time
from typing import Literal, NamedTuple, assert_never

from monitor.actions.gauges.intake import queue_sources
from monitor.actions.gauges.readings import find_source, give_verdict
from monitor.actions.gauges.rulings import rule
from monitor.actions.records.imports import Imported
from monitor.actions.town import Town
from monitor.model.calendar import DAY, INSTANT
from monitor.model.gauges.rain import Rain
from monitor.model.gauges.sources import Source
from monitor.store.access import audit
from monitor.store.gauges import rain, readings, strikes
from monitor.store.session import Session

Decision = Literal["struck", "dropped", "accepted", "restored", "lifted"]
"""`struck`: the rain did not fall. `dropped`: the readings are wrong, so it is as if they had never come.

`lifted` takes back the first, and `restored` takes back any.
"""
_AUDITED: dict[Decision, str] = {
    "struck": "struck rain of",
    "dropped": "struck readings of",
    "accepted": "accepted readings of",
    "restored": "restored readings of",
    "lifted": "restored rain of",
}


class Decided(NamedTuple):
    readings: int
    """How many it changed."""
    rain: int
    """By how much the source's total rose."""
    effect: Imported


def decide(
    town: Town, source_id: str, first: datetime, last: datetime, decision: Decision, by: str, dry_run: bool = False
) -> Decided | None:
    """None if there was nothing to change."""

    def store(session: Session) -> int | None:
        count = _apply(session, find_source(session, source_id), first, last, decision, by)
        if count is not None:
            span = " to ".join(map(session.rules.calendar.words, dict.fromkeys([first, last])))
            audit.add(session, by, _AUDITED[decision], "source", source_id, f"{count}, {span}")
        return count

    count, rise, effect = rule(town, source_id, first, store, dry_run)
    moved = [(old, new) for old, new in effect.obligations if not old or replace(old, version=new.version) != new]
    return None if count is None else Decided(count, rise, replace(effect, obligations=moved))


def _apply(
    session: Session, source: Source, first: datetime, last: datetime, decision: Decision, by: str
) -> int | None:
    wet = _rises(session, source, first, last)
    match decision:
        case "struck":
            # One increment is its own rain, and a dry reading has none to pass on. So either can just be dropped.
            is_one = first == last and (source.kind == "increment" or not wet)
            if is_one or source.measures != "rain":
                return give_verdict(session, source.id, first, last, "struck") or None
            return _strike(session, source, wet, by) or None
        case "dropped":
            return give_verdict(session, source.id, first, last, "struck") or None
        case "accepted":
            return give_verdict(session, source.id, first, last, "accepted") or None
        case "restored" | "lifted":
            struck = [one.at for one in wet if one.fault == "struck"]
            start = min(first, _begins(session, source, struck[0])) if struck and decision == "restored" else first
            is_lifted = strikes.lift(session.db, source.id, start, last)
            if is_lifted:
                queue_sources(session, {source.id: start})
            if decision == "lifted" or (is_lifted and first == last and struck):
                return len(struck) if is_lifted else None
            count = give_verdict(session, source.id, first, last, None) + len(struck)
            return count if count or is_lifted else None
        case _:
            assert_never(decision)


def _rises(session: Session, source: Source, first: datetime, last: datetime) -> list[Rain]:
    """Those that count, and those that would if they were believed or not struck."""
    found = rain.since(session.db, source.id, first)
    return [one for one in found if one.at <= last and one.depth > 0 and one.fault in (None, "spike", "struck")]


def _strike(session: Session, source: Source, wet: list[Rain], by: str) -> int:
    """The span ends with the last rain that staff could see, so it never takes rain that has yet to fall."""
    count = sum(one.fault != "struck" for one in wet)
    if count:
        start = _begins(session, source, wet[0].at)
        strikes.add(session.db, strikes.Strike(source.id, start, wet[-1].at, session.now, by))
        queue_sources(session, {source.id: start})
    return count


def _begins(session: Session, source: Source, at: datetime) -> datetime:
    """A total's rise fell at any time since the reading before, so a late reading in between must not bring it back."""
    before = source.kind != "increment" and readings.last_before(session.db, source.id, at)
    if not before:
        return at
    if source.kind == "daily_total":
        calendar = session.rules.calendar
        restarts = (calendar.at(calendar.day(at) - days * DAY, source.restarts_at or time.min) for days in range(2))
        restart = next(one for one in restarts if one < at)
        if before < restart - session.rules.pack.rain.restart_within.length:
            before = restart  # Earlier days' rain was never in this total.
    return before + INSTANT
