"""The rain in running totals that were loaded into a source of increments. It follows from all its files together."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from itertools import pairwise

import numpy as np

from monitor.ingest.files.totals import deciding
from monitor.model.calendar import INSTANT
from monitor.model.gauges.rain import Point, Reading
from monitor.model.gauges.series import Series
from monitor.model.gauges.sources import Source
from monitor.model.gauges.uploads import Upload
from monitor.model.times import as_count, as_instant
from monitor.schedules.rainfall import rain_of
from monitor.store.gauges import series, uploads
from monitor.store.session import Session

Totals = dict[Upload, Series]
"""Of each file, the oldest first."""
_NEAREST = 1000
"""Of a file that only comes before or after, no more rows than this can bear on a rise."""


def totals_around(session: Session, around: Sequence[Upload], without: Collection[Upload] = ()) -> Totals:
    """Of the other files that overlap these, and of the nearest on either side."""
    db = session.db
    first = min(one.first for one in around)
    last = max(one.last for one in around)
    left_out = {one.number for one in (*around, *without)}
    others = [one for one in uploads.standing(db, around[0].source) if one.totals and one.number not in left_out]
    start = max((one.last for one in others if one.last < first), default=first)
    end = min((one.first for one in others if one.first > last), default=last)
    found = {}
    for one in (one for one in others if one.last >= start and one.first <= end):
        totals = series.kept(db, one)
        begins = int(totals.times.searchsorted(as_count(first))) - _NEAREST
        ends = int(totals.times.searchsorted(as_count(last))) + _NEAREST
        found[one] = totals[np.arange(max(begins, 0), min(ends, len(totals)))]
    return found


def rises_of(session: Session, source: Source, files: Totals) -> Series:
    """In order, with one for every row but the first."""
    kinds = sorted({str(upload.totals) for upload in files})
    return Series.joined(_of_kind(session, source, files, kind) for kind in kinds).last_of_each()


def by_origin(rises: Series, files: Totals) -> dict[str, Series]:
    """Each goes to the newest file that has a row for its time."""
    found = {}
    for upload, totals in reversed(files.items()):
        is_its = totals.has(rises.times)
        found[upload.origin] = rises[is_its]
        rises = rises[~is_its]
    return found


def row_before(files: Totals, at: datetime) -> datetime | None:
    earlier = (totals[: totals.times.searchsorted(as_count(at))][-1:] for totals in files.values())
    return max((rows.last for rows in earlier if rows), default=None)


def _of_kind(session: Session, source: Source, files: Totals, kind: str) -> Series:
    db, rules, _ = session
    starts = {upload.first for upload in files}
    merged = Series.joined(totals for upload, totals in files.items() if upload.totals == kind).last_of_each()
    points = [Point(row.at, row.value) for row in deciding(merged, kind) if row.at]
    meter = source.model_copy(update={"kind": kind})
    wet = Series.of(
        Reading(one.at, one.depth)
        for launch in (_launches(points, starts) if kind == "counter" else [points])
        for one in rain_of(launch, meter, rules.pack.rain, rules.calendar.zone, True)
        if one.fault in (None, "spike")  # A spike is stored, so that staff see it and may accept it.
    )
    depths = np.zeros(len(merged), np.int64)
    depths[merged.times.searchsorted(wet.times)] = wet.values
    for start in filter(wet.at, starts):  # Rain that came another way between two files is not counted again.
        place = merged.times.searchsorted(as_count(start))
        between = series.counting(db, source.id, as_instant(int(merged.times[place - 1]) + 1), start - INSTANT)
        depths[place] = max(0, int(depths[place]) - between[~between.with_verdict("struck")].total)
    return Series(merged.times[1:], depths[1:])


def _launches(points: Sequence[Point], starts: set[datetime]) -> Iterator[Sequence[Point]]:
    """A file that starts below the total before it is from a logger that was launched again. That is no glitch."""
    cuts = [n for n, (a, b) in enumerate(pairwise(points), 1) if b.at in starts and b.value < a.value]
    return (points[start:end] for start, end in pairwise([0, *cuts, len(points)]))
