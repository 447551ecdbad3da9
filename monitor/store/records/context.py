"""Loads the records that are needed to put obligations in words."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from sqlalchemy import Connection

from monitor import progress
from monitor.model.gauges.sources import Source
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Named
from monitor.model.records.context import Context
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.model.settings import Rules
from monitor.store.database import batches
from monitor.store.records import records, retirements

R = TypeVar("R", bound=Named)
_SITES_AT_ONCE = 200


def load(
    db: Connection,
    rules: Rules,
    owed: Collection[Obligation],
    instrument_ids: Iterable[str] = (),
    sources: Iterable[str] = (),
    parties: Iterable[str | None] = (),
    facilities: Iterable[str | None] = (),
    at_hand: Iterable[Named] = (),
) -> Context:
    """An agreement that is `at_hand` is not parsed again."""
    all_instrument_ids = {obligation.under for obligation in owed} | set(instrument_ids)
    agreements = {one.id: one for one in at_hand if isinstance(one, Agreement)}
    agreements |= records.named(db, Agreement, all_instrument_ids - agreements.keys())
    permits = records.named(db, Permit, all_instrument_ids - agreements.keys())
    bare = all_instrument_ids - agreements.keys() - permits.keys()
    found_facilities = records.named(db, Facility, [*facilities, *bare, *(obligation.facility for obligation in owed)])
    places: list[Obligation | Agreement | Permit | Facility] = [*owed, *agreements.values(), *permits.values()]
    places += found_facilities.values()
    sites = records.named(db, Site, (place.site for place in places))
    return Context(
        rules,
        records.named(db, Party, [*parties, *(obligation.party for obligation in owed)]),
        records.named(
            db, Source, [*sources, *(source_id for o in owed for source_id in (o.gauge, o.backup, o.sensor))]
        ),
        sites,
        found_facilities,
        agreements,
        permits,
        retirements.at_sites(db, rules.calendar, sites),
    )


def around(db: Connection, rules: Rules, instrument_ids: Collection[str]) -> Context:
    """With every agreement at the sites of those that are facilities, in the order listed."""
    facilities = records.named(db, Facility, instrument_ids)
    at_sites = records.belonging_to(db, Agreement, {one.site or "" for one in facilities.values()})
    there = {one.id: one for own in at_sites.values() for one in own}
    names = load(db, rules, [], [*instrument_ids, *there], facilities=facilities)
    return replace(names, agreements=there | dict(names.agreements))


def whole(db: Connection, rules: Rules) -> Context:
    return Context(
        rules,
        records.every(db, Party),
        records.every(db, Source),
        records.every(db, Site),
        records.every(db, Facility),
        records.every(db, Agreement),
        records.every(db, Permit),
        retirements.every(db, rules.calendar),
    )


def by_sites(db: Connection, town: Context) -> Iterator[Context]:
    """The town a few sites at a time, so that each agreement is parsed once and then let go."""

    def at(kind: type[R], site_ids: list[str]) -> dict[str, R]:
        return {one.id: one for there in records.belonging_to(db, kind, site_ids).values() for one in there}

    for some in progress.counted("Going through the sites", list(batches(town.sites, _SITES_AT_ONCE))):
        yield replace(town, facilities=at(Facility, some), agreements=at(Agreement, some), permits=at(Permit, some))
