"""The query behind a long list, which the database filters, sorts, counts and pages."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, TextClause, bindparam, case, func, literal, select, true

from monitor.store.database import BATCH, AnyRow, streamed

_FIRST_PAGE = 60
Condition = ColumnElement[bool]
Key = ColumnElement[Any]


class Part(NamedTuple):
    """A run of rows that one index gives in order."""

    holds: Condition | TextClause
    keys: Sequence[Key]
    falling: Sequence[bool] = ()
    """Which of the keys run downwards, if any does."""

    def order(self) -> list[Key]:
        falling = self.falling or [False] * len(self.keys)
        return [key.desc() if falls else key for key, falls in zip(self.keys, falling, strict=True)]


@dataclass(frozen=True)
class Selection:
    """Filters and sorts go by the headings of their columns. A list does for itself any that is not here."""

    query: Select[Any]
    parts: Sequence[Part]
    """The usual order, one after another."""
    filters: Mapping[str, Callable[[str], Condition]] = field(default_factory=dict)
    """Each is given the value in lower case."""
    sorts: Mapping[str, Sequence[Key]] = field(default_factory=dict)
    between: Callable[[date, date], Condition] | None = None
    holding: Callable[[str], Condition] | None = None
    """True of every row that has the word in a column which is no filter and no date, and perhaps of others."""
    is_sorted: bool = False

    def where(self, *conditions: Condition) -> "Selection":
        return replace(self, query=self.query.where(*conditions))

    def sorted_by(self, heading: str, down: bool) -> "Selection":
        """Equals stay in the usual order."""
        keys = list(self.sorts[heading])
        falling = [down] * len(keys)
        is_split = len(self.parts) > 1
        if is_split:
            keys.append(case(*((part.holds, place) for place, part in enumerate(self.parts))))
            falling.append(False)
        for part in self.parts:
            keys += [case((part.holds, key)) if is_split else key for key in part.keys]
            falling += part.falling or [False] * len(part.keys)
        return replace(self, parts=[Part(true() if is_split else self.parts[0].holds, keys, falling)], is_sorted=True)

    def count(self, db: Connection, most: int | None = None) -> int:
        found = 0
        for part in self.parts:
            found += self._count(db, part, most and most - found)
            if found == most:
                break
        return found

    def page(self, db: Connection, skip: int, size: int) -> list[AnyRow]:
        rows: list[AnyRow] = []
        for part in self.parts:
            found = db.execute(self._in_order(part).offset(skip).limit(size - len(rows))).all()
            rows += found
            if len(rows) == size:
                break
            skip = skip - self._count(db, part, skip) if skip and not found else 0
        return rows

    def growing_pages(self, db: Connection) -> Iterator[list[AnyRow]]:
        """For a reader that will probably stop early."""
        skip = 0
        size = _FIRST_PAGE
        while rows := self.page(db, skip, size):
            yield rows
            skip += size
            size = min(size * 2, BATCH)

    def each(self, db: Connection) -> Iterator[AnyRow]:
        """A few at a time."""
        for part in self.parts:
            yield from streamed(db, self._in_order(part))

    def _in_order(self, part: Part) -> Select[Any]:
        return self.query.where(part.holds).order_by(*part.order())

    def _count(self, db: Connection, part: Part, most: int | None) -> int:
        rows = self.query.with_only_columns(literal(1), maintain_column_froms=True).where(part.holds).limit(most)
        return db.execute(select(func.count()).select_from(rows.subquery())).scalar_one()


def not_among(column: Key, values: Collection[str]) -> Condition:
    """They are written into the query, since there may be more than it can take as parameters."""
    return column.not_in(bindparam(None, list(values), expanding=True, literal_execute=True)) if values else true()


def shown_as(column: Key, labels: Mapping[str, str]) -> Callable[[str], Condition]:
    """A filter by what each of a column's values is shown as."""
    return lambda wanted: column.in_([one for one, label in labels.items() if label.casefold() == wanted])


def values_in(db: Connection, column: Key, *conditions: Condition) -> list[str]:
    """The different values of an indexed column, by one step along the index for each."""
    least = select(func.min(column)).where(*conditions)
    steps = select(least.scalar_subquery().label("value")).cte(recursive=True)
    following = least.where(column > steps.c.value).scalar_subquery()
    steps = steps.union_all(select(following).where(steps.c.value.is_not(None)))
    return sorted(db.execute(select(steps).where(steps.c.value.is_not(None))).scalars())
