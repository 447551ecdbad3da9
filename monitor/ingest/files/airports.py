"""An airport's reports give the rain since its last routine one, so only the routine ones add up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime

_HALF_A_DAY = 12
_LATE = 50


def routine(times: Sequence[datetime]) -> list[bool]:
    """Which are routine. They come at the same minute of each hour, and a station can change that minute."""
    distinct = set(times)
    if len({(at.date(), at.hour) for at in distinct}) == len(distinct):  # There is little else but routine ones.
        usual = _minute(distinct) if distinct else None
        return [at.minute == usual or at.minute >= _LATE for at in times]
    by_day: dict[date, list[datetime]] = defaultdict(list)
    for at in distinct:
        by_day[at.date()].append(at)
    usual = _minute(distinct)
    minutes = {
        day: _minute(own) if len({at.hour for at in own}) >= _HALF_A_DAY else usual for day, own in by_day.items()
    }
    return [at.minute == minutes[at.date()] for at in times]


def _minute(times: Iterable[datetime]) -> int:
    """Where a station reports every 5 or 20 minutes, the routine one is off that beat, or else last in the hour."""
    counts = Counter(at.minute for at in times)
    most = max(counts.values())
    # A file may end before the last hour's last report.
    often = [m for m, count in counts.items() if count >= 0.8 * most or (m % 5 == 0 and count == most - 1)]
    return max(often, key=lambda minute: (minute >= _LATE, minute % 5 != 0, minute))
