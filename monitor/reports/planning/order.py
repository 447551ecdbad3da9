"""The whole town in the order of `ranked`, which is asked only about those that may come next."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple

from monitor.model.calendar import DAY
from monitor.model.records.context import Context
from monitor.model.records.places import Facility
from monitor.reports.planning import ranking
from monitor.reports.planning.ranking import Ranked
from monitor.reports.planning.sensors import sensors_in_town
from monitor.store.database import batches
from monitor.store.planning import measured, rough
from monitor.store.records import context, records
from monitor.store.session import Session

_AT_ONCE = 100


class Placed(NamedTuple):
    rank: int
    one: Ranked
    names: Context


class Priorities:
    """The active facilities, for as long as the session lasts.

    The database gives a ceiling on each one's points, unless it is measured or waits for reconcile.
    """

    def __init__(self, session: Session) -> None:
        db, _, now = session
        self._session = session
        unbounded = rough.stale(db, now).union(sensors_in_town(session, "level"), sensors_in_town(session, "sediment"))
        unbounded.update(
            one.id for own in records.belonging_to(db, Facility, measured.sites(db)).values() for one in own
        )
        # Only their places are kept, since there may be thousands.
        self._unbounded = [one.order for batch in batches(unbounded) for one in _ranked(session, batch)[0]]
        self._pages = rough.by_ceiling(db, now, _weights(session), unbounded).growing_pages(db)
        self._first = next(self._pages, [])

    def __len__(self) -> int:
        return len(self._unbounded) + (self._first[0].total if self._first else 0)

    def __iter__(self) -> Iterator[Placed]:
        """Only once."""
        waiting = self._unbounded
        given = 0
        for rows in chain([self._first], self._pages, [[]]):
            found, names = _ranked(self._session, [row.under for row in rows])
            waiting = sorted([*waiting, *(one.order for one in found)])
            # None that is still to be read can come before the last row's ceiling.
            limit = (-rows[-1].most, -rows[-1].acres, rows[-1].under) if rows else None
            ready = [order[-1] for order in waiting if not limit or order <= limit]
            waiting = waiting[len(ready) :]
            for batch in batches(ready, _AT_ONCE):
                known = {one.facility.id: (one, names) for one in found}
                earlier, their_names = _ranked(self._session, [one for one in batch if one not in known])
                known |= {one.facility.id: (one, their_names) for one in earlier}
                yield from (Placed(given + place, *known[one]) for place, one in enumerate(batch, 1))
                given += len(batch)


def _ranked(session: Session, facility_ids: Sequence[str]) -> tuple[list[Ranked], Context]:
    names = context.around(session.db, session.rules, facility_ids)
    facilities = [names.facilities[one] for one in facility_ids if one in names.facilities]
    return ranking.ranked(session, names, facilities) if facilities else [], names


def _weights(session: Session) -> rough.Weights:
    today = session.today
    years = range(1, ranking.NEVER_INSPECTED // ranking.EACH_YEAR_UNSEEN + 1)
    anniversaries = (date(today.year - back, today.month, 1) + (today.day - 1) * DAY for back in years)
    return rough.Weights(
        ranking.CONDITIONS,
        [(day, ranking.points_unseen(day + DAY, today)) for day in anniversaries],
        ranking.NEVER_INSPECTED,
        ranking.EACH_OVERDUE,
        ranking.MAX_OVERDUE,
        (session.rules.calendar.start(today - ranking.LONG_DAYS * DAY), ranking.LONG_OVERDUE),
        ranking.CYCLE_MISSED,
    )
