"""The whole town in the order of `ranked`, with reasons only for the facilities that are asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from monitor.model.calendar import DAY
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.places import Facility
from monitor.reports.planning import ranking
from monitor.reports.planning.ranking import Ranked
from monitor.reports.planning.sensors import sensors_in_town
from monitor.store.database import batches
from monitor.store.planning import measured, rough
from monitor.store.records import context, records
from monitor.store.session import Session


def in_order(session: Session) -> tuple[list[str], set[str | None]]:
    """The ids of the active facilities, and their types."""
    db, rules, now = session
    today = session.today
    states = rough.active(db)
    long_ago = rules.calendar.start(today - ranking.LONG_DAYS * DAY)
    late = defaultdict(list)
    for site, facility_id, *rest in rough.overdue(db, now):
        late[site, facility_id].append(rest)
    site_wide = {row[0] for (_, facility_id), rows in late.items() if not facility_id for row in rows}
    bearing = _bearing_on(session, site_wide)
    telling = measured.among(db, (state[1] for state in states))
    in_full = rough.stale(db, now).union(sensors_in_town(session, "level"), sensors_in_town(session, "sediment"))
    unseen = cache(lambda last: ranking.points_unseen(last, today))
    keys = []
    types = set()
    for facility_id, site, kind, acres, last, condition in states:
        if site in telling or facility_id in in_full:
            in_full.add(facility_id)
            continue
        points = ranking.CONDITIONS.get(condition, 0) + unseen(last)
        rows = late.get((site, facility_id), [])
        if (site, None) in late:
            shared = (row for row in late[site, None] if row[0] in bearing)
            rows = rows + [row for row in shared if not bearing[row[0]] or facility_id in bearing[row[0]]]
        if rows:
            first = min((row[2] for row in rows if row[2]), default=None)
            if len({row[0] for row in rows}) < len(rows):
                in_full.add(facility_id)  # A duty that has moved between facilities may be counted twice.
                continue
            points += ranking.points_overdue(sum(row[1] for row in rows), bool(first and first < long_ago))
            points += ranking.CYCLE_MISSED if any(row[3] for row in rows) else 0
        keys.append((-points, -(acres or 0), facility_id))
        types.add(kind)
    for batch in batches(sorted(in_full)):
        for one, _ in with_reasons(session, batch):
            keys.append((-one.points, -float(one.facility.drainage_acres or 0), one.facility.id))
            types.add(one.facility.type)
    return [key[2] for key in sorted(keys)], types


def with_reasons(session: Session, facility_ids: Sequence[str]) -> Iterator[tuple[Ranked, Context]]:
    """Those that are active, in the order given."""
    db, rules, _ = session
    facilities = records.named(db, Facility, facility_ids)
    there = records.belonging_to(db, Agreement, {one.site or "" for one in facilities.values()})
    names = context.load(db, rules, [], (one.id for own in there.values() for one in own), facilities=facilities)
    found = {one.facility.id: one for one in ranking.ranked(session, names, facilities.values())}
    return ((found[one], names) for one in facility_ids if one in found)


def _bearing_on(session: Session, instrument_ids: Collection[str]) -> dict[str, Collection[str]]:
    """For each that is an agreement, the facilities that it is for. With none, it is for the whole site."""
    bearing: dict[str, Collection[str]] = (
        dict.fromkeys(records.ids(session.db, Agreement), ()) if instrument_ids else {}
    )
    for agreement in records.holding(session.db, Agreement, '"facilities"') if instrument_ids else ():
        bearing[agreement.id] = agreement.named if agreement.facilities else ()
    return bearing
