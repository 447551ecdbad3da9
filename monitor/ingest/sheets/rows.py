"""A table's rows as fields, and its faults by row and column."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from monitor.ingest.sheets.cells import date_order, respelled
from monitor.ingest.sheets.columns import KINDS, OF_FACILITIES
from monitor.ingest.sheets.facilities.contents import Known
from monitor.ingest.sheets.facilities.identity import is_no_id
from monitor.ingest.sheets.facilities.made_ids import TELLING, made_ids
from monitor.ingest.sheets.facilities.meanings import LOOSE, Meanings
from monitor.ingest.sheets.matching import match_table
from monitor.ingest.sheets.table import Table
from monitor.model.errors import BadInput, Place, Problem, quoted
from monitor.model.records.again.answers import Answers
from monitor.model.times import DateOrder

MAX_FAULTS = 200
MADE = "(made)"
"""In place of the column of ids, where there is none."""


@dataclass(frozen=True)
class Choices:
    columns: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    """The facility type that each of the town's own codes stands for."""
    date_order: DateOrder | None = None
    good_rows: bool = False
    """Whether to load the rows that have no fault, and set the others aside."""
    statuses: Mapping[str, str] = field(default_factory=dict)
    ownerships: Mapping[str, str] = field(default_factory=dict)
    """Like `types`. An empty meaning says that the code is only to be kept."""
    crs: str = ""
    """The coordinate system, where the file names none; or a place from which to tell it."""
    keep_coordinates: bool = False
    """Even those that look swapped, unsigned or far off."""
    answers: Answers = field(default_factory=Answers)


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
    def __init__(self, table: Table, kind: str, choices: Choices, known: Known | None = None) -> None:
        self.table = table
        self.kind = kind
        self.choices = choices
        self.known = known or Known()
        self.match = match_table(table, kind, choices.columns, self.known)
        self.columns = self.match.columns
        self.notes = table.notes + self.match.notes
        given = {"type": choices.types, "status": choices.statuses, "ownership": choices.ownerships}
        self.meanings = (
            Meanings(self.match.contents, self.columns, given, self.known) if kind in OF_FACILITIES else None
        )
        self.date_order = choices.date_order
        self.crs = ""
        """The code of the system that its coordinates turned out to be in, unless they are degrees."""
        self.facility_ids: set[str] = set()
        """Those that its rows turned out to be, once it has been imported."""
        self.faults = [Fault(number, "", cause) for number, cause in table.faults.items()]
        for column in KINDS[kind]:
            is_made = column.field == "id" and self.match.makes_ids and self.columns.keys() & TELLING
            if column.required and column.field not in self.columns and table.rows and not is_made:
                if not table.header:
                    raise BadInput(f"has {table.noun}s with no fields; export it again with its attributes")
                some = ", ".join(map(quoted, table.header[:12])) + (", ..." if table.header[12:] else "")
                why = self.match.reasons.get(column.field, "none of the columns is named so")
                why = "no name, place or address is there to make one from" if self.match.makes_ids else why
                raise BadInput(f"is required, and {why}; choose one of {some}", column.field)
        self._unread: list[Row] = []
        self.all = list(self._read())
        self.made: dict[int, Row] = {}
        """Each row whose id is made. A faulty one has an id too, so that no other takes it."""
        self._make_ids()

    @property
    def sources(self) -> dict[str, str]:
        """The column of each field, to show."""
        return ({"id": MADE} if self.match.makes_ids else {}) | self.columns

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
        cell = self.table.rows.get(row, {}).get(column)
        if cause.startswith(("is required", "is empty")) and cell:
            cause += f"; {quoted(cell)} counts as no answer"
        elif cause.startswith("is required") and names and not column:
            cause += f"; no column is matched to it. Choose one on the page, or with --map {names[0]}=COLUMN"
        self.faults.append(Fault(row, column, cause if column or not names else f"{names[0]}: {cause}"))
        if len(self.faults) >= MAX_FAULTS and not self.choices.good_rows:
            self.check()

    def check(self, known: int = 0) -> None:
        """`known` is how many of the faults are those of rows that have been set aside."""
        if self.faults[known:]:
            raise Faulty(self.table.noun, self.faults)

    def _make_ids(self) -> None:
        if self.match.makes_ids:
            bare = [row for row in (*self.all, *self._unread) if "id" not in row.fields]
            made = made_ids({row.number: (row.fields, self.table.rows[row.number]) for row in bare})
            for row in bare:
                row.fields["id"] = made[row.number]
                self.made[row.number] = row

    def _read(self) -> Iterator[Row]:
        columns = [column for column in KINDS[self.kind] if column.field in self.columns]
        dated = [self.columns[column.field] for column in columns if column.holds in ("day", "moment")]
        order, note = date_order(row.get(name, "") for row in self.table.rows.values() for name in dated)
        self.notes += [note] if note and not self.choices.date_order else []
        self.date_order = self.choices.date_order or order
        kept = set(self.kept)
        rows = self.match.rows
        loose = LOOSE if self.meanings else ()
        named = [self.columns[column.field] for column in columns if column.holds in ("id", "name_of")]
        # GIS programs write a column of whole numbers as 101.0, 102.0.
        whole = [name for name in named if all(re.fullmatch(r"\d+\.0+|", row.get(name, "")) for row in rows.values())]
        for number, given in rows.items():
            cells = given | {name: given[name].partition(".")[0] for name in whole if name in given}
            fields = {}
            before = len(self.faults)
            for column in columns:
                try:
                    cell = cells.get(self.columns[column.field])
                    if column.field == "id" and self.match.makes_ids and is_no_id(cell or ""):
                        continue
                    value = cell and respelled(cell, "text" if column.field in loose else column.holds, self.date_order)
                    if value:
                        fields[column.field] = value
                    elif column.required:
                        raise ValueError("is empty")
                except ValueError as error:
                    self.blame(number, (column.field,), str(error))
            if self.match.makes_ids and not fields and self.table.noun == "row" and len(self.faults) == before:
                self.blame(number, (), "has no id, and nothing to make one from")
            if len(self.faults) == before and number not in self.table.faults:
                extra = {name: cell for name, cell in cells.items() if name in kept}
                if self.meanings:
                    self.meanings.apply(number, fields, extra, self.date_order, any_owner=self.kind == "inventory")
                yield Row(number, fields, extra)
            else:
                self._unread.append(Row(number, fields, {}))
