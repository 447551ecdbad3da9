"""The stored records, with the rows read so far laid over them."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import chain, pairwise
from sys import intern
from typing import Any, TypeVar, cast

from monitor.actions.records.merging.incoming import passed_over
from monitor.actions.records.sheets.again.edits import Edits
from monitor.actions.records.sheets.again.origins import Origins
from monitor.actions.records.sheets.causes import Causes
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import BadInput, inside, quoted
from monitor.model.fields import LONGEST_ID, Value, slug
from monitor.model.permits.permit import Permit
from monitor.model.records.again.altered_ids import AlteredIds, is_damaged
from monitor.model.records.again.answers import Answers
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Named
from monitor.model.records.parties import CITY, Party
from monitor.model.records.places import Facility
from monitor.store.records import merges, records
from monitor.store.session import Session

N = TypeVar("N", bound=Named)
V = TypeVar("V", bound=Value)


class _Said(dict[str, Any]):
    """What the rows say of one record, by field. Most have one row, so its number is kept once."""

    __slots__ = ("_later", "_row")

    def first(self, field: str, value: Any, row: int) -> Any:
        """What was first said of it, which may be this."""
        if not self:
            self._row = row
            self._later: dict[str, int] | None = None
        if field not in self and (row != self._row or self._later):
            self._later = (self._later or {}) | {field: row}
        return self.setdefault(field, value)

    def row_of(self, field: str) -> int:
        return (self._later or {}).get(field, self._row)


class Register:
    def __init__(self, session: Session, noun: str, answers: Answers | None = None) -> None:
        self.session = session
        self.noun = noun
        self.changed: dict[tuple[type[Named], str], int] = {}
        """With the first row that speaks of each."""
        self.rows_about: dict[object, list[int]] = defaultdict(list)
        """By the same keys."""
        self.clashes: dict[int, tuple[int, object]] = {}
        """For each row that disagrees with an earlier one, that row, and the key of the record."""
        self.notes: list[str] = []
        self.causes = Causes(session)
        self.origins = Origins(session)
        said: dict[object, _Said] = defaultdict(_Said)  # Through `self`, all this would outlast the import.
        self.edits = Edits(session, self.origins, answers or Answers(), lambda key, field: field in said.get(key, ()))
        self.respelled: dict[str, str] = {}
        """Each cell that was taken for an id in another spelling, with that id."""
        self._stored: dict[type[Named], dict[str, Named]] = {}
        self._altered: dict[tuple[type[Named], str], AlteredIds] = {}
        self._corrected: dict[type[Named], dict[str, list[Named]]] = {}
        self._former_names: dict[type[Named], dict[str, set[str]]] = {}
        self._old = merges.old_records(session.db)
        self._records: dict[type[Named], dict[str, Named]] = {}
        self._spellings: dict[tuple[type[Named], str], dict[str, tuple[str, ...]]] = defaultdict(dict)
        """For each kind and field, the ids by the folded text."""
        self._at_site: dict[str, dict[str, None]] = defaultdict(dict)
        self._said = said

    def every(self, kind: type[N]) -> Mapping[str, N]:
        if kind not in self._records:
            self._records[kind] = {}
            for record in records.every(self.session.db, kind).values():
                self._index(record)
            olds = {old.id: old for old, _ in self._old.values() if isinstance(old, kind)}
            self._stored[kind] = olds | self._records[kind]
        return cast(Mapping[str, N], self._records[kind])

    def ever(self, kind: type[N]) -> Mapping[str, N]:
        """As they were before the first row, with those that were merged away."""
        self.every(kind)
        return cast(Mapping[str, N], self._stored[kind])

    def mended(self, kind: type[N], text: str, others: Container[str] = (), way: str = "id") -> str:
        """The stored id, or name, that a spreadsheet has made this of. It is none of `others`."""
        stored = self.ever(kind)
        if way == "id" and text in stored:
            return text
        if (kind, way) not in self._altered:
            known = filter(None, (getattr(record, way, None) for record in stored.values()))
            self._altered[kind, way] = AlteredIds(known, self.session.today)
        meant = self._altered[kind, way].meant(text, others) or text
        self.respelled |= {text: meant} if meant != text else {}
        return meant

    def once_had(self, record: Named, field: str, text: str) -> bool:
        """Whether a cell is what was there before a correction, or what a spreadsheet has made of it."""
        versions = [record, *self.before_corrections(type(record)).get(record.id, ())]
        values = [str(getattr(one, field)) for one in versions]
        return text in values or (
            field != "effective" and any(is_damaged(text, one, self.session.today) for one in values)
        )

    def find(self, kind: type[N], text: str, field: str, by: Sequence[str] = ("id", "name")) -> N | None:
        """By its id or its name, in any letter case; else as a spreadsheet alters those, or by a former name."""
        found = self._find(kind, text, field, by)
        if found or "name" not in by:
            return found
        for way in by:
            with inside(field):
                meant = self.mended(kind, text, way=way)
            if meant != text:
                return self._find(kind, meant, field, [way])
        if kind not in self._former_names:
            self._former_names[kind] = defaultdict(set)
            for old in chain.from_iterable(self.before_corrections(kind).values()):
                self._former_names[kind][_folded(getattr(old, "name", None) or "")].add(old.id)
        renamed = list(self._former_names[kind].get(_folded(text), ()))
        return self._find(kind, renamed[0], field, ["id"]) if len(renamed) == 1 else None

    def before_corrections(self, kind: type[N]) -> Mapping[str, list[N]]:
        """What each record was before a person changed it."""
        if kind not in self._corrected:
            db = self.session.db
            found = records.versions(db, [kind], records.revised(db, kind.noun))
            self._corrected[kind] = {
                record_id: [old.record for old, new in pairwise(versions) if self.origins.of(new) != "table"]
                for record_id, versions in found.items()
            }
        return cast(Mapping[str, list[N]], self._corrected[kind])

    def _find(self, kind: type[N], text: str, field: str, by: Sequence[str]) -> N | None:
        known = self.every(kind)
        if "id" in by and (text in known or (kind.noun, text) in self._old):
            return known[text] if text in known else known[self._old[kind.noun, text][1]]
        for way in by:
            record_ids = list(self._spellings[kind, way].get(_folded(text), ()))
            record_ids = [one for one in record_ids if not _is_only_a_name(known[one])] or record_ids
            if record_ids[1:]:
                raise BadInput(
                    f"{quoted(text)} could be the {kind.noun} {record_ids[0]} or {record_ids[1]}; give its id", field
                )
            if record_ids:
                return known[record_ids[0]]
        merged = self._merged(kind, text, by)
        return known[merged[1]] if merged else None

    def passes_over(self, kind: type[N], text: str, by: Sequence[str] = ("id", "name")) -> bool:
        """Whether a row is about a record that was merged away. It would overwrite the kept one, so it is left out."""
        merged = self._merged(kind, text, by)
        if merged:
            self.notes.append(passed_over(*merged))
        return bool(merged)

    def was_merged_into(self, record: Named) -> bool:
        return any((noun, kept) == (record.noun, record.id) for (noun, _), (_, kept) in self._old.items())

    def _merged(self, kind: type[N], text: str, by: Sequence[str]) -> tuple[Named, str] | None:
        """The old record that alone goes by this text, and the id of the kept one."""
        if "id" in by and (kind.noun, text) in self._old:
            return self._old[kind.noun, text]
        self.every(kind)
        if any(self._spellings[kind, way].get(_folded(text)) for way in by):
            return None
        olds = (pair for (noun, _), pair in self._old.items() if noun == kind.noun)
        return next(
            (pair for pair in olds if any(_folded(getattr(pair[0], way) or "") == _folded(text) for way in by)), None
        )

    def id_for(self, kind: type[N], text: str) -> str:
        """That of a stored record, if it differs only in letter case."""
        known = self.find(kind, text, "id", by=["id"])
        return known.id if known and (known.id == text or (kind, known.id) not in self.changed) else text

    def need(self, kind: type[N], text: str, field: str) -> N:
        found = self.find(kind, text, field)
        if found:
            return found
        raise BadInput(self.causes.of(kind, text, self.every(kind).values()), field)

    def party(self, text: str, field: str) -> str:
        return CITY if text.lower() in (CITY, "the city") else self.need(Party, text, field).id

    def instrument(self, text: str, field: str) -> Agreement | Permit:
        found = self.every(Permit).get(text) or self.find(Agreement, text, field) or self.find(Permit, text, field)
        return found or self.need(Agreement, text, field)

    def agreements_at(self, site: str) -> list[Agreement]:
        known = self.every(Agreement)
        return [known[agreement_id] for agreement_id in self._at_site[site] if known[agreement_id].site == site]

    def agreement_at(self, site: str, field: str, facility: Facility | None = None) -> Agreement | None:
        """The one that is in force there, if any; with a facility, the one that covers it."""
        today = self.session.today
        found = [one for one in self.agreements_at(site) if not one.has_ended(today)]
        found = [one for one in found if not facility or one.covers(facility, today)]
        if found[1:]:
            raise BadInput(f"could be under {found[0].id} or {found[1].id}; add a column for the agreement", field)
        return next(iter(found), None)

    def put(self, kind: type[N], record_id: str, row: Row, fields: Mapping[str, Any], keeps_extra: bool = True) -> N:
        old = self.every(kind).get(record_id)
        try:
            record = self.updated(kind, (kind, record_id), old, row, {**fields, "id": record_id}, keeps_extra)
        except BadInput:
            # Its id is still free, and the next row to be given it is not about the same record.
            for name in () if old else ("id", *fields):
                self._said[kind, record_id].pop(name, None)
            raise
        self.replace(record, row)
        return record

    def replace(self, record: Named, row: Row) -> None:
        self._index(record)
        key = type(record), record.id
        self.changed.setdefault(key, row.number)
        if self.rows_about[key][-1:] != [row.number]:
            self.rows_about[key].append(row.number)
        self.causes.add(record)

    def updated(
        self, kind: type[V], key: object, old: V | None, row: Row, fields: Mapping[str, Any], keeps_extra: bool = True
    ) -> V:
        """An empty cell leaves what is stored. Two rows about one record add up, and may not disagree."""
        stored = old.as_dict() if old else {}
        for name, value in fields.items():
            if value is not None:
                stored[name] = self._agreed(key, name, value, row)
        extra = {name.casefold(): (name, value) for name, value in stored.get("extra", {}).items()}
        for name, value in row.extra.items() if keeps_extra else ():
            # A party has a row for each contact. Two rows about one facility are more likely a wrong id column.
            values = self._gathered(key, intern(f"extra {name}"), value, row)
            if kind is Facility and values[1:]:
                self.clashes[row.number] = (self._said[key].row_of(f"extra {name}"), key)
                first = f"{self.noun} {self.clashes[row.number][0]}"
                raise BadInput(f"{first} has the same id, and differs in the column {quoted(name)}", "id")
            extra[name.casefold()] = (extra.get(name.casefold(), (name,))[0], "; ".join(values))
        return kind.parse(stored | {"extra": dict(extra.values())}).slimmed()

    def forget_rows(self) -> None:
        """Once no more are to come. What matched them is a quarter of an import's memory."""
        self._spellings.clear()
        self._altered.clear()
        self._at_site.clear()
        for key in self.changed:  # A duty's row may yet be blamed.
            self._said.pop(key, None)

    def row_of(self, key: object) -> int | None:
        return self._said[key].row_of("id") if "id" in self._said.get(key, ()) else None

    def _gathered(self, key: object, field: str, cell: str, row: Row) -> list[str]:
        said = self._said[key]
        earlier = said.first(field, cell, row.number)
        cells = list(dict.fromkeys([*(earlier if isinstance(earlier, list) else [earlier]), cell]))
        said[field] = cells if cells[1:] else cell
        return cells

    def _agreed(self, key: object, field: str, value: Any, row: Row) -> Any:
        said = self._said[key]
        earlier = said.first(field, value, row.number)
        first = said.row_of(field)
        if isinstance(value, list) and all(isinstance(one, str) for one in value):
            value = list(dict.fromkeys([*earlier, *value]))
        elif field != "contacts" and _folded(str(earlier)) != _folded(str(value)):
            self.clashes[row.number] = (first, key)
            raise BadInput(f"{self.noun} {first} is about the same record, and has {quoted(earlier)} here", field)
        elif field != "contacts":
            value = earlier
        said[field] = value
        return value

    def _index(self, record: Named) -> None:
        kind = type(record)
        old = self._records[kind].get(record.id)
        self._records[kind][record.id] = record
        for way in ("id", "name"):
            was = getattr(old, way, None)
            text = getattr(record, way, None)
            spellings = self._spellings[kind, way]
            if was and was != text:
                spellings[_folded(was)] = tuple(one for one in spellings[_folded(was)] if one != record.id)
            if text and was != text:
                folded = intern(_folded(text))  # A site of a facility's own has the same id and name.
                spellings[folded] = (*spellings.get(folded, ()), record.id)
        if isinstance(record, Agreement):
            self._at_site[record.site][record.id] = None


def _is_only_a_name(record: Named) -> bool:
    """A party that a layer's owner column added gives way to the same name in the town's own list of parties."""
    return (
        isinstance(record, Party)
        and not (record.contacts or record.address)
        and record.id == slug(record.name or "", LONGEST_ID)
    )


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
