"""An airport's reports give the rain since its last routine one, so only the routine ones add up."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from monitor.model.gauges.series import HOUR, MINUTE, Mask, Numbers, starts_of_runs
from monitor.model.times import as_count

_HALF_A_DAY = 12
_LATE = 50
_DAY = 24 * HOUR


def are_routine(times: Numbers) -> Mask:
    """They come at the same minute of each hour, and a station can change that minute."""
    if not len(times):
        return np.empty(0, bool)
    distinct = _distinct(times)
    minutes = _minutes(times)
    usual = _minute(distinct)
    if _hours(distinct) == len(distinct):  # There is little else but routine ones.
        return np.equal(minutes, usual) | (minutes >= _LATE)
    days = np.split(distinct, np.flatnonzero(starts_of_runs(distinct // _DAY))[1:])
    starts = np.array([own[0] for own in days])
    of_day = np.array([_minute(own) if _hours(own) >= _HALF_A_DAY else usual for own in days], np.int8)
    return np.equal(minutes, of_day[starts.searchsorted(times, "right") - 1])


def routine(times: Sequence[datetime]) -> list[bool]:
    return [bool(one) for one in are_routine(np.array([as_count(at) for at in times], np.int64))]


def reports_an_hour(times: Numbers) -> float:
    distinct = _distinct(times)
    return len(distinct) / max(_hours(distinct), 1)


def _distinct(times: Numbers) -> Numbers:
    ordered = np.sort(times)
    return ordered[starts_of_runs(ordered)]


def _hours(ordered: Numbers) -> int:
    return int(starts_of_runs(ordered // HOUR).sum())


def _minutes(times: Numbers) -> Numbers:
    return times // MINUTE % 60


def _minute(times: Numbers) -> int:
    """Where a station reports every 5 or 20 minutes, the routine one is off that beat, or else last in the hour."""
    counts = {minute: count for minute, count in enumerate(np.bincount(_minutes(times)).tolist()) if count}
    most = max(counts.values())
    # A file may end before the last hour's last report.
    often = [m for m, count in counts.items() if count >= 0.8 * most or (m % 5 == 0 and count == most - 1)]
    return max(often, key=lambda minute: (minute >= _LATE, minute % 5 != 0, minute))
