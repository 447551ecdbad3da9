"""The lists of records, and what is stored beside each record's body so that a list need not read it."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, case, func, or_, select, text

from monitor.model.extra import Extra
from monitor.model.gauges.radar import CELL_PREFIX, cell_at
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Record
from monitor.model.records.parties import CITY, CITY_NAME, Party
from monitor.model.records.places import Facility, Site, unnamed
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, rows_for, streamed
from monitor.store.selection import Condition, Key, Part, Selection, not_among, shown_as, values_in
from monitor.store.tables.records import IS_FACILITY
from monitor.store.texts import in_json, may_hold, natural, naturally

_LONGEST_KEY = 500
"""PostgreSQL cannot index a longer value for certain."""
_c = tables.record.c
_ROWS = select(_c.id, _c.body, _c.category, _c.own_columns)


def beside(noun: str, record_id: str, body: str) -> dict[str, str | None]:
    """The columns that follow from a record's body."""
    fields = json.loads(body)
    name = fields.get("name") or (unnamed(fields.get("type"), record_id) if noun == Facility.noun else None)
    return {
        "sort_key": natural(_name(noun, record_id, name))[:_LONGEST_KEY],
        "category": _category(noun, fields),
        "own_columns": json.dumps(list(fields["extra"])) if fields.get("extra") else None,
    }


def _name(noun: str, record_id: str, name: str | None) -> str:
    return name or (CITY_NAME if (noun, record_id) == (Party.noun, CITY) else record_id)


def _category(noun: str, fields: dict[str, Any]) -> str | None:
    if noun == Site.noun:
        is_on_grid = "latitude" in fields and cell_at(float(fields["latitude"]), float(fields["longitude"]))
        return fields.get("gauge") or (CELL_PREFIX if is_on_grid else "")
    field = {Party.noun: "kind", Facility.noun: "type", Agreement.noun: "ends"}.get(noun)
    return field and fields.get(field, "")[:_LONGEST_KEY]


def by_name(kind: type[Record]) -> Selection:
    return Selection(_ROWS.where(_c.kind == kind.noun), [Part(_c.sort_key.is_not(None), [_c.sort_key, _c.seq])])


def facilities(without: Collection[str] = ()) -> Selection:
    """In the order in which they were first listed."""
    query = _ROWS.where(not_among(_c.id, without))
    return Selection(query, [Part(text(IS_FACILITY), [_c.seq])])


def planned(db: Connection) -> list[str]:
    is_planned = _c.body.contains('"planned"') & (in_json(db, _c.body, "status") == "planned")
    return list(db.execute(select(_c.id).where(_c.kind == Facility.noun, is_planned)).scalars())


def facility_types(db: Connection) -> Sequence[AnyRow]:
    """Each one's id, site and type."""
    return db.execute(select(_c.id, _c.parent, _c.category).where(_c.kind == Facility.noun)).all()


class Scope(NamedTuple):
    """What an agreement is for."""

    id: str
    facilities: Collection[str]
    duties_for: set[str | None]
    """The facility that each duty names."""

    def names(self, facility_id: str) -> bool:
        return facility_id in self.facilities or facility_id in self.duties_for


def scopes(db: Connection, day: date) -> dict[str, list[Scope]]:
    """Of the agreements that have not ended, by site."""
    found = defaultdict(list)
    for (body,) in streamed(db, select(_c.body).where(_c.kind == Agreement.noun, ~has_ended(day))):
        fields = json.loads(body)
        duties_for = {duty.get("facility") for duty in fields.get("duties", ())}
        found[fields["site"]].append(Scope(fields["id"], fields.get("facilities", ()), duties_for))
    return found


def categories(db: Connection, kind: type[Record]) -> list[str]:
    return values_in(db, _c.category, _c.kind == kind.noun, _c.category.is_not(None))


def values_of(db: Connection, kind: type[Record], name: str) -> list[str]:
    return list(db.execute(select(in_json(db, _c.body, name)).where(_c.kind == kind.noun).distinct()).scalars())


def first_in(db: Connection, kind: type[Record], category: str) -> Sequence[AnyRow]:
    return db.execute(_ROWS.where(_c.kind == kind.noun, _c.category == category).limit(1)).all()


def in_categories(db: Connection, kind: type[Record], wanted: Sequence[str]) -> Sequence[AnyRow]:
    return db.execute(_ROWS.where(_c.kind == kind.noun, _c.category.in_(wanted))).all()


def labelled(labels: Mapping[str, str]) -> Callable[[str], Condition]:
    return shown_as(_c.category, labels)


def field_order(db: Connection, name: str) -> list[Key]:
    return [naturally(db, in_json(db, _c.body, name))]


def name_order() -> list[Key]:
    return [_c.sort_key]


def id_order(db: Connection) -> list[Key]:
    return [naturally(db, _c.id)]


def site_order(db: Connection) -> list[Key]:
    return [order_of(db, Site, _c.parent)]


def extras(db: Connection, kind: type[Record], with_values: bool) -> list[Extra]:
    """The town's own columns. Without values, each set of names is given once."""
    has_own = (_c.kind == kind.noun, _c.own_columns.is_not(None))
    if not with_values:
        query = select(_c.own_columns).where(*has_own).group_by(_c.own_columns).order_by(func.min(_c.seq))
        return [tuple((name, "") for name in json.loads(names)) for names in db.execute(query).scalars()]
    return [extra_of(row) for row in streamed(db, _ROWS.where(_c.kind == kind.noun).order_by(_c.seq))]


def extra_of(row: Any) -> Extra:
    return tuple(json.loads(row.body)["extra"].items()) if row.own_columns else ()


def has_ended(day: date) -> Condition:
    """Of an agreement."""
    return (_c.category > "") & (_c.category < day.isoformat())


def superseded_among(db: Connection, agreement_ids: Iterable[str]) -> set[str]:
    query = select(_c.id).where(_c.kind == Agreement.noun, _c.id.in_(NAMES), is_superseded(db))
    return {row.id for row in rows_for(db, query, agreement_ids)}


def is_superseded(db: Connection) -> Condition:
    later = tables.record.alias("later").c
    earlier = in_json(db, later.body, "supersedes")
    return _c.id.in_(select(earlier).where(later.kind == Agreement.noun, earlier.is_not(None)))


def every_name(db: Connection, kind: type[Record]) -> Sequence[AnyRow]:
    """With its id, in the order of their list."""
    query = select(func.coalesce(in_json(db, _c.body, "name"), _c.id), _c.id).where(_c.kind == kind.noun)
    return db.execute(query.order_by(_c.sort_key, _c.seq)).all()


class Names(dict[str, str]):
    """What each site, party or source is called, read a batch at a time and without parsing its record."""

    def __init__(self, db: Connection, kind: type[Record]) -> None:
        self._db = db
        self._noun = kind.noun

    def load(self, record_ids: Iterable[str]) -> "Names":
        wanted = set(record_ids).difference(self)
        query = select(_c.id, in_json(self._db, _c.body, "name")).where(_c.kind == self._noun, _c.id.in_(NAMES))
        found = {row[0]: row[1] for row in rows_for(self._db, query, wanted)}
        self.update({one: _name(self._noun, one, found.get(one)) for one in wanted})
        return self


def order_of(db: Connection, kind: type[Record], record_id: Key) -> Key:
    """Sorts a column of ids by their names."""
    named = tables.record.alias().c
    key = select(named.sort_key).where(named.kind == kind.noun, named.id == record_id).scalar_subquery()
    unlisted = case((record_id == CITY, CITY_NAME), else_=record_id) if kind is Party else record_id
    return func.coalesce(key, naturally(db, unlisted))


def may_be_called(db: Connection, kind: type[Record], record_id: Key, word: str) -> Condition:
    """Whether the record that a column names may have the word in its name."""
    named = tables.record.alias().c
    found = select(named.id).where(named.kind == kind.noun, may_hold(db, in_json(db, named.body, "name"), word))
    is_city = kind is Party and word in CITY_NAME.casefold()
    return or_(record_id.in_(found), may_hold(db, record_id, word), *([record_id == CITY] if is_city else []))
