"""Readings in columns, for a file that has millions. As objects they would take ten times the memory."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from monitor.model.gauges.rain import Reading, Verdict
from monitor.model.times import as_count, as_instant

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]
VERDICTS: tuple[Verdict | None, ...] = (None, "accepted", "struck", "doubtful")
SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
_AT_A_TIME = 10_000


class Series(Sequence[Reading]):
    """Times are microseconds since 1970, and verdicts are places in `VERDICTS`."""

    def __init__(self, times: Numbers, values: Numbers, verdicts: NDArray[np.int8] | None = None) -> None:
        self.times = times
        self.values = values
        self.verdicts = np.zeros(len(times), np.int8) if verdicts is None else verdicts

    @classmethod
    def of(cls, rows: Iterable[Reading]) -> "Series":
        timed = ((as_count(row.at), row.value, VERDICTS.index(row.verdict)) for row in rows if row.at)
        return cls.of_numbers(timed)

    @classmethod
    def of_numbers(cls, rows: Iterable[tuple[int, int, int]]) -> "Series":
        found = np.fromiter(rows, "i8,i8,i1")
        return cls(found["f0"].copy(), found["f1"].copy(), found["f2"].copy())

    @classmethod
    def joined(cls, parts: Iterable["Series"]) -> "Series":
        some = [part for part in parts if part] or [cls.of([])]
        if len(some) == 1:
            return some[0]
        times = np.concatenate([part.times for part in some])
        values = np.concatenate([part.values for part in some])
        return cls(times, values, np.concatenate([part.verdicts for part in some]))

    def __len__(self) -> int:
        return len(self.times)

    @overload
    def __getitem__(self, which: int) -> Reading: ...
    @overload
    def __getitem__(self, which: slice | NDArray[Any]) -> "Series": ...
    def __getitem__(self, which: int | slice | NDArray[Any]) -> "Reading | Series":
        if isinstance(which, int):
            return next(iter(self[np.array([which])]))
        if not isinstance(which, slice) and which.dtype == bool and which.all():
            return self
        return Series(self.times[which], self.values[which], self.verdicts[which])

    def __iter__(self) -> Iterator[Reading]:
        for start in range(0, len(self), _AT_A_TIME):
            part = self[start : start + _AT_A_TIME]
            for at, value, verdict in zip(part.times.tolist(), part.values.tolist(), part.verdicts, strict=True):
                yield Reading(as_instant(at), value, None, VERDICTS[verdict])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    @property
    def first(self) -> datetime:
        return as_instant(int(self.times.min()))

    @property
    def last(self) -> datetime:
        return as_instant(int(self.times.max()))

    @property
    def total(self) -> int:
        """Added in halves, since the whole may not fit in 64 bits."""
        return (int((self.values >> 32).sum()) << 32) + int((self.values & 0xFFFFFFFF).sum())

    def with_verdict(self, verdict: Verdict) -> Mask:
        found: Mask = self.verdicts == VERDICTS.index(verdict)
        return found

    def in_order(self) -> "Series":
        """Those of one time stay as they were."""
        is_sorted = (self.times[1:] >= self.times[:-1]).all()
        return self if is_sorted else self[np.argsort(self.times, kind="stable")]

    def last_of_each(self) -> "Series":
        """In order, with one for each time. What follows needs that."""
        ordered = self.in_order()
        return ordered[np.roll(starts_of_runs(ordered.times), -1)]

    def has(self, times: Numbers, values: Numbers | None = None) -> Mask:
        """For each of these times: whether it has a reading then, and of that value if one is given."""
        found = np.zeros(len(times), bool)
        for start in range(0, len(times) if self else 0, _AT_A_TIME):
            part = slice(start, start + _AT_A_TIME)
            places = self.times.searchsorted(times[part]).clip(max=len(self) - 1)
            found[part] = self.times[places] == times[part]
            if values is not None:
                found[part] &= self.values[places] == values[part]
        return found

    def at(self, when: datetime) -> int | None:
        found = self.between(when, when)
        return int(found.values[0]) if found else None

    def between(self, first: datetime, last: datetime) -> "Series":
        return self[self.times.searchsorted(as_count(first)) : self.times.searchsorted(as_count(last), "right")]


def starts_of_runs(numbers: Numbers) -> Mask:
    """Which differ from the one before."""
    starts = np.ones(len(numbers), bool)
    starts[1:] = numbers[1:] != numbers[:-1]
    return starts
