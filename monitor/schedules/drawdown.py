"""How long a pond or basin took to drain after each storm. A clogging one takes longer long before it fails."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from statistics import median, median_low
from typing import NamedTuple

from monitor.model.gauges.rain import Point, Storm
from monitor.model.gauges.rules import SensorRules

LOOK_BACK = timedelta(hours=12)
LONGEST = timedelta(days=14)
LEAD = timedelta(hours=1)
"""The level may already be rising this long before a storm's first wet reading."""
_PEAKS_WITHIN = timedelta(hours=48)
_COMPARED = 3
_SMOOTHED_WITHIN = timedelta(hours=2)
_CLOSEST = timedelta(minutes=9)
_UNSEEN_SHARE = 0.25


class Drawdown(NamedTuple):
    storm: Storm
    rise: int
    took: timedelta
    """From the last rain."""
    is_over: bool
    """If not, it took at least that long: the next storm came, or the readings stopped."""


def drawdown(storm: Storm, points: Sequence[Point], rules: SensorRules) -> Drawdown | None:
    """`points` run from `LOOK_BACK` before the storm up to `LEAD` before the next. None if it cannot be timed."""
    levels = _smoothed(points)
    before = [value for at, value in levels if at < storm.start]
    after = [(at, value) for at, value in levels if at >= storm.start]
    early = [(at, value) for at, value in after if at <= storm.end + _PEAKS_WITHIN]
    if not before or not early:
        return None
    base = min(before)
    peak_at, peak = max(early, key=lambda level: level[1])
    if peak - base < rules.least_rise.nanometres:
        return None
    drained = peak - (peak - base) * rules.drained_percent // 100
    last_wet = max(peak_at, storm.end)
    for at, value in after:
        if at >= last_wet and value <= drained:
            if at - last_wet <= max((at - storm.end) * _UNSEEN_SHARE, _SMOOTHED_WITHIN):
                return Drawdown(storm, peak - base, at - storm.end, is_over=True)
            break  # It drained during a gap in the readings.
        last_wet = max(last_wet, at)
    return Drawdown(storm, peak - base, last_wet - storm.end, is_over=False)


def slowing(found: Sequence[Drawdown], rules: SensorRules) -> tuple[timedelta, timedelta] | None:
    """The usual time before, and lately, if lately is much longer. One that was cut short counts only if long."""
    over = [one.took for one in found if one.is_over]
    times = [one.took for one in found if one.is_over or (over and one.took > _median(over))]
    if len(times) < 2 * _COMPARED:
        return None
    earlier = _median(times[: max(len(times) // 2, _COMPARED)])
    lately = _median(times[-_COMPARED:])
    is_slower = lately * 100 > earlier * (100 + rules.slower_percent) and lately - earlier > _SMOOTHED_WITHIN
    return (earlier, lately) if is_slower else None


def _median(times: Sequence[timedelta]) -> timedelta:
    return timedelta(seconds=median(time.total_seconds() for time in times))


def _smoothed(points: Sequence[Point]) -> list[tuple[datetime, int]]:
    """The middle value within an hour either way. False echoes come in bursts, and would pass for a peak."""
    thinned: list[Point] = []
    for point in points:
        if not thinned or point.at - thinned[-1].at >= _CLOSEST:
            thinned.append(point)
    times = [point.at for point in thinned]
    levels = []
    for at in times:
        near = thinned[bisect_left(times, at - _SMOOTHED_WITHIN / 2) : bisect_right(times, at + _SMOOTHED_WITHIN / 2)]
        levels.append((at, median_low(point.value for point in near)))
    return levels
