"""Finds records by name, address, parcel or document number."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from monitor.model.records import Guarantee
from monitor.store import context, records
from monitor.store.session import Session


class Found(NamedTuple):
    kind: str
    id: str
    name: str
    details: str


def matches(wanted: str, text: str) -> bool:
    """Every word, in any order. Case, accents and punctuation do not count, so 071301 finds parcel 0713-01."""
    folded = _fold(text)
    return all(word in folded for word in _fold(wanted).split())


def search(session: Session, wanted: str) -> list[Found]:
    return [one for one in _everything(session) if matches(wanted, " ".join(one[1:]))] if _fold(wanted).strip() else []


def _everything(session: Session) -> Iterator[Found]:
    names = context.whole(session.db, session.rules)
    for site in names.sites.values():
        parcels = site.parcels and f"parcels {', '.join(site.parcels)}"
        yield _found("site", site.id, names.site(site.id), site.address, parcels or None)
    for facility in names.facilities.values():
        at = names.sites[facility.site or ""]
        yield _found("facility", facility.id, names.facility(facility.id) or "", names.site(at.id), at.address)
    for party in names.parties.values():
        people = [part for contact in party.contacts for part in (contact.name, contact.email, contact.phone)]
        yield _found("party", party.id, names.party(party.id), party.address, *people)
    for one in names.agreements.values():
        yield _found("agreement", one.id, one.id, names.site(one.site), one.document and f"document {one.document}")
    for permit in names.permits.values():
        yield _found("permit", permit.id, permit.id, names.site(permit.site), permit.type)
    for held in records.every(session.db, Guarantee).values():
        yield _found("guarantee", held.id, held.id, names.site_of(held.under), held.issuer, held.number)
    for source in names.sources.values():
        yield _found("source", source.id, names.source(source.id), source.measures)


def _found(kind: str, name: str, title: str, *details: str | None) -> Found:
    return Found(kind, name, title, ", ".join(filter(None, details)))


def _fold(text: str) -> str:
    return re.sub(r"[^\w\s]", "", unicodedata.normalize("NFKD", text).casefold())
