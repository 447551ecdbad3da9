"""Obligations that reach one stage together, and are too many to be told one by one."""

from bisect import insort
from collections import Counter

from monitor.model.fields import counted
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.context import Context
from monitor.notify.sections import Entry

MAX_LISTED = 6


class Crowd:
    """Keeps counts and only the first few, so that it stays small however many are added."""

    def __init__(self) -> None:
        self.first: list[Obligation] = []
        """By deadline, one for each place."""
        self._last: Obligation | None = None
        self._places: set[str] = set()
        self._tasks: Counter[str] = Counter()
        self._rain: Counter[str] = Counter()

    def add(self, owed: Obligation) -> None:
        self._places.add(_place(owed))
        self._tasks[" ".join(owed.task.split())] += 1
        if owed.gauge:
            self._rain["estimated by radar" if owed.is_estimated else "measured"] += 1
        self._last = max(owed, self._last or owed, key=_order)
        earliest = min([owed, *(one for one in self.first if _place(one) == _place(owed))], key=_order)
        self.first = [one for one in self.first if _place(one) != _place(owed)]
        insort(self.first, earliest, key=_order)
        del self.first[MAX_LISTED:]

    def in_words(self, is_still_due: bool, context: Context) -> Entry:
        first = self.first[0]
        dates = dict.fromkeys(context.rules.calendar.words(one.due) for one in (first, self._last or first))
        facts = [("By when" if is_still_due else "Was due", " to ".join(dates))]
        if first.kind == "program":
            places = [context.place_of(_place(one)) for one in self.first]
            facts += [("Where", _some_of(places, len(self._places))), ("Under", context.authority(first))]
            return Entry(f"{first.task} at {counted(len(self._places), 'facility')}", "", facts)
        facts.append(("Where", _some_of([context.site(one.site) for one in self.first], len(self._places))))
        tasks = [f"{task} ({count:,})" for task, count in self._tasks.most_common(MAX_LISTED)]
        facts.append(("What", _some_of(tasks, len(self._tasks))))
        if self._rain:
            facts.append(("Rain", ", ".join(f"{count:,} {known}" for known, count in self._rain.most_common())))
        return Entry(f"{self._tasks.total():,} items at {counted(len(self._places), 'site')}", "", facts)


def _place(owed: Obligation) -> str:
    return (owed.facility or owed.under) if owed.kind == "program" else owed.site


def _order(owed: Obligation) -> tuple[object, ...]:
    return owed.deadline, owed.id


def _some_of(names: list[str], total: int) -> str:
    return "; ".join(names) + (f"; and {total - len(names):,} more" if total > len(names) else "")
