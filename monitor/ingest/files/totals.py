"""Whether a file's rain is new at each row or a running total, and fitting it to its source."""

import numpy as np

from monitor.ingest.files.layout import Layout, TableOptions
from monitor.ingest.files.read import Table
from monitor.ingest.files.same_time import LARGEST_TIP, added_up, is_tip_log, with_first_count
from monitor.model.depth import NANOMETRES
from monitor.model.errors import BadInput
from monitor.model.gauges.series import HOUR, Series, starts_of_runs
from monitor.model.gauges.sources import KINDS, Source

MAX_WET = 1_000_000
"""Rows with rain in one file. Storms are found in memory, and a century of five-minute rain has under half as many."""
_INCH = NANOMETRES["in"]
_SOON = 2 * HOUR


def fit_to_source(table: Table, layout: Layout, source: Source, options: TableOptions) -> None:
    if not source.kind or not table.readings:
        return
    holds = options.kind or _kind_held(table, layout, source)
    if holds != source.kind != "increment":
        raise BadInput(f"gives {KINDS[holds]}, but {source.id} is a {source.kind}; load it into a source of its own")
    if holds != "increment":
        table.readings = with_first_count(table.readings)
    elif layout.holds != "hourly":
        added_up(table, source, options)
    rows = table.readings.last_of_each()
    if np.count_nonzero(rows.values if holds == "increment" else starts_of_runs(rows.values)) > MAX_WET:
        raise BadInput(
            f"has more rows with rain than the limit of {MAX_WET:,}; check its column and --kind, or split it"
        )
    if holds != source.kind:
        _to_rises(table, rows, holds)


def deciding(totals: Series, kind: str) -> Series:
    """The rows of a running total that its rises depend on. A counter that stands still needs only a few."""
    if kind != "counter":
        return totals
    starts = starts_of_runs(totals.values)
    return totals[starts | np.roll(starts, 1) | np.roll(starts, -1)]


def _kind_held(table: Table, layout: Layout, source: Source) -> str:
    """Where the values tell against it, it is taken all the same, and a question is noted."""
    if layout.holds in ("increment", "hourly"):
        return "increment"
    rows = table.readings.in_order()
    holds = str(source.kind)
    if layout.holds == "counter":
        holds = "counter"
    elif layout.holds:
        holds = _kind_shown(rows, holds)
        table.notes.append(f"Each value was taken as {KINDS[holds]}; if it is not, give --kind.")
    if holds == "increment" and _looks_like_a_total(rows):
        added = source.in_words(rows.total)
        table.questions.append(
            f"its values hardly ever fall, like a running total, and as new rain they would add up to {added}; "
            "say what they are with --kind counter, daily_total or increment"
        )
    elif holds == "counter" and _looks_like_increments(rows):
        table.questions.append(
            "its values do not climb as a running total does, and as one most of their rain would be lost; "
            "say what they are with --kind increment or counter"
        )
    return holds


def _kind_shown(rows: Series, usual: str) -> str:
    if (rows.values[1:] < rows.values[:-1]).any():
        return "increment"
    return "counter" if (rows.values[1:] > rows.values[:-1]).sum() >= 3 else usual


def _looks_like_a_total(rows: Series) -> bool:
    """New rain falls about as often as it rises, and seldom stays the same at more than a tip."""
    old = rows.values[:-1]
    new = rows.values[1:]
    falls = (new < old).sum()
    stays = (new == old) & (new > LARGEST_TIP) & (np.diff(rows.times) <= _SOON)
    climbs = ((new > old) & (old != 0)).sum() + stays.sum()
    if falls:
        return bool(climbs >= 4 * falls + 5)
    is_deep = len(rows) > 1 and rows.values[0] >= _INCH and rows.total >= 3 * _INCH
    return bool(climbs >= 5 or (new > old).sum() >= 3 or is_deep)


def _looks_like_increments(rows: Series) -> bool:
    falls = (rows.values[1:] < rows.values[:-1]).sum()
    is_a_tip_a_row = len(rows) >= 10 and is_tip_log(rows) and len(np.unique(np.diff(rows.times))) > 2
    return bool(is_a_tip_a_row or (falls >= 3 and 3 * falls >= np.count_nonzero(rows.values)))


def _to_rises(table: Table, totals: Series, kind: str) -> None:
    """These are of the file alone. Loading it works them out again, with the files before and after it."""
    if len(deciding(totals, kind)) > MAX_WET:
        raise BadInput("is too long a running total to store as its rises; split it, or give it a source of its own")
    table.totals_kind = kind
    table.totals = Series(totals.times, totals.values)
    rises = Series(totals.times[1:], np.diff(totals.values))
    rises = rises[rises.values >= 0]
    table.skipped["that only start the count"] = len(totals) - len(rises)
    table.skipped["within one instant of another"] = len(table.readings) - len(totals)
    table.readings = rises
    table.notes.append("The running total was stored as its rises.")
