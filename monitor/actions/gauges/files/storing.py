"""Puts a file's readings in. They are hidden while they are written, and then all shown at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
from sqlalchemy.exc import DBAPIError

from monitor.actions.gauges.files.leaving import PART, Leaving, store
from monitor.actions.gauges.files.turns import InOne, Turns, in_slices
from monitor.actions.gauges.intake import Intake, Tally
from monitor.model.errors import BadInput
from monitor.model.gauges.series import Series, starts_of_runs
from monitor.model.gauges.sources import Source
from monitor.model.gauges.uploads import Upload
from monitor.model.times import FAR_AHEAD
from monitor.store import locks
from monitor.store.database import Busy
from monitor.store.gauges import hidden, readings, series
from monitor.store.obligations import reconcile_queue
from monitor.store.session import Session

LEASE = timedelta(minutes=10)
"""If nothing more of a file is written for this long, whoever was loading it has died."""


@contextmanager
def given_up_on_error(turns: Turns, source: Source) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if not isinstance(turns, InOne):
            with suppress(OSError, DBAPIError), turns.change(about=locks.sources([source.id])) as session:
                hidden.give_up(session.db, source.id)
                reconcile_queue.mark_for_later(session.db, "source", [source.id])
        raise


class Storing:
    def __init__(self, source: Source, upload: Upload, leaving: Leaving, objection: BadInput | None) -> None:
        """`objection` is raised if any row proves to be news."""
        self._source = source
        self._upload = upload
        self._leaving = leaving
        self._objection = objection
        self._fates: Counter[str] = Counter()
        self._repeats: list[Series] = []
        self._late = Series.of([])
        self._changed = FAR_AHEAD
        self._held_in: Session | None = None

    @property
    def tally(self) -> Tally:
        return Tally(**self._fates)

    @property
    def has_news(self) -> bool:
        return self._changed < FAR_AHEAD

    def write(self, turns: Turns, rows: Series, stored: Series) -> None:
        """`stored` is what counts around them now."""
        rows = self._without_doubles(rows.in_order())
        starts = starts_of_runs(rows.times)
        is_late = np.isin(rows.times, self._leaving.times)
        is_known = starts & np.roll(starts, -1) & ~is_late & stored.has(rows.times, rows.values)
        is_known &= not self._source.daily_at  # Its rows may be stored at other hours.
        self._late = rows[is_late]
        self._repeats.append(rows[is_known])
        self._fates["repeated"] += int(is_known.sum())
        parts = _parts(rows[~is_known & ~is_late])
        in_slices(turns, self._source.id, "Storing the readings", parts, self._write_hidden)

    def keep(self, turns: Turns, totals: Series) -> None:
        """What its readings do not show, so that it can be joined to other files and outlast them."""

        def write(session: Session, part: Series) -> None:
            self._hold_on(session)
            series.keep(session.db, self._upload, part)

        parts = _parts(totals or Series.joined(self._repeats).last_of_each())
        in_slices(turns, self._source.id, "Noting what the file held", parts, write)

    def show(self, session: Session, moved: dict[str, Series]) -> datetime:
        """After what it replaces is taken out. `moved` is of other files. Returns the earliest time that changed."""
        self._hold_on(session)
        hidden.show(session.db, self._upload)
        known = len(self._repeats)
        self._take(session, self._late)
        for repeats in self._repeats[known:] if not self._upload.totals else ():
            series.keep(session.db, self._upload, repeats)
        readings.replace_waiting(session.db, self._source.id, self._upload.origin)
        return min([self._changed, *(store(session, self._source, rows, origin) for origin, rows in moved.items())])

    def _without_doubles(self, rows: Series) -> Series:
        kept = rows[starts_of_runs(rows.times) | starts_of_runs(rows.values)]
        self._fates["repeated"] += len(rows) - len(kept)
        if (kept.times[PART:] == kept.times[:-PART]).any():
            raise BadInput(
                f"{self._upload.name}: has more than {PART:,} values for one time; is that the time's column?"
            )
        return kept

    def _hold_on(self, session: Session) -> None:
        if session is not self._held_in and not hidden.keep(session.db, self._upload, session.now + LEASE):
            raise Busy
        self._held_in = session

    def _write_hidden(self, session: Session, rows: Series) -> None:
        db, _, now = session
        self._hold_on(session)
        is_simple = not self._source.daily_at and starts_of_runs(rows.times).all() and not rows.verdicts.any()
        if is_simple and not readings.time_after(db, self._source.id, 0, rows.first, rows.last):
            self._note_news(rows.first)
            series.append(db, self._source.id, rows, now, self._upload.origin)
            self._fates["stored"] += len(rows)
        else:
            with hidden.as_if_undone(db, self._leaving.uploads):
                self._take(session, rows)

    def _take(self, session: Session, rows: Series) -> None:
        intake = Intake(session, [self._source.id], self._upload.origin, from_device=False)
        fates = intake.take(self._source.id, list(rows))
        for since in intake.store().values():
            self._note_news(since)
        self._fates.update(fates)
        is_repeat = np.array([fate == "repeated" for fate in fates], bool)
        self._repeats.append(rows[is_repeat & np.roll(starts_of_runs(rows.times), -1)])

    def _note_news(self, since: datetime) -> None:
        if self._objection:
            raise self._objection
        self._changed = min(self._changed, since)


def _parts(rows: Series) -> Sequence[Series]:
    """Of rows that are in order. Those of one time stay together."""
    cuts = rows.times.searchsorted(rows.times[::PART]).tolist()
    return [rows[start:end] for start, end in pairwise([*cuts, len(rows)]) if start < end]
