"""Signs that a file's rain is on record already, under other times."""

from datetime import datetime, timedelta

import numpy as np

from monitor.model.gauges.series import HOUR, MINUTE, Series, starts_of_runs
from monitor.model.gauges.sources import Source

FURTHEST = timedelta(hours=25)
_SHIFTS = sorted((30 * n * MINUTE for n in range(-28, 29) if n), key=abs)
_SAMPLE = 100


def doubt_of(source: Source, given: Series, stored: Series) -> str | None:
    """Both have one reading for each time, in order. `stored` are those within `FURTHEST` of the file."""
    if not stored or not given:
        return None
    shift = _shift(_marks(source, given), _marks(source, stored), stored.first, stored.last)
    if shift:
        return (
            f"the same readings are on record {abs(shift) / HOUR:g} hours {'later' if shift > 0 else 'earlier'}, "
            "so one of the two is probably in the wrong time zone, and they would count twice. "
            "Give the right --timezone, or undo the earlier file"
        )
    twice = _beside(given, stored) if source.kind == "increment" else 0
    if twice:
        return (
            f"{source.in_words(twice)} is on record for the same hours, at other times than the file's, "
            "so the same rain would probably count twice. Undo the earlier file, or strike those readings"
        )
    return None


def _marks(source: Source, rows: Series) -> Series:
    """The readings at which something happened."""
    return rows[rows.values != 0] if source.kind == "increment" else rows[starts_of_runs(rows.values)][1:]


def _shift(given: Series, known: Series, first: datetime, last: datetime) -> int | None:
    """By which the file's readings become those on record, if that fits better than leaving them be."""
    best = None
    most = 0
    for shift in (0, *_SHIFTS):
        moved = timedelta(microseconds=shift)
        sample = given.between(first - moved, last - moved)[:_SAMPLE]
        same = sample[known.has(sample.times + shift, sample.values)]
        if 5 * len(same) < 4 * len(sample):
            continue
        if same and not shift:
            return None
        # Steady drizzle matches itself at any shift, so that counts only if the whole of it does.
        steps = np.diff(same.times)
        is_varied = len(set(same.values)) > 1 or len(set(steps)) > 1
        is_whole = len(same) == min(len(given), _SAMPLE)
        is_telling = is_varied and (is_whole or len(same) >= 4)
        if is_whole and len(same) >= 10 and not is_varied:
            is_telling = not known.has(np.array([given.times[0] - steps[0], given.times[-1] + steps[0]]) + shift).any()
        if is_telling and len(same) > most:
            best = shift
            most = len(same)
    return best


def _beside(given: Series, known: Series) -> int:
    """The stored rain that the file neither repeats nor corrects, though it has new rain within the hour."""
    wet = given[given.values != 0]
    added = wet.times[~known.has(wet.times, wet.values)]
    other = known[known.values != 0].between(given.first, given.last)
    other = other[~given.has(other.times)]
    beside = other[added.searchsorted(other.times - HOUR) < added.searchsorted(other.times + HOUR, "right")]
    return beside.total if len(beside) >= 2 else 0
