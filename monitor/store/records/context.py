"""Loads the records that are needed to put obligations in words."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection

from monitor.model.gauges.sources import Source
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.model.settings import Rules
from monitor.store.records import records, retirements


def load(
    db: Connection,
    rules: Rules,
    owed: Collection[Obligation],
    instrument_ids: Iterable[str] = (),
    sources: Iterable[str] = (),
    parties: Iterable[str | None] = (),
    facilities: Iterable[str | None] = (),
) -> Context:
    all_instrument_ids = {obligation.under for obligation in owed} | set(instrument_ids)
    agreements = records.named(db, Agreement, all_instrument_ids)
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
