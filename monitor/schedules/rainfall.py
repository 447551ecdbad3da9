"""From a gauge's readings to rain: counters and their faults, gaps, and the backup that fills them."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import pairwise

from monitor.model.calendar import DAY
from monitor.model.gauges.rain import Fault, Gap, Point, Rain
from monitor.model.gauges.rules import RainRules
from monitor.model.gauges.sources import Source

_HOUR = timedelta(hours=1)
TOGETHER = timedelta(seconds=1)
"""Readings closer than this came in a broker's backlog, with no times of their own."""


def rain_of(points: Sequence[Point], source: Source, rules: RainRules, zone: tzinfo, is_first: bool) -> Iterator[Rain]:
    """The wet and the faulty among these readings.

    Unless `is_first`, the first of them has been judged already, and has no fault.
    """
    if source.kind != "increment":
        yield from _rises(points, source, rules, zone) if points else ()
        return
    if is_first and points and points[0].value:
        yield Rain(points[0].at, points[0].value)
    for before, point in pairwise(points):
        if point.value:
            yield Rain(point.at, point.value, _doubt(point.value, before, point, rules))


def _rises(points: Sequence[Point], source: Source, rules: RainRules, zone: tzinfo) -> Iterator[Rain]:
    base = points[0].value
    wrap = source.wrap
    is_daily = source.kind == "daily_total"
    since = points[0].at
    drops_later = _before_a_drop(points) if is_daily else set()
    for before, point, following in zip(points, points[1:], [*points[2:], None], strict=False):
        since = since if point.at - before.at < TOGETHER else before.at
        may_restart = is_daily and (point.value < base or point.at not in drops_later)
        if may_restart and _restarts(since, point.at, point.value < base, rules.restart_within.length, zone):
            base = 0
            since = point.at
        rise = point.value - base
        if rise < 0:
            if not following or following.value >= base:
                yield Rain(point.at, rise, "glitch" if following else "drop")
                continue
            if not 0 <= (rise + wrap) * 4 < wrap:
                yield Rain(point.at, rise, "reset")
                base = point.value
                continue
            rise += wrap
        fault = _doubt(rise, before, point, rules)
        if rise:
            yield Rain(point.at, rise, fault)
        if not fault or (following and following.value >= point.value):
            base = point.value


def _before_a_drop(points: Sequence[Point]) -> set[datetime]:
    """Those in a backlog that come before a drop in it. They are still yesterday's total, and the drop is midnight."""
    found: set[datetime] = set()
    for later, point in pairwise(reversed(points)):
        if later.at - point.at < TOGETHER and (later.value < point.value or later.at in found):
            found.add(point.at)
    return found


def _doubt(depth: int, before: Point, point: Point, rules: RainRules) -> Fault | None:
    excess = depth - rules.believed_at_once.nanometres
    if excess <= 0 or point.verdict == "accepted":
        return None
    return "spike" if excess > rules.believed_per_hour.nanometres * ((point.at - before.at) / _HOUR) else None


def _restarts(before: datetime, at: datetime, dropped: bool, within: timedelta, zone: tzinfo) -> bool:
    """A drop need only touch the hours around midnight. With no drop, the gap must span them all."""
    if not dropped and at - before < within:
        return False
    day = before.astimezone(zone).date()
    for midnight in (datetime.combine(day + days * DAY, time.min, zone) for days in range(3)):
        opens = (midnight - within).astimezone(UTC)
        closes = (midnight + within).astimezone(UTC)
        if (before <= closes and opens <= at) if dropped else (before <= opens and closes <= at):
            return True
    return False


def gaps_of(points: Sequence[Point], longer_than: timedelta, passed_over: Collection[datetime]) -> Iterator[Gap]:
    """A counter that comes back with a reading in `passed_over` catches up only at the next, so its gap runs on."""
    start = None
    for before, point in pairwise(points):
        start = start or (before.at if point.at - before.at > longer_than else None)
        if start and (point.at not in passed_over or point is points[-1]):
            yield Gap(start, point.at)
            start = None


def with_backup(own: Sequence[Rain], backup: Sequence[Rain], gaps: Sequence[Gap], catches_up: bool) -> list[Rain]:
    """A site's rain. `catches_up`: the reading that ends a gap holds all that fell during it, as a counter's does."""
    merged = {wet.at: wet for wet in own}
    times = [wet.at for wet in backup]
    for start, end in gaps:
        filled = {wet.at: wet.depth for wet in backup[bisect_right(times, start) : bisect_right(times, end)]}
        back = merged.pop(end, None) if filled else None
        if back:
            counted = sum(filled.values()) if catches_up else filled.get(end, 0)
            if not counted:
                merged[end] = back
            elif back.depth > counted:
                filled[end] = filled.get(end, 0) + back.depth - counted
        merged |= {at: Rain(at, depth, is_backup=True) for at, depth in filled.items()}
    return sorted(merged.values())
