"""Loads all the facts about agreements, permits and facilities, in a fixed number of queries."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from monitor.model.events.enforcement import Step
from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.history import History, Instrument
from monitor.model.records.merges import sites_as_known
from monitor.model.records.places import Facility, Site
from monitor.model.settings import Rules
from monitor.store.database import batches
from monitor.store.obligations import obligations
from monitor.store.records import events, merges, records
from monitor.store.session import Session

INSTRUMENTS: tuple[type[Instrument], ...] = (Agreement, Permit, Facility)


def load(
    db: Connection, rules: Rules, instrument_ids: Iterable[str], visits: events.Visits = True
) -> dict[str, History]:
    """Visits are most of the events, and a ledger needs none of them."""
    versions = records.versions(db, INSTRUMENTS, set(instrument_ids))
    site_ids = {version.record.site or "" for found in versions.values() for version in found}
    sites = records.versions(db, [Site], site_ids)
    merged = merges.into_sites(db, site_ids)
    sites |= records.versions(db, [Site], {merge.old for merge in merged})
    entries = events.under(db, versions, visits)
    guarantees = records.belonging_to(db, Guarantee, versions)
    steps = [entry.event for found in entries.values() for entry in found if isinstance(entry.event, Step)]
    enforced = obligations.named(db, (one for step in steps if not step.case for one in step.obligations))
    owed_by = {obligation.id: obligation.party for obligation in enforced.values()}
    return {
        instrument_id: History(
            rules,
            found,
            sites_as_known(found[-1].record, sites, merged),
            entries[instrument_id],
            guarantees[instrument_id],
            owed_by,
        )
        for instrument_id, found in versions.items()
    }


def each(
    db: Connection, rules: Rules, instrument_ids: Iterable[str], visits: events.Visits = True
) -> Iterator[History]:
    """A few at a time, for a page that goes through them all."""
    for batch in batches(instrument_ids):
        found = load(db, rules, batch, visits)
        yield from (found[instrument_id] for instrument_id in batch)


def one(db: Connection, rules: Rules, instrument_id: str) -> History:
    return load(db, rules, [instrument_id])[instrument_id]


def covering(session: Session, facility: Facility) -> list[Agreement]:
    """The agreements that a facility falls under, so that its costs and findings reach the right party."""
    site = facility.site or ""
    today = session.today
    return [a for a in records.at_site(session.db, Agreement, site) if a.covers(facility, today)]
