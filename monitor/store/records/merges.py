"""The merges that were made, and where each old id leads."""

from collections.abc import Iterable
from functools import lru_cache

from sqlalchemy import Connection, Executable, func, select

from monitor.model.records.merges import MERGEABLE, Merge, Moved
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, rows_for, upsert
from monitor.store.records import records

_c = tables.merge.c
_EVERY = select(tables.merge).order_by(_c.number)
_LEADS = select(_c.kind, _c.old, _c.kept).where(_c.undone_at.is_(None)).order_by(_c.number.desc())
_OF_SITES: Executable = _EVERY.where(_c.undone_at.is_(None), _c.kind == "site", _c.kept.in_(NAMES))


def every(db: Connection) -> list[Merge]:
    """Oldest first, with those that were undone."""
    return [_read(row) for row in db.execute(_EVERY)]


def standing(db: Connection) -> list[Merge]:
    return [merge for merge in every(db) if not merge.undone_at]


def into_sites(db: Connection, site_ids: Iterable[str]) -> list[Merge]:
    """Those that stand, and any into their old sites, oldest first."""
    found = [_read(row) for row in rows_for(db, _OF_SITES, site_ids)]
    earlier = into_sites(db, {merge.old for merge in found}) if found else []
    return sorted({merge.number: merge for merge in earlier + found}.values(), key=lambda merge: merge.number)


def leads(db: Connection) -> dict[tuple[str, str], str]:
    """For the noun and id of each record that was merged away, the id of the one that stands for it now."""
    found: dict[tuple[str, str], str] = {}
    for kind, old, kept in db.execute(_LEADS):
        found[kind, old] = found.get((kind, kept), kept)
    return found


def old_records(db: Connection) -> dict[tuple[str, str], tuple[Party | Site | Facility, str]]:
    """Like `leads`, with each old record as it last was."""
    found = leads(db)
    return {
        (noun, old): (versions[-1].record, found[noun, old])
        for noun, kind in MERGEABLE.items()
        for old, versions in records.versions(db, [kind], (old for of, old in found if of == noun)).items()
    }


def kept_id(db: Connection, noun: str, record_id: str) -> str:
    return leads(db).get((noun, record_id), record_id)


def former_ids(db: Connection, noun: str, record_id: str) -> list[str]:
    return [old for (kind, old), kept in leads(db).items() if (kind, kept) == (noun, record_id)]


def next_number(db: Connection) -> int:
    return (db.execute(select(func.max(_c.number))).scalar() or 0) + 1


def save(db: Connection, merge: Merge) -> None:
    row = {name: value for name, value in vars(merge).items() if name != "moved"}
    upsert(db, tables.merge, [row | {"body": merge.moved.as_json()}])


def _read(row: AnyRow) -> Merge:
    fields = row._asdict()
    return Merge(moved=_parsed(fields.pop("body")), **fields)


@lru_cache(maxsize=256)
def _parsed(body: str) -> Moved:
    return Moved.model_validate_json(body)
