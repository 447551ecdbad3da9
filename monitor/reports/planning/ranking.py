"""Which facility needs attention next. Each point has a reason that a person can check."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from monitor.model.calendar import DAY, Calendar
from monitor.model.fields import counted
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.context import Context
from monitor.model.records.places import Facility
from monitor.reports.gauges.levels import slowing_at
from monitor.reports.planning import dredging_words
from monitor.reports.planning.dredging import projections
from monitor.reports.planning.sensors import Placed, sensors_in_town
from monitor.schedules.planning.silting import Projection
from monitor.store.obligations import facility_states, obligations
from monitor.store.obligations.facility_states import FacilityState
from monitor.store.session import Session

POOR = 40
FAIR = 15
CONDITIONS = {"poor": POOR, "fair": FAIR}
EACH_OVERDUE = 10
MAX_OVERDUE = 30
LONG_OVERDUE = 10
LONG_DAYS = 90
EACH_YEAR_UNSEEN = 4
NEVER_INSPECTED = 20
CYCLE_MISSED = 10
SLOWING = 25
FULL = 35
FULL_SOON = 20
SOON_YEARS = 5
DOUBTED = 10

SCALE = {
    "Condition": f"Poor {POOR}, fair {FAIR}, as last rated.",
    "Overdue work": f"{EACH_OVERDUE} for each duty or repair that is overdue, up to {MAX_OVERDUE}, "
    f"and {LONG_OVERDUE} more once one is over {LONG_DAYS} days late.",
    "Inspection": f"{EACH_YEAR_UNSEEN} for each whole year since anyone inspected it, up to {NEVER_INSPECTED}, which "
    f"is also what one never inspected gets. {CYCLE_MISSED} more if the city's own inspection is overdue.",
    "Drawdown": f"{SLOWING} if a level sensor shows that it drains more slowly than it did.",
    "Sediment": f"{FULL} at its limit, {FULL_SOON} if it is likely to get there within {SOON_YEARS} years, "
    f"and {DOUBTED} if the last measurement must be taken again.",
}


class Reason(NamedTuple):
    points: int
    words: str


class Ranked(NamedTuple):
    facility: Facility
    reasons: list[Reason]
    """The weightiest first."""
    projections: list[Projection]

    @property
    def points(self) -> int:
        return sum(reason.points for reason in self.reasons)

    @property
    def order(self) -> tuple[int, float, str]:
        """Of two with the same points, that which drains more land comes first."""
        return -self.points, -float(self.facility.drainage_acres or 0), self.facility.id


def ranked(session: Session, names: Context, facilities: Collection[Facility]) -> list[Ranked]:
    """Those that are active, the most pressing first."""
    calendar = session.rules.calendar
    active = [facility for facility in facilities if names.retired.status(facility) == "active"]
    states = facility_states.named(session.db, (facility.id for facility in active))
    projected = projections(session, active)
    sensors = sensors_in_town(session, "level")
    overdue = defaultdict(list)
    for one in obligations.overdue_at(session.db, {facility.site or "" for facility in active}, session.now):
        if one.facility or one.under in names.agreements:
            overdue[one.site, one.facility].append(one)
    found = []
    for facility in active:
        site = facility.site or ""
        site_wide = [one for one in overdue[site, None] if not names.leaves_out(one.under, facility.id)]
        late = overdue[site, facility.id] + site_wide
        state = states.get(facility.id)
        reasons = [
            *_condition(state, calendar),
            *_overdue_work([one for one in late if one.kind != "program"], session.today, calendar),
            *_inspection(state, [one for one in late if one.kind == "program"], session.today, calendar),
            *_drawdown(session, sensors.get(facility.id, [])),
            *_sediment(projected.get(facility.id, []), session.today, calendar),
        ]
        found.append(Ranked(facility, sorted(reasons, key=lambda one: -one.points), projected.get(facility.id, [])))
    return sorted(found, key=lambda one: one.order)


def points_unseen(last: date | None, today: date) -> int:
    if not last:
        return NEVER_INSPECTED
    years = today.year - last.year - ((today.month, today.day) < (last.month, last.day))
    return min(max(years, 0) * EACH_YEAR_UNSEEN, NEVER_INSPECTED)


def _condition(state: FacilityState | None, calendar: Calendar) -> Iterator[Reason]:
    if state and state.rated_on and state.condition in CONDITIONS:
        words = f"Rated {state.condition} on {calendar.brief(state.rated_on)}"
        yield Reason(CONDITIONS[state.condition], words)


def _overdue_work(late: Sequence[Obligation], today: date, calendar: Calendar) -> Iterator[Reason]:
    if late:
        count = len({(one.under, one.duty) for one in late})  # A year of missed weeks is still one duty.
        oldest = min(late, key=obligations.in_order)
        due = calendar.day(oldest.due)
        points = min(count * EACH_OVERDUE, MAX_OVERDUE) + (LONG_OVERDUE if today - due > LONG_DAYS * DAY else 0)
        others = f", and so {'is' if count == 2 else 'are'} {counted(count - 1, 'other task')}" if count > 1 else ""
        yield Reason(points, f"“{oldest.task}” is overdue since {calendar.brief(due)}{others}")


def _inspection(
    state: FacilityState | None, missed: Sequence[Obligation], today: date, calendar: Calendar
) -> Iterator[Reason]:
    last = state.last_inspected if state else None
    points = points_unseen(last, today)
    if points:
        yield Reason(points, f"Last inspected on {calendar.brief(last)}" if last else "Never inspected")
    if missed:
        yield Reason(CYCLE_MISSED, f"The city's inspection was due on {calendar.brief(missed[0].due)}")


def _drawdown(session: Session, sensors: Sequence[Placed]) -> Iterator[Reason]:
    slower = next(filter(None, (slowing_at(session, placed.source) for placed in sensors)), None)
    if slower:
        before, lately = (counted(round(took.total_seconds() / 3600), "hour") for took in slower)
        yield Reason(SLOWING, f"Drains in about {lately}, against {before} before")


def _sediment(projected: Sequence[Projection], today: date, calendar: Calendar) -> Iterator[Reason]:
    first = projected[0] if projected else None
    if first and first.state == "full":
        yield Reason(FULL, "Silted to its limit")
    elif first and first.likely and first.likely.year <= today.year + SOON_YEARS:
        yield Reason(FULL_SOON, f"Likely to need dredging in {first.likely.year}")
    doubted = next((one for one in projected if one.is_last_doubted), None)
    if doubted:
        yield Reason(DOUBTED, dredging_words.doubt(doubted, calendar))
