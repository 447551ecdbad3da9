"""A file's times as instants, with a note of the zone and order of dates that were assumed."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache, cached_property
from itertools import islice

import numpy as np

from monitor.ingest.files import workbook
from monitor.ingest.files.cells import Cells, each_row
from monitor.ingest.files.layout import Layout, TableOptions
from monitor.model.calendar import Calendar
from monitor.model.errors import quoted
from monitor.model.gauges.series import HOUR, Numbers
from monitor.model.times import (
    AmbiguousDate,
    DateOrder,
    When,
    as_count,
    as_instant,
    date_order_shown,
    first_passes,
    is_skipped,
    parse_all_iso,
    parse_written,
    parse_zone,
    second_passes,
    steady_epoch,
    zone_in,
)

Progress = Callable[[int, int], None]
"""Told how many rows have been read, and of how many."""

_SHORT_DATE = re.compile(r"(\d\d?)[-/.]\d\d?[-/.](\d+)")
_LOCAL_ISO = re.compile(r"(?:(?:19|20|21)\d\d-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?+\n)++", re.ASCII)
_EPOCH_DAY = date(1970, 1, 1).toordinal()


class Instants:
    """Reads the times of one block after another."""

    def __init__(
        self,
        layout: Layout,
        options: TableOptions,
        calendar: Calendar,
        every_time: Callable[[], Iterable[Sequence[str]]],
        timed: Callable[[When], When] | None = None,
    ) -> None:
        """`every_time` goes through the blocks again, to find the order of dates. `timed` gives a date its hour."""
        self._layout = layout
        self._options = options
        self._zone = layout.zone or _zone(layout, options, calendar)
        self._every_time = every_time
        self._timed = timed
        self._row_zone = cache(lambda name: zone_in(name) or parse_zone(name))
        self._notes: list[str] = []
        self._parts = [np.empty(0, np.int64)]
        self._twice: list[tuple[int, datetime]] = []
        self._any_is_local = False
        self.count = 0

    def read(self, cells: Cells) -> None:
        times, left = self._of_local_iso(cells)
        places = left.tolist()
        written: Sequence[When] | None
        written = None if cells.zones else parse_all_iso([cells.times[place] for place in places], self._zone)
        if not written and places:
            order = self._order
            written = each_row([cells.rows[one] for one in places], places, lambda one: self._time(cells, one, order))
        whens = [self._timed(one) if self._timed and not isinstance(one, datetime) else one for one in written or ()]
        self._any_is_local |= len(left) < len(times) or not all(getattr(one, "tzinfo", None) for one in whens)
        instants, twice = first_passes(whens, self._zone)
        times[left] = np.fromiter(map(as_count, instants), np.int64, len(instants))
        self._twice += [(self.count + places[place], when) for place, when in twice]
        self._parts.append(times)
        self.count += len(times)

    def finish(self, notes: list[str]) -> Numbers:
        times = np.concatenate(self._parts)
        self._parts = []
        is_newest_first = self._twice and (times[1:] < times[:-1]).sum() > (times[1:] > times[:-1]).sum()
        for place, instant in second_passes(self._twice[::-1] if is_newest_first else self._twice, self._zone):
            times[place] = as_count(instant)
        notes += self._notes
        if not self._any_is_local:
            notes.append("Each row states its own zone.")
        elif self._layout.zone or self._options.timezone:
            notes.append(f"Times were read as {self._zone}{', as the file states' if self._layout.zone else ''}.")
        else:
            notes.append(f"The file states no zone, so times were assumed to be {self._zone}; if not, give --timezone.")
        return times

    def _of_local_iso(self, cells: Cells) -> tuple[Numbers, Numbers]:
        """The usual spelling is read all at once. Also returns the places that are left, as near a clock change."""
        unread = np.zeros(len(cells.times), np.int64), np.arange(len(cells.times))
        if cells.zones or not _LOCAL_ISO.fullmatch("\n".join([*cells.times, ""])):
            return unread
        try:
            local = np.array(cells.times, "datetime64[us]").view(np.int64)
        except ValueError:  # Such as 24:00, or February 30.
            return unread
        days, of_day = np.unique(local // (24 * HOUR), return_inverse=True)
        epochs = [steady_epoch(_EPOCH_DAY + day, self._zone) for day in days.tolist()]
        shifts = np.array([as_count(epoch) if epoch else 0 for epoch in epochs])
        return local + shifts[of_day], np.flatnonzero(np.array([not epoch for epoch in epochs])[of_day])

    @cached_property
    def _order(self) -> DateOrder | None:
        if self._options.date_order:
            return self._options.date_order
        telling: list[str] = []
        last: Sequence[str] = []
        for times in filter(None, self._every_time()):
            telling = telling or [times[0]]
            if len(telling) == 1:
                telling += islice(filter(date_order_shown, times), 1)
            last = times[-1:]
        return _date_order([*telling, *last], self._layout, self._notes)

    def _time(self, cells: Cells, place: int, order: DateOrder | None) -> When:
        cell = cells.times[place]
        if not cell:
            raise ValueError("has a value but no time")
        try:
            when = workbook.serial_time(cell) or parse_written(cell, order)
        except AmbiguousDate as error:
            raise ValueError(f"{error}, or give --date-order mdy (month first) or dmy") from None
        if cells.zones and cells.zones[place] and isinstance(when, datetime) and not when.tzinfo:
            return when.replace(tzinfo=self._row_zone(cells.zones[place]))
        if is_skipped(when, self._zone):
            raise ValueError(
                f"{quoted(cell)} never happened in {self._zone}, as the clocks jumped forward; if the "
                "logger keeps standard time all year, give a fixed --timezone such as Etc/GMT+6"
            )
        return when


def instants_of(
    cells: Cells,
    layout: Layout,
    options: TableOptions,
    calendar: Calendar,
    notes: list[str],
    progress: Progress | None,
) -> list[datetime]:
    """Of a file that is one block."""
    instants = Instants(layout, options, calendar, lambda: [cells.times])
    instants.read(cells)
    if progress:
        progress(instants.count, instants.count)
    return list(map(as_instant, instants.finish(notes).tolist()))


def _date_order(times: Sequence[str], layout: Layout, notes: list[str]) -> DateOrder | None:
    shown = next(filter(None, map(date_order_shown, times)), None)
    ends = [found for found in map(_SHORT_DATE.match, (*times[:1], *times[-1:])) if found]
    if not ends:
        return shown
    if shown == "dmy" and len(ends[0][2]) == 2:
        if ends[0][1] == ends[-1][1] and ends[0][2] != ends[-1][2]:
            raise ValueError(f"{quoted(times[0])} could have its year first or last; give --date-order ymd or dmy")
        notes.append("Dates were assumed to be day first; if the year is first, give --date-order ymd.")
    elif not shown and layout.usual_order:
        notes.append("Dates were assumed to be month first; if not, give --date-order.")
    return shown or layout.usual_order


def _zone(layout: Layout, options: TableOptions, calendar: Calendar) -> tzinfo:
    zone = parse_zone(options.timezone) if options.timezone else UTC if layout.usual_zone == "UTC" else calendar.zone
    if layout.usual_zone != "standard":
        return zone
    offset = min(datetime(2020, month, 1, tzinfo=zone).utcoffset() or timedelta(0) for month in (1, 7))
    return timezone(offset, f"standard time all year in {zone}")
