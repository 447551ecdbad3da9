"""The private details on record. They are gathered for the whole town, since one mail can speak of many places."""

import re
from collections.abc import Iterator
from typing import TypeVar

from monitor.model.events.base import Event
from monitor.model.extra import WithExtra
from monitor.model.money.guarantee import Guarantee
from monitor.model.owners.submissions import ContactChange
from monitor.model.records.base import Named
from monitor.model.records.parties import Contact, Party
from monitor.model.times import MONTHS
from monitor.reports.money.event_words import BANKING
from monitor.reports.records.packet.redaction import Kind, Redactor, squashed
from monitor.reports.records.packet.scope import Scope
from monitor.store.owners import submissions
from monitor.store.records import events, records
from monitor.store.session import Session

N = TypeVar("N", bound=Named)
Detail = tuple[str | None, Kind]
_REFERENCE = re.compile(r"(?<![\w$,-])\w[\w-]*(?![\w-]|[.,]\d)")
_DATED = re.compile(r"(\d\d?-){0,2}(19|20)\d\d(-\d\d?){0,2}")
_BY_HEADING: dict[str, Kind] = {
    r"e.?mail": "email",
    r"phone|fax|\b(tel|cell|mobile)\b": "phone",
    r"\b(bank|issuer|surety|routing|iban|acct|account)\b": "bank detail",
    r"mail|postal|(owner|contact|billing).*addr": "address",
    r"contact|president|treasurer|secretary": "name",
}
_NOT_NAMES = "mr mrs ms dr jr sr the and of attn board office manager president treasurer secretary owner city"
_SAY_NOTHING = {"none", "unknown", "true", "false", "null"}
_PAID = (*BANKING, "fee")


def is_banking(event: Event) -> bool:
    return event.type in _PAID


def redactor_for(session: Session, scope: Scope) -> Redactor:
    parties = _every_version(session, Party)
    public = _public(session, scope)
    contacts: list[tuple[str, Contact | ContactChange]] = [(p.id, c) for p in parties for c in p.contacts]
    contacts += [(s.party, s.request) for s in submissions.where(session.db) if isinstance(s.request, ContactChange)]
    details: list[Detail] = [*_instruments(session), *(one for party in parties for one in _address(party))]
    details += [(reference, "bank detail") for reference in _references(session) if reference not in public]
    details += [one for record in (*parties, *with_columns(scope)) for one in _in_columns(record)]
    for _, contact in contacts:
        details += [(contact.email, "email"), (contact.phone, "phone"), (contact.name, "name")]
        details += [(number[-7:], "phone") for number in re.findall(r"\d{10,11}", squashed(contact.phone or ""))]
    # Who is responsible is public, so an owner who is their own contact is still named.
    owners = {squashed(party.name or "") for party in parties}
    involved = scope.parties
    private = {text: kind for text, kind in details if text and not (kind == "name" and squashed(text) in owners)}
    people = {word.casefold() for party, contact in contacts if party in involved for word in _words(contact.name)}
    return Redactor(private, people - _ordinary_words(session, scope), public)


def with_columns(scope: Scope) -> Iterator[WithExtra]:
    """Whatever in the packet can hold columns that were kept from an import."""
    instruments = [history.record for history in scope.instruments]
    duties = [duty for history in scope.instruments for duty in history.duties(history.record)]
    parties = [scope.names.parties.get(party_id) for party_id in sorted(scope.parties)]
    happened = [entry.event for entry, _ in scope.entries]
    every = (*scope.sites, *scope.facilities, *instruments, *duties, *scope.guarantees, *parties, *happened)
    return (one for one in every if isinstance(one, WithExtra))


def _public(session: Session, scope: Scope) -> set[str]:
    names = scope.names
    public = {*names.facilities, *names.sites, *names.agreements, *names.permits, scope.parcel or ""}
    public |= {text for site in names.sites.values() for text in (*site.parcels, *_lines(site.address))}
    public |= {agreement.document or "" for agreement in names.agreements.values()}
    return public | {*_lines(session.rules.settings.office_address)}


def _ordinary_words(session: Session, scope: Scope) -> set[str]:
    """Those that cannot be taken out on their own, even if a contact is called that."""
    names = scope.names
    titles = [*(site.name for site in scope.sites), *(names.facility(one.id) for one in scope.facilities)]
    titles += [session.rules.settings.office, _NOT_NAMES, *MONTHS, *map(names.party, scope.parties)]
    return {word.casefold() for title in titles for word in _words(title)}


def _instruments(session: Session) -> Iterator[Detail]:
    for guarantee in _every_version(session, Guarantee):
        yield from ((guarantee.issuer, "bank detail"), (guarantee.number, "bank detail"))
        number = guarantee.number
        if number:
            yield guarantee.title, "bank detail"  # As letters give it, which finds even a short number.
            yield from ((digits, "bank detail") for digits in re.findall(r"\d{5,}", number))
        yield from _in_columns(guarantee)


def _references(session: Session) -> Iterator[str]:
    """The numbers written on payments, other than years, dates and sums."""
    for kind in _PAID:
        for event in (entry.event for entry in events.of_type(session.db, kind) if entry.event.type == kind):
            for written in _REFERENCE.findall(f"{event.id or ''} {event.note or ''} {event.by or ''}"):
                if re.search(r"\d{4}", written) and not _DATED.fullmatch(written):
                    yield from (written, *re.findall(r"\b\d{5,}\b", written))


def _address(party: Party) -> Iterator[Detail]:
    """A part with no number in it, such as the name of the town, is too common to take out on its own."""
    yield party.address, "address"
    for line in (party.address or "").splitlines():
        if squashed(line) != squashed(party.name or ""):
            yield from ((part, "address") for part in (line, *line.split(",")) if re.search(r"\d|(?i:c/o|attn)", part))


def _in_columns(record: WithExtra) -> Iterator[Detail]:
    for heading, value in record.extra:
        spaced = heading.casefold().replace("_", " ")
        kind = next((kind for words, kind in _BY_HEADING.items() if re.search(words, spaced)), None)
        if kind and squashed(value) not in _SAY_NOTHING and (kind != "address" or re.search(r"\d", value)):
            yield value, kind


def _every_version(session: Session, kind: type[N]) -> list[N]:
    found = records.versions(session.db, [kind], records.every(session.db, kind))
    return [version.record for versions in found.values() for version in versions]


def _words(text: str | None) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", text or "")


def _lines(text: str | None) -> list[str]:
    return re.split(r"[,\n]", text or "")
