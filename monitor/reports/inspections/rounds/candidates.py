"""What can be put on a round."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from monitor.model.inspections.driving import Point
from monitor.model.inspections.rounds import Assignment
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.parties import CITY
from monitor.reports.inspections.rounds.city_visits import CityVisits
from monitor.reports.inspections.rounds.places import Place, places_of
from monitor.reports.inspections.rounds.reinspections import queued
from monitor.reports.inspections.rounds.reported import assignable, to_inspect
from monitor.reports.inspections.rounds.stops import is_met_by_visit, pending
from monitor.store.inspections import rounds
from monitor.store.obligations import obligations
from monitor.store.records import context, records
from monitor.store.session import Session

SHOWN = {
    "city": "The city's own, and reinspections",
    "reinspections": "Reinspections",
    "rain": "Due after rain",
    "overdue": "Overdue, whoever owes it",
    "all": "All that is unclosed",
}
STORM_LASTS = timedelta(days=7)
"""For how long an overdue storm inspection still belongs on the round after a storm."""


class Area(NamedTuple):
    south: float
    west: float
    north: float
    east: float

    def holds(self, point: Point | None) -> bool:
        return point is not None and self.south <= point[0] <= self.north and self.west <= point[1] <= self.east


class Candidate(NamedTuple):
    owed: Obligation
    place: Place
    party: str
    reinspection: str | None
    """Why it is queued."""
    assignment: Assignment | None


def candidates(session: Session, shown: str, named: Sequence[str] = ()) -> list[Candidate]:
    """Reinspections, residents' reports, and then the soonest due. `named` are ids, and take the place of `shown`."""
    return first_candidates(session, shown, named)[0]


def first_candidates(
    session: Session, shown: str, named: Sequence[str] = (), most: int = sys.maxsize
) -> tuple[list[Candidate], int]:
    """No more than `most` of them, and how many there are in all."""
    db, rules, now = session
    queue = {one.owed.id: one for one in queued(session)} if named or shown != "rain" else {}
    if named:
        owed = [one for one in assignable(session, named).values() if not one.outcome or one.id in queue]
    elif shown == "rain":
        wet = sorted(rounds.after_rain(db, now, now - STORM_LASTS), key=obligations.in_order)
        owed = list(_without_repeats(wet, now))
    else:
        owed = [one.owed for one in queue.values() if shown != "overdue" or one.owed.status(now) == "overdue"]
        reported = to_inspect(session) if shown != "reinspections" else []
        owed += [one for one in reported if shown != "overdue" or one.deadline < now]
    owed = [one for one in owed if can_be_visited(one)]
    count = len(owed)
    if not named and shown in ("city", "overdue", "all"):
        unclosed = rounds.to_visit(now, CITY if shown == "city" else None, shown == "overdue", list(queue))
        count += unclosed.count(db)
        owed += [Obligation(*row) for row in unclosed.page(db, 0, most)]
    del owed[most:]
    names = context.load(db, rules, owed)
    assigned = pending(session, (one.id for one in owed))
    places = places_of(session, owed, names)
    whys = {one.owed.id: one.why for one in queue.values()}
    found = [
        Candidate(one, places[one.id], names.party(one.party), whys.get(one.id), assigned.get(one.id)) for one in owed
    ]
    return found, count


def can_be_visited(owed: Obligation) -> bool:
    """A permit's clocks, such as the review of an application, are desk work."""
    return owed.kind != "permit"


def after_storm(session: Session) -> list[Obligation]:
    """What rain has made due, where nobody is going or has been: the city's own, then building sites, then owners'."""
    db, rules, now = session
    owed = rounds.after_rain(db, now, now - STORM_LASTS)
    assigned = pending(session, (one.id for one in owed))
    owed = [one for one in owed if one.id not in assigned]
    if not owed:
        return []
    earliest = min(one.arises for one in owed)
    visited = rounds.sites_visited(db, rules.calendar.start(rules.calendar.day(earliest)))
    maybe_seen = [one for one in owed if one.site in visited]
    visits = CityVisits(session, maybe_seen, context.load(db, rules, maybe_seen), earliest)
    permits = records.named(db, Permit, (one.under for one in owed))
    unseen = [one for one in owed if is_met_by_visit(one) or not visits.since(one, one.arises)]
    return sorted(
        unseen,
        key=lambda o: (o.party != CITY, o.under not in permits, -(o.rain_depth or 0), o.deadline, o.id),
    )


def _without_repeats(in_order: Sequence[Obligation], now: datetime) -> Iterable[Obligation]:
    """The latest overdue period of a duty stands for those before it."""
    latest = {(one.under, one.duty): one.id for one in in_order if one.deadline < now}
    return (one for one in in_order if one.deadline >= now or latest[one.under, one.duty] == one.id)
