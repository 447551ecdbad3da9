"""Rows of one file that share a time: a bucket's tips within a minute, a doubled row, or a correction."""

import numpy as np

from monitor.ingest.files.layout import TableOptions
from monitor.ingest.files.read import Table
from monitor.model.depth import NANOMETRES
from monitor.model.errors import BadInput
from monitor.model.gauges.series import SECOND, Series, starts_of_runs
from monitor.model.gauges.sources import Source

LARGEST_TIP = NANOMETRES["in"] // 10
_HOUSEKEEPING = 2
"""A log of tips may have a dry row for its launch, and one for its download."""


def is_tip_log(rows: Series) -> bool:
    """Whether it has a row for each tip, and not for each interval."""
    wet = rows.values[rows.values != 0]
    dry = len(rows) - len(wet)
    return dry <= _HOUSEKEEPING and len(wet) > 2 * dry and bool(wet.min() == wet.max() <= LARGEST_TIP)


def added_up(table: Table, source: Source, options: TableOptions) -> None:
    """Of increments. Rows that are left as they are become repeats or corrections when they are stored."""
    rows = table.readings
    if options.same_time == "last" or not _share_times(rows):
        return
    if rows.total > np.iinfo(np.int64).max:
        raise BadInput("its values are too large to be rain")
    # A time that comes again further down is an overlap of two downloads, so only neighbours are added.
    starts = starts_of_runs(rows.times)
    is_tips = is_tip_log(rows)
    if options.same_time == "add" or is_tips:
        # Of overlapping logs of tips the fuller counts, since one may end within a minute.
        is_overlap = is_tips and not options.same_time
        table.readings = _by_run(_by_run(rows, np.add).in_order(), np.maximum if is_overlap else np.add)
        table.is_tip_log = is_tips
        table.skipped["merged with another of the same time"] = len(rows) - len(table.readings)
        if not options.same_time and not starts.all():
            table.notes.append(
                "Each row is one tip, so tips of the same time were added; if not, give --same-time last."
            )
        return
    is_wet_only = (rows.values == 0).sum() <= _HOUSEKEEPING
    doubled = rows.values[starts & ~np.roll(starts, -1)]
    may_be_tips = len(doubled) > 0 and doubled.min() > 0 and doubled.max() <= LARGEST_TIP
    counting = rows.last_of_each()
    differ = not counting.has(rows.times, rows.values).all()
    if rows.total != counting.total and (differ or is_wet_only or may_be_tips):
        table.questions.append(
            f"some rows share a time, so it holds {source.in_words(rows.total)} if they are added, and "
            f"{source.in_words(counting.total)} if the last of them counts; give --same-time add or last"
        )


def with_first_count(rows: Series) -> Series:
    """Of a running total. Where it climbs tip by tip within one minute, the highest counts, in any order of rows.

    In the first minute the lowest is kept too, a second earlier, or the tips after it would be lost in the baseline.
    """
    starts = starts_of_runs(rows.times)
    if not (~starts & starts_of_runs(rows.values)).any():
        return rows
    shared = np.flatnonzero(~(starts & np.roll(starts, -1)))
    firsts = np.flatnonzero(starts[shared])
    lasts = np.append(firsts[1:], len(shared)) - 1
    ordered = shared[np.lexsort((rows.values[shared], starts[shared].cumsum()))]
    steps = np.diff(rows.values[ordered], prepend=0)
    steps[firsts] = 0
    largest = np.maximum.reduceat(steps, firsts)
    is_climb = (largest > 0) & (largest <= LARGEST_TIP)
    keep = np.ones(len(rows), bool)
    keep[shared[np.repeat(is_climb, lasts - firsts + 1)]] = False
    keep[ordered[lasts[is_climb]]] = True
    lowest = rows[ordered[firsts[is_climb]]]
    lowest = lowest[lowest.times == rows.times.min()]
    return Series.joined([Series(lowest.times - SECOND, lowest.values), rows[keep]])


def _share_times(rows: Series) -> bool:
    is_rising = (rows.times[1:] > rows.times[:-1]).all()
    return not is_rising and not starts_of_runs(np.sort(rows.times)).all()


def _by_run(rows: Series, combine: np.ufunc) -> Series:
    """One for each run of rows with the same time."""
    starts = np.flatnonzero(starts_of_runs(rows.times))
    return Series(rows.times[starts], combine.reduceat(rows.values, starts), rows.verdicts[starts])
