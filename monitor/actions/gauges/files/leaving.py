"""Takes files' readings out, so that all is as if they had never been loaded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from monitor.actions.gauges.files.rises import by_origin, rises_of, totals_around
from monitor.actions.gauges.files.turns import Turns, in_slices
from monitor.actions.gauges.intake import Intake
from monitor.model.calendar import DAY
from monitor.model.gauges.series import Numbers, Series
from monitor.model.gauges.sources import Source
from monitor.model.gauges.uploads import Upload
from monitor.model.times import FAR_AHEAD, as_count
from monitor.store.gauges import hidden, readings, series, uploads
from monitor.store.session import Session

PART = 2000
"""Readings that are written before the time is looked at."""


@dataclass
class Leaving:
    uploads: Sequence[Upload]
    count: int = 0
    struck: int = 0
    moved: list[tuple[str, Series]] = field(default_factory=list)
    """The rises of other files that will be others, by origin."""
    restarted: list[Upload] = field(default_factory=list)
    """Other files whose first row will only start the count."""

    @property
    def times(self) -> Numbers:
        """At which `take_out` writes."""
        firsts = np.array([as_count(one.first) for one in self.restarted], np.int64)
        return np.concatenate([firsts, *(rows.times for _, rows in self.moved)])


def make_ready(turns: Turns, source: Source, going: Sequence[Upload]) -> Leaving:
    """What another file also gave is stored again as that file's. No value changes, so this may stop at any point."""
    leaving = Leaving(going)
    if not going:
        return leaving
    with turns.view() as session:
        first = min(one.first for one in going) - DAY
        last = max(one.last for one in going) + DAY
        gone = series.counting(session.db, source.id, first, last, [one.origin for one in going])
        leaving.count = len(gone)
        leaving.struck = int(gone.with_verdict("struck").sum())
        shared = [*_of_totals(session, source, leaving, gone), *_of_repeats(session, source, going, gone)]

    def hand_over(session: Session, part: tuple[str, Series]) -> None:
        with hidden.as_if_undone(session.db, going):
            store(session, source, part[1], part[0])

    parts = [(origin, rows[start : start + PART]) for origin, rows in shared for start in range(0, len(rows), PART)]
    in_slices(turns, source.id, "Keeping what other files also gave", parts, hand_over)
    return leaving


def take_out(session: Session, source: Source, leaving: Leaving, by: str) -> datetime:
    """What they corrected counts again. Reconcile deletes the rows. Returns the earliest time that this changes."""
    changed = []
    for upload in leaving.uploads:
        hidden.hide(session.db, upload)
        uploads.mark_undone(session, upload.number, by)
        changed.append(upload.first - DAY)
    for other in leaving.restarted:
        readings.remove(session.db, source.id, other.first, other.first, other.origin)
        changed.append(other.first)
    return min([FAR_AHEAD, *changed, *(store(session, source, rows, origin) for origin, rows in leaving.moved)])


def store(session: Session, source: Source, rows: Series, origin: str) -> datetime:
    """Returns the earliest time that this changes, and leaves it to the caller to ask for a reconcile."""
    intake = Intake(session, [source.id], origin, from_device=False)
    intake.take(source.id, list(rows))
    return intake.store().get(source.id, FAR_AHEAD)


def _of_totals(session: Session, source: Source, leaving: Leaving, gone: Series) -> list[tuple[str, Series]]:
    """Returns the rises that stay the same, and notes in `leaving` those that do not."""
    db = session.db
    others = totals_around(session, leaving.uploads)
    if not others:
        return []
    own = {upload: series.kept(db, upload) for upload in leaving.uploads if upload.totals}
    before = rises_of(session, source, dict(sorted((others | own).items(), key=lambda file: file[0].number)))
    with hidden.as_if_undone(db, leaving.uploads):
        after = rises_of(session, source, others)
        differs = ~before.has(after.times, after.values) & bool(own)
        moved = after[(differs | gone.has(after.times)) & ~gone.has(after.times, after.values)]
        if moved:
            moved = moved[~series.counting(db, source.id, moved.first, moved.last).has(moved.times, moved.values)]
    leaving.moved = list(by_origin(moved, others).items())
    leaving.restarted = [one for one in others if before.at(one.first) is not None and after.at(one.first) is None]
    # What staff said of a value stays with it.
    return list(by_origin(gone[after.has(gone.times, gone.values)], others).items())


def _of_repeats(
    session: Session, source: Source, going: Sequence[Upload], gone: Series
) -> Iterator[tuple[str, Series]]:
    for other in uploads.standing(session.db, source.id) if gone else ():
        if not other.totals and other not in going:
            repeats = series.kept(session.db, other, gone.first, gone.last)
            yield other.origin, gone[repeats.has(gone.times, gone.values)]
