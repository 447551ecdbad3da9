"""The private details on record. They are gathered for the whole town, since one mail can speak of many places."""

import re
from collections.abc import Iterator
from typing import TypeVar

from monitor.model.event_types import EVENT_TYPES
from monitor.model.events import Event
from monitor.model.extra import WithExtra
from monitor.model.named import Named
from monitor.model.records import Contact, Guarantee, Party
from monitor.model.submissions import ContactChange
from monitor.model.times import MONTHS
from monitor.reports.packet.redaction import Kind, Redactor, squashed
from monitor.reports.packet.scope import Scope
from monitor.store import events, records, submissions
from monitor.store.session import Session

N = TypeVar("N", bound=Named)
Detail = tuple[str | None, Kind]
BANKING = ("payment", "refund", "release", "draw", "renewal", "non_renewal", "replacement", "opening_balance")
"""The events whose notes say how money moved."""
_REFERENCE = re.compile(r"(?<![\w$,.-])(?!(?:19|20)\d\d\b)[A-Za-z-]*\d[\w-]*\d(?![\w-]|[.,]\d)")
_BY_HEADING: dict[str, Kind] = {
    r"e.?mail": "email",
    r"phone|fax|\b(tel|cell|mobile)\b": "phone",
    r"\b(bank|issuer|surety|routing|iban|acct|account)\b": "bank detail",
    r"mail|postal|(owner|contact|billing).*addr": "address",
    r"contact|president|treasurer|secretary": "name",
}
_NOT_NAMES = "mr mrs ms dr jr sr the and of attn board office manager president treasurer secretary owner city"
_SAY_NOTHING = {"none", "unknown", "true", "false", "null"}


def is_banking(event: Event) -> bool:
    return event.type in BANKING


def redactor_for(session: Session, scope: Scope) -> Redactor:
    parties, names, settings = _every_version(session, Party), scope.names, session.rules.settings
    changes = [(s.party, s.request) for s in submissions.where(session.db) if isinstance(s.request, ContactChange)]
    contacts: list[tuple[str, Contact | ContactChange]] = [(p.id, c) for p in parties for c in p.contacts]
    contacts += changes
    details: list[Detail] = [*_banking(session), *(one for party in parties for one in _address(party))]
    for _, contact in contacts:
        details += [(contact.email, "email"), (contact.phone, "phone"), (contact.name, "name")]
        details += [(number[-7:], "phone") for number in re.findall(r"\d{10,11}", squashed(contact.phone or ""))]
    details += [one for record in (*parties, *with_columns(scope)) for one in _in_columns(record)]

    # Who is responsible is public, so an owner who is their own contact is still named.
    owners = {squashed(party.name or "") for party in parties}
    private = {text: kind for text, kind in details if text and not (kind == "name" and squashed(text) in owners)}
    titles = [*(site.name for site in scope.sites), *(names.facility(one.id) for one in scope.facilities)]
    involved = scope.parties
    titles += [settings.office, _NOT_NAMES, *MONTHS, *(month[:3] for month in MONTHS), *map(names.party, involved)]
    ordinary = {word.casefold() for title in titles for word in _words(title)}
    people = {word for party, contact in contacts if party in involved for word in _words(contact.name)}
    public = [*names.facilities, *names.sites, *names.agreements, *names.permits]
    public += [text for site in names.sites.values() for text in (*site.parcels, *_lines(site.address))]
    public += [*_lines(settings.office_address), *(one.document or "" for one in names.agreements.values())]
    return Redactor(
        private, (word for word in people if word.casefold() not in ordinary), [*public, scope.parcel or ""]
    )


def with_columns(scope: Scope) -> Iterator[WithExtra]:
    """Whatever in the packet can hold columns that were kept from an import."""
    instruments = [history.record for history in scope.instruments]
    duties = [duty for history in scope.instruments for duty in history.duties(history.record)]
    parties = [scope.names.parties.get(name) for name in sorted(scope.parties)]
    happened = [entry.event for entry, _ in scope.entries]
    every = (*scope.sites, *scope.facilities, *instruments, *duties, *scope.guarantees, *parties, *happened)
    return (one for one in every if isinstance(one, WithExtra))


def _banking(session: Session) -> Iterator[Detail]:
    for guarantee in _every_version(session, Guarantee):
        yield from ((guarantee.issuer, "bank detail"), (guarantee.number, "bank detail"))
        if number := guarantee.number:  # Letters give it after the instrument, which finds even a short one.
            yield guarantee.title, "bank detail"
            yield from ((digits, "bank detail") for digits in re.findall(r"\d{5,}", number))
        yield from _in_columns(guarantee)
    for kind in BANKING:
        for entry in events.of_type(session.db, kind):
            if isinstance(entry.event, EVENT_TYPES[kind]):
                written = f"{entry.event.id or ''} {entry.event.note or ''} {entry.event.by or ''}"
                yield from ((reference, "bank detail") for reference in _REFERENCE.findall(written))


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
        if kind and squashed(value) not in _SAY_NOTHING:
            yield value, kind


def _every_version(session: Session, kind: type[N]) -> list[N]:
    found = records.versions(session.db, [kind], records.every(session.db, kind))
    return [version.record for versions in found.values() for version in versions]


def _words(text: str | None) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", text or "")


def _lines(text: str | None) -> list[str]:
    return re.split(r"[,\n]", text or "")
