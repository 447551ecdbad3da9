"""Loads all the facts about agreements, permits and facilities, in a fixed number of queries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from monitor.model.events.enforcement import Step
from monitor.model.inspections.programs import Program
from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Version
from monitor.model.records.history import History, Instrument
from monitor.model.records.merges import sites_as_known
from monitor.model.records.places import Facility, Site
from monitor.model.settings import Rules
from monitor.store.database import batches
from monitor.store.gauges import default_gauges
from monitor.store.obligations import obligations
from monitor.store.records import events, merges, records
from monitor.store.session import Session

INSTRUMENTS: tuple[type[Instrument], ...] = (Agreement, Permit, Facility)


def load(
    db: Connection, rules: Rules, instrument_ids: Iterable[str], visits: events.Visits = True
) -> dict[str, History]:
    """Visits are most of the events, and a ledger needs none of them."""
    found = _load(db, rules, instrument_ids, visits)
    shared = {one: _sites_with_conditions(history) for one, history in found.items()}
    site_ids = set().union(*shared.values())
    if not site_ids:
        return found
    at_sites = records.belonging_to(db, Permit, site_ids)
    every = found | _load(db, rules, {one.id for there in at_sites.values() for one in there} - found.keys(), visits)
    for under, own in shared.items():
        others = [every[one.id] for site_id in sorted(own) for one in at_sites[site_id] if one.id != under]
        found[under] = replace(found[under], neighbours=others) if others else found[under]
    return found


def for_cases(db: Connection, rules: Rules, instrument_ids: Iterable[str]) -> dict[str, History]:
    """Enough for cases and letters, on which the visits under an agreement do not bear."""
    ids = set(instrument_ids)
    found = load(db, rules, ids, visits=False) if ids else {}
    others = [one for one, history in found.items() if not isinstance(history.record, Agreement)]
    return found | load(db, rules, others) if others else found


def _sites_with_conditions(history: History) -> set[str]:
    """A permit's earlier sites too, where another may have had to take one over."""
    site_ids = {version.record.site for version in history.versions if isinstance(version.record, Permit)}
    return {one for one in site_ids if any(version.record.duties for version in history.sites.get(one, ()))}


def _load(db: Connection, rules: Rules, instrument_ids: Iterable[str], visits: events.Visits) -> dict[str, History]:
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
    defaults = default_gauges.every(db)
    facilities = [found[-1].record for found in versions.values() if isinstance(found[-1].record, Facility)]
    shared = records.named(db, Facility, versions.keys() - {facility.id for facility in facilities})
    namesakes = records.versions(db, [Facility], shared)
    programs = list(records.versions(db, [Program], records.ids(db, Program)).values()) if facilities or shared else []
    agreements = _agreements_at(db, rules, {facility.parent or "" for facility in facilities})
    return {
        instrument_id: History(
            rules,
            found,
            sites_as_known(found[-1].record, sites, merged),
            entries[instrument_id],
            guarantees[instrument_id],
            owed_by,
            defaults,
            _programs_for(found, namesakes.get(instrument_id, ()), programs),
            agreements.get(found[-1].record.site or "", ()) if isinstance(found[-1].record, Facility) else (),
            namesakes.get(instrument_id, ()),
        )
        for instrument_id, found in versions.items()
    }


def _programs_for(
    versions: Sequence[Version[Instrument]],
    namesake: Sequence[Version[Facility]],
    programs: list[list[Version[Program]]],
) -> list[list[Version[Program]]]:
    record = versions[-1].record
    if namesake and not isinstance(record, Facility):
        programs = [found for found in programs if found[-1].record.can_go_under(record, namesake[-1].record)]
    types = {version.record.type for version in namesake or versions if isinstance(version.record, Facility)}
    return [found for found in programs if any(one.record.takes_type(kind) for one in found for kind in types)]


def _agreements_at(db: Connection, rules: Rules, site_ids: set[str]) -> dict[str, list[History]]:
    at_sites = records.belonging_to(db, Agreement, site_ids) if site_ids else {}
    found = load(db, rules, (one.id for there in at_sites.values() for one in there), visits=False) if at_sites else {}
    return {site_id: [found[one.id] for one in there] for site_id, there in at_sites.items()}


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
