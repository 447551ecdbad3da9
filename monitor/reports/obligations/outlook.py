"""What will fall due, if the agreements stay as they are."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time
from itertools import islice, takewhile

from monitor.model.calendar import Calendar
from monitor.model.obligations.obligation import Obligation
from monitor.model.obligations.schedule import Schedule
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.history import History
from monitor.schedules.derive import derive
from monitor.schedules.periods import Period, periods
from monitor.schedules.series import Triggers
from monitor.schedules.terms import terms_by_duty
from monitor.store.gauges.levels import StoredLevels
from monitor.store.records import retirements
from monitor.store.session import Session

YEARS = 5


@dataclass(frozen=True)
class Line:
    agreement: Agreement
    duty: Duty
    due: list[date]

    def due_in(self, year: int) -> list[date]:
        return [day for day in self.due if day.year == year]


@dataclass(frozen=True)
class Outlook:
    first: date
    last: date
    coming: list[Obligation]
    lines: list[Line]

    @property
    def years(self) -> range:
        return range(self.first.year, self.last.year + 1)

    def cost_in(self, year: int) -> int:
        return sum((line.duty.estimate or 0) * len(line.due_in(year)) for line in self.lines)


def outlook(session: Session, found: Iterable[History], party: str) -> Outlook:
    """The rest of this year, and five whole years after it."""
    calendar = session.rules.calendar
    today = session.today
    last = date(today.year + YEARS, 12, 31)
    coming = []
    lines = []
    no_storms = Triggers(defaultdict(list), StoredLevels(session.db))
    for history in found:
        agreement = history.record
        if not isinstance(agreement, Agreement) or agreement.has_ended(today):
            continue
        retired = retirements.at_sites(session.db, calendar, [agreement.site])
        derived = derive(history, terms_by_duty(history), no_storms, calendar.at(last, time.max), retired)
        own = [o for o in derived.obligations if o.kind == "calendar" and o.party == party and not o.outcome]
        own = [obligation for obligation in own if today <= calendar.day(obligation.due) <= last]
        coming += own
        for duty in agreement.duties:
            is_theirs = (duty.party or history.responsible(today, agreement)) == party
            if is_theirs and not retired.ending(agreement.site, duty.facility):
                lines.append(Line(agreement, duty, sorted(calendar.day(o.due) for o in own if o.duty == duty.id)))
    return Outlook(today, last, coming, lines)


def next_periods(schedule: Schedule, anchor: date, first: date, last: date | None, calendar: Calendar) -> list[Period]:
    """The first few that fall due between these days."""
    begun = takewhile(lambda period: period.opens <= (last or date.max), periods(schedule, anchor, calendar, first))
    return list(islice((period for period in begun if first <= period.due <= (last or date.max)), 5))
