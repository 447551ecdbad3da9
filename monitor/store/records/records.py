"""Records and their versions."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from datetime import datetime
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any, TypeVar, cast

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, or_, select, text, update

from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Record, Version
from monitor.model.records.places import Site
from monitor.store import tables
from monitor.store.database import BATCH, NAMES, AnyRow, insert, rows_for, streamed
from monitor.store.records import listed
from monitor.store.tables.records import HAS_RARE_TEXT, RARE_TEXTS

R = TypeVar("R", bound=Record)
_now = tables.record.c
_all = tables.record_version.c

_OF_KIND = select(_now.id, _now.body).where(_now.kind == bindparam("kind"))
_EVERY = _OF_KIND.order_by(_now.seq)
_RARE = _EVERY.where(text(HAS_RARE_TEXT))
_NAMED = _OF_KIND.where(_now.id.in_(NAMES))
_BELONGING = _OF_KIND.where(_now.parent.in_(NAMES)).order_by(_now.seq)
_VERSIONS = select(tables.record_version).where(_all.id.in_(NAMES)).order_by(_all.id, _all.kind, _all.number)
_REPLACE = update(tables.record).where(_now.kind == bindparam("of_kind"), _now.id == bindparam("name"))


class _Shelf(Mapping[str, R]):
    """Parses a record only when it is asked for, since most pages name a few of thousands."""

    def __init__(self, kind: type[R], bodies: Iterable[AnyRow]) -> None:
        self._kind = kind
        self._held = dict[str, str | R]((record_id, body) for record_id, body in bodies)

    def __getitem__(self, record_id: str) -> R:
        found = self._held[record_id]
        if isinstance(found, str):
            found = _read(self._kind, found)
            if not isinstance(found, Agreement):
                self._held[record_id] = found
        return found

    def __contains__(self, record_id: object) -> bool:
        return record_id in self._held

    def __iter__(self) -> Iterator[str]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)


def every(db: Connection, kind: type[R]) -> Mapping[str, R]:
    return _Shelf(kind, db.execute(_EVERY, {"kind": kind.noun}).all())


def exist(db: Connection, kind: type[R]) -> bool:
    return bool(db.execute(_OF_KIND.limit(1), {"kind": kind.noun}).first())


def newest(db: Connection) -> int:
    return db.execute(select(func.max(_now.seq))).scalar() or 0


def named(db: Connection, kind: type[R], record_ids: Iterable[str | None]) -> dict[str, R]:
    wanted = {record_id for record_id in record_ids if record_id}
    return {record_id: _read(kind, body) for record_id, body in rows_for(db, _NAMED, wanted, kind=kind.noun)}


def one(db: Connection, kind: type[R], record_id: str) -> R | None:
    return named(db, kind, [record_id]).get(record_id)


def mentioning(db: Connection, kind: type[R], record_id: str) -> list[R]:
    """Those in which any field is this id. The database finds them, which spares parsing all the rest."""
    as_stored = json.dumps(record_id, ensure_ascii=False)
    query = _likely(as_stored).where(_now.body.contains(as_stored, autoescape=True))
    return [_read(kind, body) for _, body in db.execute(query, {"kind": kind.noun})]


def holding(db: Connection, kind: type[R], *texts: str, parents: Iterable[str] | None = None) -> list[R]:
    """Those in which any of these may be, in whatever case. The rest are not parsed."""
    holds = or_(*(_holds(db, one) for one in texts))
    if parents is not None:
        return parsed(kind, rows_for(db, _BELONGING.where(holds), parents, kind=kind.noun))
    return parsed(kind, db.execute(_likely(*texts).where(holds), {"kind": kind.noun}))


def _likely(*texts: str) -> Select[str, str]:
    return _RARE if set(texts) <= set(RARE_TEXTS) else _EVERY


def unlocated_sites(db: Connection) -> list[Site]:
    may_lack = ~_now.body.contains('"latitude":') | _now.own_columns.is_not(None)  # The town may have such a column.
    return [
        one for one in parsed(Site, db.execute(_EVERY.where(may_lack), {"kind": Site.noun})) if one.latitude is None
    ]


def _holds(db: Connection, part: str) -> ColumnElement[bool]:
    """SQLite's LIKE ignores case by itself."""
    return (_now.body.contains if db.dialect.name == "sqlite" else _now.body.icontains)(part, autoescape=True)


def with_addresses(db: Connection, kind: type[R], emails: Set[str]) -> list[R]:
    """Those in which any field is one of these email addresses. The rest are not parsed."""
    bodies = db.execute(_EVERY, {"kind": kind.noun}) if emails else ()
    return [_read(kind, body) for _, body in bodies if not emails.isdisjoint(body.split('"'))]


def ids(db: Connection, kind: type[R]) -> list[str]:
    return list(db.execute(_EVERY.with_only_columns(_now.id), {"kind": kind.noun}).scalars())


def parents(db: Connection, kind: type[R]) -> list[str]:
    return list(db.execute(_EVERY.with_only_columns(_now.parent), {"kind": kind.noun}).scalars())


def ids_query(*kinds: type[Record]) -> Select[str]:
    return select(_now.id).where(_now.kind.in_([kind.noun for kind in kinds])).distinct()


def ids_after(db: Connection, kind: type[R], after: str, most: int) -> list[str]:
    query = select(_now.id).where(_now.kind == kind.noun, _now.id > after).order_by(_now.id).limit(most)
    return list(db.execute(query).scalars())


def total(db: Connection) -> int:
    return db.execute(select(func.count()).select_from(tables.record)).scalar_one()


def belonging_to(db: Connection, kind: type[R], parents: Iterable[str]) -> dict[str, list[R]]:
    found = defaultdict(list)
    for _, body in rows_for(db, _BELONGING, parents, kind=kind.noun):
        record = _read(kind, body)
        found[record.parent or ""].append(record)
    return found


def at_site(db: Connection, kind: type[R], site: str) -> list[R]:
    return belonging_to(db, kind, [site])[site]


def versions(db: Connection, kinds: Sequence[type[R]], record_ids: Iterable[str]) -> dict[str, list[Version[R]]]:
    """Oldest first. Where two of the kinds share an id, the one listed first is meant."""
    by_noun = {kind.noun: kind for kind in kinds}
    found: dict[str, dict[str, list[Version[R]]]] = {noun: defaultdict(list) for noun in reversed(by_noun)}
    for record_id, noun, number, body, applies_from, recorded_at, recorded_by in rows_for(db, _VERSIONS, record_ids):
        if noun in by_noun:
            record = _read(by_noun[noun], body)
            found[noun][record_id].append(Version(record, number, recorded_at, recorded_by, applies_from))
    return {record_id: history for of_kind in found.values() for record_id, history in of_kind.items()}


def revised(db: Connection, noun: str) -> list[str]:
    """The ids of those that have more than one version."""
    return list(db.execute(select(_all.id).where(_all.kind == noun, _all.number == 2)).scalars())


def batches(db: Connection, noun: str) -> set[tuple[datetime, str]]:
    """When, and by whom, several records were stored at once."""
    stamp = (_all.recorded_at, _all.recorded_by)
    query = select(*stamp).where(_all.kind == noun).group_by(*stamp).having(func.count(_all.id.distinct()) > 1)
    return {(at, by) for at, by in db.execute(query)}


def whole_history(db: Connection, kinds: Mapping[str, type[Record]]) -> list[list[Version[Record]]]:
    return list(each_history(db, kinds))


def each_history(db: Connection, kinds: Mapping[str, type[Record]]) -> Iterator[list[Version[Record]]]:
    """Each record's versions, in the order in which the records were first listed. `kinds` is by noun.

    Those that were merged away come last.
    """
    query = select(tables.record_version).outerjoin(tables.record, (_now.kind == _all.kind) & (_now.id == _all.id))
    found = streamed(db, query.order_by(_now.seq.nulls_last(), _all.kind, _all.id, _all.number))
    for (noun, _), rows in groupby(found, attrgetter("kind", "id")):
        yield [
            Version(_read(kinds[noun], r.body), r.number, r.recorded_at, r.recorded_by, r.applies_from) for r in rows
        ]


def append(db: Connection, new: Sequence[Version[Record]]) -> None:
    for start in range(0, len(new), 10 * BATCH):  # As rows, they take nearly as much memory again.
        _append(db, new[start : start + 10 * BATCH])


def _append(db: Connection, new: Sequence[Version[Record]]) -> None:
    added = []
    replaced = []
    kept = []
    for version in new:
        record = version.record
        kind = record.noun
        record_id = record.id_in_store
        body = record.as_json()
        if version.number == 1:
            added.append({"kind": kind, "id": record_id, **columns_of(record, body)})
        else:
            replaced.append({"of_kind": kind, "name": record_id, **columns_of(record, body)})
        facts = {key: getattr(version, key) for key in ("number", "applies_from", "recorded_at", "recorded_by")}
        kept.append({"kind": kind, "id": record_id, "body": body, **facts})
    insert(db, tables.record, added)
    if replaced:
        db.execute(_REPLACE, replaced)
    insert(db, tables.record_version, kept)


def columns_of(record: Record, body: str) -> dict[str, str | None]:
    """All of its row in the table of latest versions, apart from the key."""
    return {"parent": record.parent, "body": body, **listed.beside(record.noun, record.id_in_store, body)}


def parsed(kind: type[R], rows: Iterable[AnyRow]) -> list[R]:
    return [_read(kind, row.body) for row in rows]


def _read(kind: type[R], body: str) -> R:
    parse = _parsed_agreement if kind.noun == Agreement.noun or len(body) > _LONG_BODY else _parsed
    return cast(R, parse(kind, body))


def _parse(kind: Any, body: str) -> object:
    return kind.model_validate_json(body).slimmed()


# With its duties, an agreement takes ten times the memory of any other record. So few are kept, and none on a shelf.
# The same goes for a record with many columns of the town's own.
_LONG_BODY = 1000
_parsed = lru_cache(4096)(_parse)
_parsed_agreement = lru_cache(BATCH + 100)(_parse)
