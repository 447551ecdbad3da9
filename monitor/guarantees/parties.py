"""Whose debt a cost is, and whose debts a guarantee answers for."""

from datetime import date

from monitor.model.calendar import DAY
from monitor.model.events.enforcement import Step
from monitor.model.events.money import Cost, Replacement
from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.history import History


class Parties:
    """From all that stands now, so that a transfer which is entered late moves the debts after it."""

    def __init__(self, history: History) -> None:
        self._history = history
        self.secured = {guarantee.id: self._poster(guarantee) for guarantee in history.guarantees}
        """By guarantee. One that replaces another stands in its shoes."""
        for entry in history.standing:
            if isinstance(entry.event, Replacement) and entry.event.guarantee in self.secured:
                self.secured[entry.event.to] = self.secured[entry.event.guarantee]
        self.of_case = {
            entry.id: history.party_of(entry.event)
            for entry in history.entries
            if isinstance(entry.event, Step) and not entry.event.case
        }

    @property
    def every(self) -> set[str]:
        return {party for _, party in self._history.responsibility()} | set(self.of_case.values())

    def responsible(self, day: date) -> str:
        return self._history.responsible(day, self._history.record)

    def debtor(self, cost: Cost) -> str:
        """Construction stays the builder's after a transfer, until another builder posts a guarantee for it."""
        history = self._history
        day = history.calendar.day(cost.at)
        if cost.case in self.of_case:
            return self.of_case[cost.case]
        if cost.portion == "maintenance" or (isinstance(history.record, Permit) and not history.guarantees):
            return self.responsible(day)
        posted = [one for one in history.guarantees if one.construction and (one.posted_on or day) <= day]
        latest = max(posted, key=lambda one: one.posted_on or date.min, default=None)
        return self.secured[latest.id] if latest else self.responsible(date.min)

    def _poster(self, guarantee: Guarantee) -> str:
        """One that is posted on the day of a transfer came before it, unless the new party posted it."""
        day = guarantee.posted_on
        so_far = [party for since, party in self._history.responsibility() if (since or date.min) <= (day or date.max)]
        if guarantee.posted_by in so_far:
            return guarantee.posted_by
        return self.responsible(day - DAY if day else date.min)
