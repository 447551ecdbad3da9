"""Fits a file's readings in among those on record, before any is stored."""

from typing import NamedTuple

import numpy as np

from monitor.actions.gauges.files.leaving import PART, Leaving
from monitor.actions.gauges.files.overlaps import FURTHEST, doubt_of
from monitor.actions.gauges.files.rises import Totals, by_origin, rises_of, row_before, totals_around
from monitor.actions.gauges.inherited import on_dates_as_stored
from monitor.ingest.files.read import Table
from monitor.model.calendar import INSTANT
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.series import Series
from monitor.model.gauges.sources import Source
from monitor.model.gauges.uploads import Upload
from monitor.model.times import FAR_AHEAD, as_count
from monitor.store.gauges import hidden, series
from monitor.store.session import Session


class Fitted(NamedTuple):
    stored: Series
    """What counts around the file's times, struck readings too."""
    moved: dict[str, Series]
    """The rises of other files that it changes, by origin."""
    doubt: str | None


def fit_in(session: Session, source: Source, table: Table, upload: Upload, leaving: Leaving) -> Fitted:
    """Brings the table's readings up to date."""
    db = session.db
    moved = {}
    with hidden.as_if_undone(db, leaving.uploads):
        stored = series.counting(db, source.id, upload.first - FURTHEST, upload.last + FURTHEST)
        used = stored[~stored.with_verdict("struck")]
        if table.has_dates_alone and not upload.totals:
            parts = (list(table.readings[start : start + PART]) for start in range(0, len(table.readings), PART))
            table.readings = Series.joined(Series.of(on_dates_as_stored(session, source, part)) for part in parts)
        if table.is_tip_log:
            _fill_edges(table.readings, used)
        if upload.totals:
            others = totals_around(session, [upload], leaving.uploads)
            moved = _join_totals(session, source, table, upload, others, used)
            # The rows of other running totals have been fitted in among this one's.
            is_within = (as_count(upload.first) < used.times) & (used.times < as_count(upload.last))
            is_theirs = np.any([totals.has(used.times) for totals in others.values()], axis=0)
            used = used[~(is_within & is_theirs & ~table.totals.has(used.times))]
    return Fitted(stored, moved, doubt_of(source, table.readings.last_of_each(), used))


def _fill_edges(rows: Series, stored: Series) -> None:
    """A log of tips may start or end within a minute, and so is no correction of one that has more of that minute."""
    for at in (rows.first, rows.last):
        is_edge = rows.times == as_count(at)
        rows.values[is_edge] = rows.values[is_edge].clip(min=stored.at(at) or 0)


def _join_totals(
    session: Session, source: Source, table: Table, upload: Upload, others: Totals, used: Series
) -> dict[str, Series]:
    files = others | {upload: table.totals}
    table.readings = Series.of([])
    before = rises_of(session, source, others)
    after = rises_of(session, source, files)
    is_own = table.totals.has(after.times)
    table.readings = after[is_own]
    if after.at(upload.first) is None and _was_taken_as_rain(table.totals, used):
        table.readings = Series.joined([Series.of([Reading(upload.first, 0)]), table.readings])
    table.skipped["that only start the count"] = len(table.totals) - len(table.readings)
    alike = {one: totals for one, totals in others.items() if one.totals == upload.totals}
    joins = [upload.first] if before.at(upload.first) is None else []
    later = (totals.between(upload.last + INSTANT, FAR_AHEAD)[:1] for totals in alike.values())
    for at in sorted(rows.first for rows in later if rows)[:1]:
        if row_before(alike, at) != upload.last or before.at(at) != after.at(at):
            joins.append(at)
    words = session.rules.calendar.words
    for at in joins:
        depth = after.at(at)
        since = row_before(alike | {upload: table.totals}, at)
        if depth and since:
            table.notes.append(
                f"The total rose by {source.in_words(depth)} between this file and another, from "
                f"{words(since)} to {words(at)}. That counts at the later time."
            )
    return by_origin(after[~is_own & ~before.has(after.times, after.values)], others)


def _was_taken_as_rain(totals: Series, used: Series) -> bool:
    """Whether these totals are on record as new rain. Their rises correct all but the first."""
    start = totals[:2]
    stored = used.between(start.first, start.last)
    return len(stored) == len(start) == 2 and bool(stored.has(start.times, start.values).all() and stored.values[0])
