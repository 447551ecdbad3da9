"""Loads all the facts about agreements, permits and facilities, in a fixed number of queries."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.history import History, Instrument
from monitor.model.records.places import Facility, Site
from monitor.model.settings import Rules
from monitor.store.database import batches
from monitor.store.records import events, records
from monitor.store.session import Session

INSTRUMENTS: tuple[type[Instrument], ...] = (Agreement, Permit, Facility)


def load(db: Connection, rules: Rules, names: Iterable[str], visits: events.Visits = True) -> dict[str, History]:
    """Visits are most of the events, and a ledger needs none of them."""
    versions = records.versions(db, INSTRUMENTS, set(names))
    site_names = {version.record.site or "" for found in versions.values() for version in found}
    sites = records.versions(db, [Site], site_names)
    entries = events.under(db, versions, visits)
    guarantees = records.belonging_to(db, Guarantee, versions)
    return {name: History(rules, found, sites, entries[name], guarantees[name]) for name, found in versions.items()}


def each(db: Connection, rules: Rules, names: Iterable[str], visits: events.Visits = True) -> Iterator[History]:
    """A few at a time, for a page that goes through them all."""
    for batch in batches(names):
        found = load(db, rules, batch, visits)
        yield from (found[name] for name in batch)


def one(db: Connection, rules: Rules, name: str) -> History:
    return load(db, rules, [name])[name]


def covering(session: Session, facility: Facility) -> list[Agreement]:
    """The agreements that a facility falls under, so that its costs and findings reach the right party."""
    site = facility.site or ""
    today = session.today
    return [a for a in records.at_site(session.db, Agreement, site) if a.covers(facility, today)]
