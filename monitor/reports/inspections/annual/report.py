"""The report as a value that holds its own rows and definitions, so that a filed one needs nothing else.

Filed reports are stored as this JSON, with their rows packed or, by earlier releases, plain.
A field that is added needs a default.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from hashlib import sha256
from sys import intern
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationInfo, field_validator
from pydantic_core import to_json

from monitor.model.period import Period

COLUMNS = {"construction": "Construction", "post_construction": "Post-construction", "total": "Total"}
_ROWS_AT_A_TIME = 1000


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


@dataclass(frozen=True, slots=True)
class Row:
    """No model, which would take four times the memory. It keeps what programs used of the model that it was."""

    id: str = ""
    page: str = ""
    """The kind of thing that `id` names."""
    cells: list[str | int] = field(default_factory=list)

    def model_dump(self, **options: Any) -> Any:
        return TypeAdapter(Row).dump_python(self, **options)

    def model_dump_json(self, **options: Any) -> str:
        return TypeAdapter(Row).dump_json(self, **options).decode()


class Table(_Frozen):
    columns: list[str]
    rows: list[Row]

    @field_validator("rows", mode="before")
    @classmethod
    def _unpack(cls, rows: Any, info: ValidationInfo) -> Any:
        if not (isinstance(rows, list) and rows and isinstance(rows[0], str)):
            return rows
        compact = info.context or _compacter({})
        return [row for packed in rows for row in json.loads(zlib.decompress(b64decode(packed)), object_hook=compact)]

    def rows_as_json(self) -> Iterator[bytes]:
        return (to_json(self.rows[n : n + _ROWS_AT_A_TIME]) for n in range(0, len(self.rows), _ROWS_AT_A_TIME))


class Count(_Frozen):
    rows: list[int]
    """Places in its section's table."""
    on_time: int | None = None
    """If it is a rate: how many of those rows were on time, or are covered."""
    acres: Decimal | None = None
    """If it is an area: the sum of those rows' drainage areas."""

    @property
    def value(self) -> int | float | None:
        """A rate is a percentage to one place, with halves rounded up. Nothing owed gives no rate."""
        count = len(self.rows)
        if self.acres is not None:
            return float(self.acres)
        if self.on_time is None:
            return count
        return (2000 * self.on_time + count) // (2 * count) / 10 if count else None

    @property
    def text(self) -> str:
        if self.acres is not None:
            return f"{self.acres.normalize():,f}"
        if self.on_time is None:
            return f"{len(self.rows):,}"
        return f"{self.value:g}% ({self.on_time:,} of {len(self.rows):,})" if self.rows else "n/a"


class Line(_Frozen):
    key: str
    label: str
    counts: dict[str, Count]


class Section(_Frozen):
    key: str
    title: str
    definition: str
    lines: list[Line]
    table: Table

    @property
    def columns(self) -> list[str]:
        return list(self.lines[0].counts)


@dataclass(frozen=True)
class Placed:
    """A count, and where it stands."""

    section: Section
    line: Line
    column: str
    count: Count

    @property
    def key(self) -> str:
        return f"{self.section.key}.{self.line.key}.{self.column}"

    @property
    def label(self) -> str:
        column = f" ({COLUMNS[self.column].lower()})" if len(self.line.counts) > 1 else ""
        return f"{self.section.title}: {self.line.label}{column}"


class Report(_Frozen):
    first: date
    last: date
    as_of: datetime
    office: str
    notes: list[str]
    sections: list[Section]

    @property
    def period(self) -> Period:
        return Period(self.first, self.last)

    @property
    def fingerprint(self) -> str:
        """The same for the same counts and rows, whenever they were counted."""
        digest = sha256(self.model_dump_json(exclude={"as_of", "sections"}).encode())
        for section in self.sections:
            digest.update(to_json(section, exclude={"table": {"rows"}}))
            for rows in section.table.rows_as_json():
                digest.update(rows)
        return digest.hexdigest()

    def counts(self) -> Iterator[Placed]:
        for section in self.sections:
            for line in section.lines:
                yield from (Placed(section, line, column, count) for column, count in line.counts.items())


def as_filed(report: Report) -> str:
    """Plain, a large town's rows are over 20 MB, and storing or fetching them makes three copies of that."""
    fields = report.model_dump(mode="json", exclude={"sections": {"__all__": {"table": {"rows"}}}})
    for dumped, section in zip(fields["sections"], report.sections, strict=True):
        dumped["table"]["rows"] = [b64encode(zlib.compress(rows)).decode() for rows in section.table.rows_as_json()]
    return json.dumps(fields, separators=(",", ":"))


def read_filed(body: str, today: Report | None = None) -> Report:
    """As `Report.model_validate_json`, in a fraction of the memory. It shares the rows that are the same `today`."""
    compact = _compacter({row.id: row for one in today.sections for row in one.table.rows} if today else {})
    return Report.model_validate(json.loads(body, object_hook=compact), context=compact)


def _compacter(known: Mapping[str, Row]) -> Callable[[dict[str, Any]], object]:
    """For `json.loads`: what repeats is kept once."""
    once: dict[object, Any] = {}

    def compact(fields: dict[str, Any]) -> object:
        if "cells" in fields:
            row = known.get(fields["id"])
            if row and (row.page, row.cells) == (fields["page"], fields["cells"]):
                return row
            return Row(fields["id"], intern(fields["page"]), [once.setdefault(one, one) for one in fields["cells"]])
        if "on_time" in fields:
            count = Count.model_validate(fields)
            count.rows[:] = [once.setdefault(place, place) for place in count.rows]
            return count
        return fields

    return compact
