"""A plain table of times and values, as a spreadsheet or a logger saves it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from monitor.ingest.readings import parse_value
from monitor.ingest.table_layout import HEADER_WITHIN, Layout, find_layout
from monitor.ingest.text import read_text
from monitor.model.calendar import Calendar
from monitor.model.errors import BadInput, quoted
from monitor.model.fields import Line, Value, Word
from monitor.model.pack import ZoneName
from monitor.model.rain import Reading
from monitor.model.records import Source
from monitor.model.times import (
    AmbiguousDate,
    DateOrder,
    When,
    date_order_shown,
    in_sequence,
    is_skipped,
    parse_written,
    parse_zone,
)

T = TypeVar("T")
U = TypeVar("U")
LARGEST_MB = 100
MOST_COLUMNS = 500


class TableOptions(Value):
    timezone: ZoneName | None = None
    time_column: Line | None = None
    value_column: Line | None = None
    date_order: Annotated[Literal["mdy", "dmy"] | None, Word] = None


@dataclass(frozen=True)
class Table:
    readings: list[Reading]
    blank: int
    """Rows with a time and no value. Unknown is not zero, so they are left out."""
    zone: str
    unit: str


class _RowError(ValueError):
    def __init__(self, row: int, cause: object) -> None:
        super().__init__(f"row {row}: {cause}")


def read_table(path: Path, source: Source, options: TableOptions, calendar: Calendar, now: datetime) -> Table:
    text = re.sub(r"\r\n?", "\n", read_text(path, LARGEST_MB))
    try:
        layout = find_layout(text.split("\n", HEADER_WITHIN), options.time_column, options.value_column)
        zone = parse_zone(options.timezone or ("UTC" if layout.in_utc else calendar.zone.key))
        unit = layout.unit or source.unit
        rows, times, values = _cells(text, layout)
        order = options.date_order or next(filter(None, map(date_order_shown, times)), None)

        def time_of(cell: str) -> When:
            when = _time(cell, order)
            if is_skipped(when, zone):
                raise ValueError(
                    f"{quoted(cell)} never happened in {zone.key}, as the clocks jumped forward; if the "
                    "logger keeps standard time all year, give a fixed --timezone such as Etc/GMT+6"
                )
            return when

        @cache
        def value_of(cell: str) -> int | None:
            return parse_value(_with_point(cell, layout.separator), source, unit) if cell else None

        instants = in_sequence(_each(rows, times, time_of), zone)
        _each(rows, instants, lambda at: calendar.not_in_future(at, now))
        depths = _each(rows, values, value_of)
    except (ValueError, csv.Error) as error:
        raise BadInput(f"{path}{',' if isinstance(error, _RowError) else ':'} {error}") from None
    readings = [Reading(at, depth) for at, depth in zip(instants, depths, strict=True) if depth is not None]
    if not readings:
        raise BadInput(f"{path}: has no rows with a time and a value")
    return Table(readings, len(rows) - len(readings), zone.key, unit)


def _cells(text: str, layout: Layout) -> tuple[list[int], list[str], list[str]]:
    """Row numbers, times and values, without empty rows, comments and repeats of the header."""
    import pandas

    body = "".join(text.split("\n", layout.first_row)[layout.first_row :])
    named = max(len(layout.header), layout.value + 1)
    width = max(named, 1 + max(line.count(layout.separator) for line in body.split("\n")))
    if width > MOST_COLUMNS:
        raise ValueError(f"has more columns than the limit of {MOST_COLUMNS}")
    frame = pandas.read_csv(
        io.StringIO(body),
        sep=layout.separator,
        names=range(width),
        dtype=str,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    frame.index += layout.first_row + 1
    frame = frame[~frame[0].str.startswith("#")]
    for column in range(named, width):
        if spilled := frame.index[frame[column].str.strip() != ""].tolist():
            raise _RowError(spilled[0], "has more cells than the header; is there a decimal comma with no quotes?")
    times, values = frame[layout.time[0]].str.strip(), frame[layout.value].str.strip()
    for column in layout.time[1:]:
        times = (times + " " + frame[column].str.strip()).str.strip()
    keep = (times != "") | (values != "")
    if layout.header:
        keep &= values != layout.header[layout.value]
    return frame.index[keep].tolist(), times[keep].tolist(), values[keep].tolist()


def _each(rows: Sequence[int], cells: Iterable[T], read: Callable[[T], U]) -> list[U]:
    found: list[U] = []
    try:
        for cell in cells:
            found.append(read(cell))
    except ValueError as error:
        raise _RowError(rows[len(found)], error) from None
    return found


def _time(cell: str, order: DateOrder | None) -> When:
    if not cell:
        raise ValueError("has a value but no time")
    try:
        return parse_written(cell, order)
    except AmbiguousDate as error:
        raise ValueError(f"{error}, or give --date-order mdy (month first) or dmy") from None


def _with_point(cell: str, separator: str) -> str:
    """Read a decimal comma, unless it could as well be marking thousands."""
    if separator != ";" and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f"{quoted(cell)} could have a decimal or a thousands comma; write it with a point")
    return cell.replace(",", ".") if re.fullmatch(r"-?\d*,\d+", cell) else cell
