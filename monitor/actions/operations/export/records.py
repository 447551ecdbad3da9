"""Records and events: as they stand in ordinary records files, and how they came to be in two files of history."""

from collections.abc import Container, Iterable, Iterator
from datetime import tzinfo
from itertools import chain, count, takewhile
from typing import Any

from monitor.actions.records.checks import listed
from monitor.ingest.documents import EXPORT_HEADING, Document
from monitor.ingest.export.names import RECORDS, history_file
from monitor.ingest.export.reader import Reader
from monitor.ingest.export.writer import Writer
from monitor.ingest.export.yaml_text import as_yaml
from monitor.ingest.text import MB
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput, inside, quoted, unknown
from monitor.model.events.any_event import AnyEvent, parse_event
from monitor.model.events.entries import Entry
from monitor.model.fields import Day, Id, Moment, Text, Value
from monitor.model.gauges.sources import Source
from monitor.model.inspections.inspectors import Inspector
from monitor.model.inspections.programs import Program
from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Record, Version
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.model.records.records_file import KINDS, Exported, Records
from monitor.model.times import in_utc
from monitor.store.database import AnyRow, batches
from monitor.store.records import events, merges, records
from monitor.store.session import Session

VERSIONS = history_file("versions")
EVENTS = history_file("events")
PART_SIZE = 6 * MB
"""At eight bytes to a value, inside the limits for a records file; and small enough for a text editor."""
_SECTIONS: dict[type[Record], str] = {
    Staff: "staff",
    Party: "parties",
    Source: "sources",
    Site: "sites",
    Agreement: "agreements",
    Permit: "permits",
    Guarantee: "guarantees",
    Program: "programs",
    Inspector: "inspectors",
}
_Name = tuple[str, str]
_Part = tuple[dict[_Name, Record], list[AnyEvent]]


class _Stamp(Value):
    id: Text
    recorded_at: Moment
    recorded_by: Text


class _VersionRow(_Stamp):
    kind: Id
    number: int
    applies_from: Day | None = None
    record: dict[str, Any] | None = None
    """Left out if it is the one in the records file."""


class _EventRow(_Stamp):
    under: Id


def write_records(out: Writer, session: Session, mark: Exported) -> None:
    zone = session.rules.calendar.zone
    db = session.db
    merged = merges.leads(db)
    happened = (("events", entry.event.as_dict()) for entry in events.each(db))
    for number, part in enumerate(_parts(chain(_items(session, merged), happened), mark), 1):
        out.put_all(_part_name(number), part)
    out.put_rows(
        VERSIONS,
        (
            _version_row(one, one is versions[-1] and (one.record.noun, one.record.id_in_store) not in merged, zone)
            for versions in records.each_history(db, KINDS)
            for one in versions
        ),
    )
    out.put_rows(EVENTS, ({"id": row.id, "under": row.under} | _stamp(row, zone) for row in events.stamps(db)))


def read_records(export: Reader, opened: Document, zone: tzinfo) -> tuple[list[Version[Record]], list[Entry]]:
    versions, entries = stream_records(export, opened, zone)
    return versions, list(entries)


def stream_records(export: Reader, opened: Document, zone: tzinfo) -> tuple[list[Version[Record]], Iterator[Entry]]:
    """Nothing is judged again: each was judged when it was recorded, by facts and rules that may since have changed.

    The events come after every record, so the rest of them are read a file at a time, as they are asked for.
    """
    names = takewhile(export.checksums.__contains__, map(_part_name, count(1)))
    parts = (_read_part(opened if name == opened.path.name else export.document(name), zone) for name in names)
    current: dict[_Name, Record] = {}
    first: list[AnyEvent] = []
    for found, first in parts:
        current |= found
        if first:
            break
    numbers: dict[_Name, int] = {}
    versions = list(export.rows(VERSIONS, lambda row: _version(_VersionRow.parse(row), current, numbers, zone)))
    if current.keys() - numbers.keys():
        raise _not_covered(export)
    return versions, _entries(export, chain([({}, first)], parts), zone)


def _read_part(document: Document, zone: tzinfo) -> _Part:
    happened = []
    with document.blamed():
        file = Records.parse({key: value for key, value in document.data.items() if key != "export"}, zone)
        found = {(record.noun, record.id_in_store): record for _, record in listed(file)}
        for index, given in enumerate(file.events):
            with inside("events", index):
                happened.append(parse_event(given, zone))
    document.empty()
    return found, happened


def _entries(export: Reader, parts: Iterable[_Part], zone: tzinfo) -> Iterator[Entry]:
    stamps = export.rows(EVENTS, _EventRow.parse)
    for late_records, happened in parts:
        if late_records:
            raise _not_covered(export)
        for event in happened:
            row = next(stamps, None)
            if not row:
                raise _not_covered(export)
            yield Entry(row.id, row.under, event, in_utc(row.recorded_at, zone), row.recorded_by)
        happened.clear()
    if next(stamps, None):
        raise _not_covered(export)


def _not_covered(export: Reader) -> BadInput:
    return BadInput(f"{export.path}: its history does not cover all its records and events")


def _items(session: Session, merged: Container[_Name]) -> Iterator[tuple[str, dict[str, Any]]]:
    db = session.db
    for kind, section in _SECTIONS.items():
        for batch in batches(one for one in records.ids(db, kind) if (kind.noun, one) not in merged):
            found = records.named(db, kind, batch)
            at_sites = records.belonging_to(db, Facility, batch) if kind is Site else {}
            for record_id in batch:
                there = (one for one in at_sites.get(record_id, ()) if (one.noun, one.id) not in merged)
                facilities = [{key: value for key, value in _fields(one).items() if key != "site"} for one in there]
                yield section, _fields(found[record_id]) | ({"facilities": facilities} if facilities else {})


def _fields(record: Record) -> dict[str, Any]:
    """With its id first, and a user's own columns last."""
    return dict(sorted(record.as_dict().items(), key=lambda item: {"id": -1, "extra": 1}.get(item[0], 0)))


def _parts(items: Iterable[tuple[str, dict[str, Any]]], mark: Exported) -> Iterator[list[str]]:
    head = f"{EXPORT_HEADING}\nexport: {as_yaml(mark.as_dict(), on_one_line=True)}"
    part = [head]
    size = 0
    last = None
    for section, fields in items:
        text = as_yaml([fields])
        if size and size + len(text.encode()) > PART_SIZE:
            yield part
            part = [head]
            size = 0
            last = None
        part.append(text if section == last else f"\n{section}:\n{text}")
        size += len(text.encode())
        last = section
    yield part


def _part_name(number: int) -> str:
    return RECORDS if number == 1 else f"records-{number}.yaml"


def _stamp(fact: AnyRow | Version[Record], zone: tzinfo) -> dict[str, object]:
    return {"recorded_at": fact.recorded_at.astimezone(zone).isoformat(), "recorded_by": fact.recorded_by}


def _version_row(version: Version[Record], is_latest: bool, zone: tzinfo) -> dict[str, object]:
    record = version.record
    since = version.applies_from
    is_listed = is_latest and not (isinstance(record, Facility) and not record.site)
    which: dict[str, object] = {"kind": record.noun, "id": record.id_in_store, "number": version.number}
    what = {"applies_from": since and since.isoformat(), "record": None if is_listed else _fields(record)}
    return which | _stamp(version, zone) | what


def _version(
    row: _VersionRow, current: dict[_Name, Record], numbers: dict[_Name, int], zone: tzinfo
) -> Version[Record]:
    """`numbers` has the last one seen for each record."""
    if row.kind not in KINDS:
        raise ValueError(unknown("kind", row.kind, KINDS))
    key = row.kind, row.id
    record = KINDS[row.kind].parse(row.record, zone) if row.record else current.get(key)
    if not record or record.id_in_store != row.id:
        raise ValueError(f"the {row.kind} {quoted(row.id)} is not among the records")
    numbers[key] = numbers.get(key, 0) + 1
    if row.number != numbers[key]:
        raise ValueError(f"should be version {numbers[key]} of {quoted(row.id)}")
    return Version(record, row.number, in_utc(row.recorded_at, zone), row.recorded_by, row.applies_from)
