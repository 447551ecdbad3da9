"""The stored records, with the rows read so far laid over them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

from monitor.actions.records.merging.incoming import passed_over
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import MAX_SHOWN, BadInput, quoted, unknown
from monitor.model.fields import Value
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Named
from monitor.model.records.parties import CITY, Party
from monitor.model.records.places import Facility
from monitor.store.records import merges, records
from monitor.store.session import Session

N = TypeVar("N", bound=Named)
V = TypeVar("V", bound=Value)


class Register:
    def __init__(self, session: Session, noun: str) -> None:
        self.session = session
        self._noun = noun
        self.changed: dict[tuple[type[Named], str], int] = {}
        """With the first row that speaks of each."""
        self.notes: list[str] = []
        self._unknown = 0
        self._old = merges.old_records(session.db)
        self._records: dict[type[Named], dict[str, Named]] = {}
        self._spellings: dict[tuple[type[Named], str, str], dict[str, None]] = defaultdict(dict)
        self._at_site: dict[str, dict[str, None]] = defaultdict(dict)
        self._said: dict[tuple[object, str], tuple[int, Any]] = {}

    def every(self, kind: type[N]) -> Mapping[str, N]:
        if kind not in self._records:
            self._records[kind] = {}
            for record in records.every(self.session.db, kind).values():
                self._index(record)
        return cast(Mapping[str, N], self._records[kind])

    def find(self, kind: type[N], text: str, field: str, by: Sequence[str] = ("id", "name")) -> N | None:
        """By its id or its name, in any letter case."""
        known = self.every(kind)
        if "id" in by and (text in known or (kind.noun, text) in self._old):
            return known[text] if text in known else known[self._old[kind.noun, text][1]]
        for way in by:
            record_ids = list(self._spellings.get((kind, way, _folded(text)), ()))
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
        if any(self._spellings.get((kind, way, _folded(text))) for way in by):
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
        known = self.every(kind)
        self._unknown += 1
        if self._unknown > MAX_SHOWN:  # Looking for the nearest name is slow.
            raise BadInput(unknown(kind.noun, text, ()), field)
        names = [*known, *filter(None, (getattr(record, "name", None) for record in known.values()))]
        noun = kind.noun.replace("source", "gauge")
        raise BadInput(unknown(noun, text, names) if known else f"there is no {noun} yet; add those first", field)

    def party(self, text: str, field: str) -> str:
        return CITY if text.lower() in (CITY, "the city") else self.need(Party, text, field).id

    def instrument(self, text: str, field: str) -> Agreement | Permit:
        found = self.find(Agreement, text, field) or self.find(Permit, text, field)
        return found or self.need(Agreement, text, field)

    def agreement_at(self, site: str, field: str, facility: Facility | None = None) -> Agreement | None:
        """The one that is in force there, if any; with a facility, the one that covers it."""
        known = self.every(Agreement)
        today = self.session.today
        found = [
            known[agreement_id] for agreement_id in self._at_site[site] if not known[agreement_id].has_ended(today)
        ]
        found = [
            agreement
            for agreement in found
            if agreement.site == site and (not facility or agreement.covers(facility, today))
        ]
        if found[1:]:
            raise BadInput(f"could be under {found[0].id} or {found[1].id}; add a column for the agreement", field)
        return next(iter(found), None)

    def put(self, kind: type[N], record_id: str, row: Row, fields: Mapping[str, Any], keeps_extra: bool = True) -> N:
        old = self.every(kind).get(record_id)
        record = self.updated(kind, (kind, record_id), old, row, {**fields, "id": record_id}, keeps_extra)
        self.replace(record, row)
        return record

    def replace(self, record: Named, row: Row) -> None:
        self._index(record)
        self.changed.setdefault((type(record), record.id), row.number)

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
            values = self._agreed(key, f"extra {name}", [value], row)
            if kind is Facility and values[1:]:
                first = f"{self._noun} {self._said[key, f'extra {name}'][0]}"
                raise BadInput(f"{first} has the same id, and differs in the column {quoted(name)}", "id")
            extra[name.casefold()] = (extra.get(name.casefold(), (name,))[0], "; ".join(values))
        return kind.parse(stored | {"extra": dict(extra.values())})

    def row_of(self, key: object) -> int | None:
        return self._said.get((key, "id"), (None,))[0]

    def _agreed(self, key: object, field: str, value: Any, row: Row) -> Any:
        first, earlier = self._said.setdefault((key, field), (row.number, value))
        if isinstance(value, list) and all(isinstance(one, str) for one in value):
            value = list(dict.fromkeys([*earlier, *value]))
        elif field != "contacts" and _folded(str(earlier)) != _folded(str(value)):
            raise BadInput(f"{self._noun} {first} is about the same record, and has {quoted(earlier)} here", field)
        elif field != "contacts":
            value = earlier
        self._said[key, field] = (first, value)
        return value

    def _index(self, record: Named) -> None:
        kind = type(record)
        old = self._records[kind].get(record.id)
        self._spellings[kind, "name", _folded(getattr(old, "name", None) or "")].pop(record.id, None)
        self._records[kind][record.id] = record
        for way in ("id", "name"):
            text = getattr(record, way, None)
            if text:
                self._spellings[kind, way, _folded(text)][record.id] = None
        if isinstance(record, Agreement):
            self._at_site[record.site][record.id] = None


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
