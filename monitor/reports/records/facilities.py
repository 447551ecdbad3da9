"""How each facility stands, and the results of its inspections."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import product
from typing import NamedTuple

from sqlalchemy import true

from monitor.model.calendar import DAY
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.places import Facility, Site
from monitor.reports.obligations.today import DAYS
from monitor.store.database import batches
from monitor.store.obligations import facility_states, listed, obligations, upcoming
from monitor.store.obligations.upcoming import Upcoming
from monitor.store.records import context, records
from monitor.store.selection import Selection
from monitor.store.session import Session

STATUSES = (
    "overdue", "due after rain", "due soon", "never inspected", "up to date",
    "no duties", "no agreement", "planned", "retired",
)  # fmt: skip
"""The most pressing comes first."""


class Standing(NamedTuple):
    facility: Facility
    status: str
    next: Obligation | Upcoming | None


class Listed(NamedTuple):
    """A facility's row in the table of records, with all that its list and the map show."""

    id: str
    body: str
    own_columns: str | None
    standing: Standing
    name: str
    place: str
    site: Site


def standings(session: Session, names: Context) -> list[Standing]:
    """Of the facilities in `names`, the most pressing first."""
    found = [one for batch in batches(names.facilities) for one in standings_of(session, batch)[0]]
    return sorted(found, key=lambda standing: STATUSES.index(standing.status))


def in_order(session: Session, among: Selection, wanted: Sequence[str] = STATUSES) -> Iterator[Listed]:
    """The most pressing first, unless they are sorted. No more are worked out than it takes to give the next."""
    db, _, now = session
    likely = listed.likely_facilities(now, _soon(session))
    known: dict[str, Listed] = {}
    runs = [(true(), wanted)] if among.is_sorted else [(likely.get(one, true()), [one]) for one in wanted]
    for condition, statuses in runs:
        for rows in among.where(condition).growing_pages(db):
            new = {row.id: row for row in rows if row.id not in known}
            found, names = standings_of(session, list(new))
            for one in found:
                row = new[one.facility.id]
                name = names.facility(row.id) or ""
                site = names.sites[one.facility.site or ""]
                known[row.id] = Listed(row.id, row.body, row.own_columns, one, name, names.place_of(row.id), site)
            yield from (known[row.id] for row in rows if known[row.id].standing.status in statuses)


def standings_of(session: Session, facility_ids: Sequence[str]) -> tuple[list[Standing], Context]:
    """In the order given, with the records around them."""
    db, rules, _ = session
    facilities = records.named(db, Facility, facility_ids)
    sites = {one.site or "" for one in facilities.values()}
    owed = obligations.unclosed_at(db, sites)
    periods = upcoming.at_sites(db, sites)
    every: list[Obligation | Upcoming] = [*owed, *periods]
    instrument_ids = {one.under for one in every if not one.facility}
    instrument_ids |= {one.id for there in records.belonging_to(db, Agreement, sites).values() for one in there}
    names = context.load(db, rules, [], instrument_ids, facilities=facilities)
    return _standings(session, names, [facilities[one] for one in facility_ids], owed, periods), names


def _soon(session: Session) -> datetime:
    return session.rules.calendar.end(session.today + DAYS * DAY)


def _standings(
    session: Session, names: Context, facilities: list[Facility], owed: list[Obligation], periods: list[Upcoming]
) -> list[Standing]:
    first: dict[tuple[str | None, str | None, bool], Obligation] = {}
    for one in owed:
        if one.facility or one.under not in names.permits:
            for place in _places(one, names):
                first.setdefault((one.site, place, one.kind == "rain"), one)
    soon = _soon(session)
    coming: dict[tuple[str | None, str | None], Upcoming] = {}
    for period in periods:
        if period.facility or period.under not in names.permits:
            for place in _places(period, names):
                coming.setdefault((period.site, place), period)
    states = facility_states.named(session.db, (one.id for one in facilities))
    inspected = {one.facility for one in states.values() if one.last_inspected}
    in_programs = {one.facility for one in states.values() if one.next_due}
    unsure = []
    found = {}
    for facility in facilities:
        facility_id = facility.id
        keys = product([facility.site], [None, facility_id], [False, True])
        own = sorted((first[key] for key in keys if key in first), key=obligations.in_order)
        applies = [
            any(o.deadline < session.now for o in own),
            any(o.kind == "rain" for o in own),
            any(o.deadline <= soon for o in own),
            facility_id not in inspected,
            True,
        ]
        later = (coming.get((facility.site, place)) for place in (None, facility_id))
        dated: list[Obligation | Upcoming] = [*own[:1], *filter(None, later)]
        soonest = min(dated, key=lambda one: session.rules.calendar.end(one.due), default=None)
        found[facility_id] = Standing(facility, STATUSES[applies.index(True)], soonest)
        status = names.retired.status(facility)
        if status == "retired" or (status == "planned" and not own):
            found[facility_id] = Standing(facility, status, None)
        elif not own:
            unsure.append(facility)
    calm = [one.facility for one in found.values() if one.status in ("never inspected", "up to date")]
    for facility, _ in without_duties(session, names, (one for one in calm if one.id not in in_programs)):
        found[facility.id] = found[facility.id]._replace(status="no duties")
    for facility, _ in uncovered(session, unsure):
        found[facility.id] = Standing(facility, "no agreement", found[facility.id].next)
    return list(found.values())


def _places(owed: Obligation | Upcoming, names: Context) -> Sequence[str | None]:
    """The facilities that it is for. None stands for all at its site."""
    agreement = names.agreements.get(owed.under)
    return agreement.named if agreement and agreement.facilities and not owed.facility else [owed.facility]


def uncovered(session: Session, facilities: Iterable[Facility]) -> Iterator[tuple[Facility, list[Agreement]]]:
    """Those that no agreement covers today, each with its site's agreements."""
    for batch in batches(facilities):
        at_site = records.belonging_to(session.db, Agreement, {facility.site or "" for facility in batch})
        for facility in batch:
            there = at_site[facility.site or ""]
            if not any(agreement.covers(facility, session.today) for agreement in there):
                yield facility, there


def without_duties(
    session: Session, names: Context, facilities: Iterable[Facility]
) -> Iterator[tuple[Facility, list[Agreement]]]:
    """Those whose agreements have no duty for them, each with those agreements."""
    at_site = defaultdict(list)
    for agreement in names.agreements.values():
        at_site[agreement.site].append(agreement)
    for facility in facilities:
        covering = [one for one in at_site[facility.site or ""] if one.covers(facility, session.today)]
        if covering and not any(duty.facility in (None, facility.id) for one in covering for duty in one.duties):
            yield facility, covering
