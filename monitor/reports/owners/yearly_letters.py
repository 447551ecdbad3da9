"""The letter that each owner gets once a year: what it looks after, and what falls due."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from monitor import progress
from monitor.model.calendar import DAY
from monitor.model.fields import counted
from monitor.model.obligations.obligation import Obligation
from monitor.model.owners.periods import by_duty
from monitor.model.records.agreements import SIGNS_OF_AN_ENGINEER, Agreement
from monitor.model.records.context import Context
from monitor.model.records.parties import CITY, Party
from monitor.reports.mail.refused import out_of_reach
from monitor.store.database import batches
from monitor.store.mail import announcements, letters
from monitor.store.obligations import obligations, upcoming
from monitor.store.obligations.upcoming import Upcoming
from monitor.store.owners import submissions
from monitor.store.records import context, histories, records
from monitor.store.session import Session

_AHEAD = 366 * DAY
_AT_ONCE = 200
_Duties = set[tuple[str, str]]
"""Each as its agreement and its id."""
Way = Literal["email", "post", "nowhere"]


@dataclass(frozen=True)
class YearlyLetter:
    party: Party
    year: int
    way: Way
    is_sent: bool
    facilities: list[str]
    duties: list[tuple[str, str]]
    """Each task with its place, and when it is due."""
    needs_engineer: bool
    listed: list[Obligation]

    @property
    def key(self) -> str:
        return _key(self.party.id, self.year)


def each_letter(session: Session) -> Iterator[YearlyLetter]:
    """One for each party that looks after a facility. A permit's holder is no owner."""
    db, rules, _ = session
    year = session.today.year
    names = context.whole(db, rules)
    kept = _kept_by(session, names)
    signed = {
        (agreement.id, duty.id)
        for agreement in records.holding(db, Agreement, *SIGNS_OF_AN_ENGINEER)
        for duty in agreement.duties
        if duty.needs_engineer
    }
    periods = defaultdict(list)
    for period in upcoming.every(db):
        if period.under in names.agreements:
            periods[period.party].append(period)
    likely = sorted(({*kept, *periods, *obligations.parties_owing(db)} - {CITY}).intersection(names.parties))
    unreached = set(out_of_reach(session))
    posted = {key for copy in letters.where(db, event=None) for key in json.loads(copy.covers)}
    for some in progress.counted("Listing what each owner owes", list(batches(likely, _AT_ONCE))):
        due = _due(session, names, signed, some, [period for one in some for period in periods[one]])
        mailed = announcements.named(db, (_key(one, year) for one in some))
        for party in (names.parties[one] for one in some if one in kept or one in due):
            key = _key(party.id, year)
            has_email = bool(party.emails_on(session.today)) and party.id not in unreached
            own = due[party.id]
            yield YearlyLetter(
                party,
                year,
                "email" if has_email else "post" if party.address else "nowhere",
                key in posted or (key in mailed and party.id not in unreached),
                list(kept[party.id].values()),
                [(_task(owed, names, signed), when) for owed, when in own],
                any((owed.under, owed.duty) in signed for owed, _ in own),
                [owed for owed, _ in own if isinstance(owed, Obligation)],
            )


def _key(party: str, year: int) -> str:
    return f"yearly {year} {party}"


def _kept_by(session: Session, names: Context) -> dict[str, dict[str, str]]:
    """Each party's facilities in use: those under an agreement that it answers for, or else those that it owns."""
    today = session.today
    at_site = defaultdict(list)
    for one in names.facilities.values():
        if names.retired.status(one) == "active":
            at_site[one.site].append(one)
    kept: dict[str, dict[str, str]] = defaultdict(dict)
    covered = set()
    found = histories.each(session.db, session.rules, sorted(names.agreements), visits=False)
    for history in progress.counted("Finding who looks after what", found, len(names.agreements)):
        agreement = history.record
        assert isinstance(agreement, Agreement)
        for one in at_site[agreement.site]:
            if agreement.covers(one, today):
                kept[history.responsible(today, agreement)][one.id] = names.place_of(one.id)
                covered.add(one.id)
    for there in at_site.values():
        for one in there:
            if one.owner and one.id not in covered and one.ownership != "public":
                kept[one.owner][one.id] = names.place_of(one.id)
    return kept


def _due(
    session: Session, names: Context, signed: _Duties, parties: list[str], coming: list[Upcoming]
) -> dict[str, list[tuple[Obligation | Upcoming, str]]]:
    """Each duty once, by party. A certification is told however far off, since an engineer must be found."""
    db, rules, now = session
    calendar = rules.calendar
    reported = submissions.under_review(db)
    unclosed = (one for one in obligations.unclosed_of(db, parties) if one.under not in names.permits)
    next_up: list[tuple[Obligation | Upcoming, str]] = []
    for periods in by_duty(unclosed, now):
        first = periods.every[0]
        behind = len(periods.overdue)
        when = f"{'Overdue since' if behind else 'Due'} {calendar.words(first.due)}"
        when += f" ({counted(behind, 'deadline')} passed)" if behind > 1 else ""
        next_up.append((first, when + (". What you sent is waiting for our review" if first.id in reported else "")))
    next_up += [(one, f"Due {calendar.words(one.due)}") for one in coming]
    due = defaultdict(list)
    for owed, when in sorted(next_up, key=lambda pair: calendar.day(pair[0].due)):
        is_near = calendar.day(owed.due) <= session.today + _AHEAD
        if is_near or (owed.under, owed.duty) in signed:
            due[owed.party].append((owed, when))
    return due


def _task(owed: Obligation | Upcoming, names: Context, signed: _Duties) -> str:
    by = ", signed by an engineer" if (owed.under, owed.duty) in signed else ""
    return f"{' '.join(owed.task.split())} ({names.place(owed.under, owed.facility)}){by}"
