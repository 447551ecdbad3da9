"""Finds records by name, address, parcel, document number or the town's own columns."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from sqlalchemy import Connection, select

from monitor.model.extra import Extra, WithExtra
from monitor.model.gauges.sources import Source
from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Record
from monitor.model.records.context import Context
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.store import tables
from monitor.store.database import batches, upsert
from monitor.store.records import context, merges, records
from monitor.store.session import Session
from monitor.store.texts import folded

KINDS: tuple[type[Record], ...] = (Site, Facility, Party, Agreement, Permit, Guarantee, Source)
_c = tables.search.c
_record = tables.record.c
_SEQ = select(_record.seq).where(_record.kind == _c.kind, _record.id == _c.id).scalar_subquery()
_ENTRIES = select(_c.kind, _c.id, _c.name, _c.details).order_by(_SEQ)


class Found(NamedTuple):
    kind: str
    id: str
    name: str
    details: str


def words_of(wanted: str) -> set[str]:
    return set(folded(wanted).split())


def search(db: Connection, wanted: str) -> list[Found]:
    """Those that hold every word, in any order. Any that need the town's own columns for it come last."""
    words = words_of(wanted)
    holds = [_c.words.contains(word, autoescape=True) for word in sorted(words, key=len, reverse=True)]
    found = [Found(*row) for row in (db.execute(_ENTRIES.where(*holds)) if holds else ())]
    first = []
    last = []
    for kind in KINDS:
        unseen = {one: _not_in(" ".join(one[1:]), words) for one in found if one.kind == kind.noun}
        stored = records.named(db, kind, (one.id for one in unseen if unseen[one]))
        for one, rest in unseen.items():
            own = [
                f"{name}: {value[:80]}" for name, value in _extra(stored.get(one.id)) if _not_in(value, rest) != rest
            ]
            if own:
                last.append(one._replace(details=", ".join(filter(None, [one.details, *own[:3]]))))
            else:
                first.append(one)
    return first + last


def _not_in(text: str, words: set[str]) -> set[str]:
    text = folded(text)
    return {word for word in words if word not in text}


def _extra(record: Record | None) -> Extra:
    return record.extra if isinstance(record, WithExtra) else ()


def index_changed(session: Session, changed: Collection[Record]) -> None:
    """With whatever shows the name of a changed site."""
    db = session.db
    _index(session, changed)
    seen = {(record.noun, record.id_in_store) for record in changed}
    for batch in batches(changed):
        every = list(batch)
        for parents, kinds in ((Site, (Facility, Agreement, Permit)), (Agreement | Permit, (Guarantee,))):
            parent_ids = {record.id_in_store for record in every if isinstance(record, parents)}
            found = (own for kind in kinds for own in records.belonging_to(db, kind, parent_ids).values())
            every += [child for own in found for child in own if (child.noun, child.id_in_store) not in seen]
        if every[len(batch) :]:
            _index(session, every[len(batch) :])


def index_all(session: Session) -> None:
    for kind in KINDS:
        for record_ids in batches(records.ids(session.db, kind)):
            index_named(session, kind, record_ids)


def index_named(session: Session, kind: type[Record], record_ids: Iterable[str]) -> None:
    if kind in KINDS:
        _index(session, records.named(session.db, kind, record_ids).values())


def _index(session: Session, changed: Iterable[Record]) -> None:
    db, rules, _ = session
    former = _former_names(db)
    for batch in batches(changed):
        instrument_ids = [one.under for one in batch if isinstance(one, Guarantee)]
        instrument_ids += [one.id for one in batch if isinstance(one, Agreement | Permit)]
        names = context.load(
            db, rules, [], instrument_ids, facilities=[one.id for one in batch if isinstance(one, Facility)]
        )
        rows = []
        for record in batch:
            also = [*former[record.noun, record.id_in_store], *dict(_extra(record)).values()]
            for name, *details in _shown(record, names):
                found = Found(record.noun, record.id_in_store, name or "", ", ".join(filter(None, details)))
                rows.append(found._asdict() | {"words": folded(" ".join([*found[1:], *also]))})
        upsert(db, tables.search, rows)


def _former_names(db: Connection) -> dict[tuple[str, str], list[str]]:
    """By which each kept record is found too."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (noun, _), (old, kept) in merges.old_records(db).items():
        found[noun, kept] += [old.id, old.name or ""]
    return found


def _shown(record: Record, names: Context) -> Iterator[tuple[str | None, ...]]:
    """Its name and details, if it is of a kind that can be found."""
    match record:
        case Site():
            parcels = f"parcels {', '.join(record.parcels)}" if record.parcels else None
            yield record.name or record.id, record.address, parcels
        case Facility():
            yield names.facility(record.id), names.site(record.site or ""), names.sites[record.site or ""].address
        case Party():
            people = [part for contact in record.contacts for part in (contact.name, contact.email, contact.phone)]
            yield record.name or names.party(record.id), record.address, *people
        case Agreement():
            yield record.id, names.site(record.site), record.document and f"document {record.document}"
        case Permit():
            yield record.id, names.site(record.site), record.type
        case Guarantee():
            yield record.id, names.site_of(record.under), record.issuer, record.number
        case Source():
            yield record.name or record.id, record.measures
