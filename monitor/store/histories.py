"""Loads all the facts about agreements, permits and facilities, in a fixed number of queries."""

from collections.abc import Iterable

from sqlalchemy import Connection

from monitor.model.history import History, Instrument
from monitor.model.records import Agreement, Facility, Guarantee, Permit, Site
from monitor.model.settings import Rules
from monitor.store import events, records

INSTRUMENTS: tuple[type[Instrument], ...] = (Agreement, Permit, Facility)


def load(db: Connection, rules: Rules, names: Iterable[str]) -> dict[str, History]:
    versions = records.versions(db, INSTRUMENTS, set(names))
    site_names = {version.record.site or "" for found in versions.values() for version in found}
    sites = records.versions(db, [Site], site_names)
    entries = events.under(db, versions)
    guarantees = records.belonging_to(db, Guarantee, versions)
    return {name: History(rules, found, sites, entries[name], guarantees[name]) for name, found in versions.items()}
