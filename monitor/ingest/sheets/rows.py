"""A table's rows as fields, and its faults by row and column."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from monitor.ingest.sheets.cells import date_order, respelled
from monitor.ingest.sheets.columns import KINDS, matched
from monitor.ingest.sheets.table import Table
from monitor.model.errors import BadInput, Place, Problem, quoted

MAX_FAULTS = 200
_TOTALS = re.compile(r"(grand |sub)?totals?\b[\s:\d]*", re.IGNORECASE)
_FOOTNOTE = re.compile(
    r"\W{3,}$|[#*] \D|(notes?|source|count):|(last )?(updated|printed|exported|generated|as of) ", re.I
)


@dataclass(frozen=True)
class Choices:
    columns: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    """The facility type that each of the town's own codes stands for."""
    date_order: Literal["mdy", "dmy"] | None = None


class Row(NamedTuple):
    number: int
    fields: dict[str, Any]
    extra: dict[str, str]


class Fault(NamedTuple):
    row: int
    column: str
    cause: str


class Faulty(BadInput):
    def __init__(self, noun: str, faults: list[Fault]) -> None:
        super().__init__("")
        self.faults = sorted(dict.fromkeys(faults), key=lambda fault: fault.row)
        self.problems = [
            Problem((), f"{noun} {row}{f', column {quoted(column)}' if column else ''}: {cause}")
            for row, column, cause in self.faults
        ]


class Rows:
    def __init__(self, table: Table, kind: str, choices: Choices) -> None:
        self.table = table
        self.kind = kind
        self.choices = choices
        self.columns, notes = matched(kind, table.header, choices.columns)
        self.notes = table.notes + notes
        self._faults = [Fault(number, "", cause) for number, cause in table.faults.items()]
        for column in KINDS[kind]:
            if column.required and column.field not in self.columns and table.rows:
                some = ", ".join(map(quoted, table.header[:12])) + (", ..." if table.header[12:] else "")
                cause = f"is required, and none of the columns is named so; choose one of {some}"
                raise BadInput(cause, column.field)
        self.all = list(self._read())

    @property
    def kept(self) -> list[str]:
        return [name for name in self.table.header if name not in self.columns.values()]

    @contextmanager
    def blamed(self, row: int) -> Iterator[None]:
        """Notes the error against this row and goes on, so that all of a file's faults are seen at once."""
        try:
            yield
        except BadInput as error:
            for place, cause in error.problems:
                self.blame(row, place, cause)
        except ValueError as error:
            self.blame(row, (), str(error))

    def blame(self, row: int, place: Place, cause: str) -> None:
        names = [step for step in reversed(place) if isinstance(step, str)]
        column = next((self.columns[name] for name in names if name in self.columns), "")
        self._faults.append(Fault(row, column, cause if column or not names else f"{names[0]}: {cause}"))
        if len(self._faults) >= MAX_FAULTS:
            self.check()

    def check(self) -> None:
        if self._faults:
            raise Faulty(self.table.noun, self._faults)

    def _without_remarks(self) -> Iterator[tuple[int, dict[str, str]]]:
        """A record cannot be deleted, so a footnote must not become one."""
        first = next(iter(self.table.header), "")
        full = [row.get(first, "") for row in self.table.rows.values() if len(row) > 1]
        most_words = max((len(cell.split()) for cell in full), default=0)
        may_stand_alone = not full or first == self.columns.get("name")
        for number, row in self.table.rows.items():
            cell = next(iter(row.values()), "")
            is_odd = not may_stand_alone and len(cell.split()) > max(most_words, 1)
            if _TOTALS.fullmatch(cell) or (row.keys() == {first} and (is_odd or _FOOTNOTE.match(cell))):
                self.notes.append(f"Row {number} was left out as a remark or total: {quoted(cell)}.")
            else:
                yield number, row

    def _read(self) -> Iterator[Row]:
        columns = [column for column in KINDS[self.kind] if column.field in self.columns]
        dated = [self.columns[column.field] for column in columns if column.holds in ("day", "moment")]
        order, note = date_order(row.get(name, "") for row in self.table.rows.values() for name in dated)
        self.notes += [note] if note and not self.choices.date_order else []
        kept = set(self.kept)
        rows = dict(self._without_remarks()) if self.table.noun == "row" else self.table.rows
        named = [self.columns[column.field] for column in columns if column.holds in ("id", "name_of")]
        # GIS programs write a column of whole numbers as 101.0, 102.0.
        whole = [name for name in named if all(re.fullmatch(r"\d+\.0+|", row.get(name, "")) for row in rows.values())]
        for number, given in rows.items():
            cells = given | {name: given[name].partition(".")[0] for name in whole if name in given}
            fields = {}
            before = len(self._faults)
            for column in columns:
                try:
                    cell = cells.get(self.columns[column.field])
                    value = cell and respelled(cell, column.holds, self.choices.date_order or order)
                    if value:
                        fields[column.field] = value
                    elif column.required:
                        raise ValueError("is empty")
                except ValueError as error:
                    self.blame(number, (column.field,), str(error))
            if len(self._faults) == before and number not in self.table.faults:
                yield Row(number, fields, {name: cell for name, cell in cells.items() if name in kept})
