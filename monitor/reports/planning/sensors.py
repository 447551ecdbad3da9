"""The level and sediment sensors of many facilities at once."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from monitor.model.gauges.sources import Source
from monitor.model.records.agreements import Agreement
from monitor.store.records import records
from monitor.store.session import Session


class Placed(NamedTuple):
    source: Source
    limit: int | None
    """The lowest reading above which a duty falls due."""


def sensors_in_town(session: Session, measures: str) -> dict[str, list[Placed]]:
    """Most towns have none, and then no agreement is read."""
    if not any(one.measures == measures for one in records.holding(session.db, Source, measures)):
        return {}
    return sensors_by_facility(session, records.holding(session.db, Agreement, '"sensor"'), measures)


def sensors_by_facility(session: Session, agreements: Iterable[Agreement], measures: str) -> dict[str, list[Placed]]:
    """A sensor that names no facility is at that of the duties which follow it."""
    in_force = (agreement for agreement in agreements if not agreement.has_ended(session.today))
    watched = defaultdict(list)
    for duty in (duty for agreement in in_force for duty in agreement.duties):
        for limit in filter(None, (schedule.limit for schedule in duty.schedule)):
            watched[limit.sensor].append((duty.facility, limit))
    found = defaultdict(list)
    for source in records.every(session.db, Source).values():
        if source.measures == measures and not source.retired:
            least = min((limit.depth for _, limit in watched[source.id] if limit.is_upper), default=None)
            places = {source.facility} if source.facility else {there for there, _ in watched[source.id] if there}
            for facility_id in places:
                found[facility_id].append(Placed(source, least))
    return found
