"""From a file to readings, with an account of what was assumed and what was skipped."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from hashlib import sha256

import numpy as np

from monitor.ingest.files import airports, workbook
from monitor.ingest.files.blocks import blocks_of
from monitor.ingest.files.cells import cells_in, each_row
from monitor.ingest.files.formats import known_format
from monitor.ingest.files.instants import Instants, Progress
from monitor.ingest.files.layout import LARGEST_MB as LARGEST_MB
from monitor.ingest.files.layout import Layout, TableOptions
from monitor.ingest.files.plain import plain_layout
from monitor.ingest.files.read import Table
from monitor.ingest.files.totals import fit_to_source
from monitor.ingest.header import LINES_SEARCHED
from monitor.model.calendar import Calendar
from monitor.model.depth import TIPS, UNIT_SPELLINGS
from monitor.model.errors import BadInput, quoted, unknown
from monitor.model.gauges.series import MINUTE, VERDICTS, Numbers, Series
from monitor.model.gauges.sources import Source
from monitor.model.times import CLOCK_DRIFT, When, as_count, as_instant
from monitor.progress import step

_NO_VALUE = np.iinfo(np.int64).min
_MISSING = re.compile(r"|na|n/a|m|-+|\*+|-9{3,}(\.0+)?", re.IGNORECASE)
_MARKED_MISSING = re.compile(r"[^\d]*|-[67]999(\.0+)?")
_WITH_UNIT = re.compile(r'([-\d.,]+) ?([A-Za-z"]+)')
_TRACE = re.compile(r"ts?|trace", re.IGNORECASE)


def read_table(
    name: object,
    content: bytes,
    source: Source,
    options: TableOptions,
    calendar: Calendar,
    now: datetime,
    progress: Progress | None = None,
) -> Table:
    try:
        text = _sheet(workbook.sheets(content), source, options) if workbook.is_workbook(content) else content
        table = read_lines(text, source, options, calendar, now, progress)
        if not table.readings and not table.totals:
            raise ValueError("has no rows with a time and a value")
    except (ValueError, BadInput) as error:
        raise BadInput(f"{name}{',' if str(error).startswith('row ') else ':'} {error}") from None
    part = repr([(chosen or "").casefold() for chosen in (options.sheet, options.station)])
    table.digest = sha256(sha256(content).digest() + part.encode()).hexdigest()
    return table


def read_lines(
    text: str | bytes,
    source: Source,
    options: TableOptions,
    calendar: Calendar,
    now: datetime,
    progress: Progress | None = None,
) -> Table:
    try:
        layout = _layout(next(blocks_of(text)), source, options)
        table = Table(layout.format)
        rows = _rows(text, layout, source, options, calendar, now, progress, table)
    except (ValueError, csv.Error) as error:
        raise BadInput(str(error)) from None
    if table.has_dates_alone and source.kind and not source.daily_at:
        table.notes.append("Rain with a date alone counts at 23:59. If the gauge is read each morning, set its hour.")
    if layout.holds == "hourly":
        rows = _routine_only(rows, layout, source, table)
    table.readings = rows[rows.values != _NO_VALUE]
    table.skipped["with no value"] = len(rows) - len(table.readings)
    table.skipped = +table.skipped
    del rows
    doubtful = table.readings.with_verdict("doubtful").sum()
    if doubtful:
        table.notes.append(f"Values that the publisher marks as doubtful, which count all the same: {doubtful}.")
    fit_to_source(table, layout, source, options)
    return table


def _rows(
    text: str | bytes,
    layout: Layout,
    source: Source,
    options: TableOptions,
    calendar: Calendar,
    now: datetime,
    progress: Progress | None,
    table: Table,
) -> Series:
    """Those with no value too."""

    def timed(day: When) -> When:
        table.has_dates_alone = True
        return source.timed(day)

    def every_time() -> Iterator[Sequence[str]]:
        return (cells.times for cells in cells_in(blocks_of(text), layout, options.station))

    instants = Instants(layout, options, calendar, every_time, timed)
    of_unit: list[str] = []
    value_of = _value_reader(layout, options, source, _unit(layout, options, source, of_unit))
    lines = (text.count("\n") if isinstance(text, str) else text.count(b"\n")) - layout.first_row
    numbers = [np.empty(0, np.int32)]
    values = [np.empty(0, np.int64)]
    marks = [np.empty(0, bool)]
    with step("Reading the file", lines) as reading:
        for cells in cells_in(blocks_of(text), layout, options.station):
            if progress and instants.count:
                progress(instants.count, max(lines, instants.count + 1))
            instants.read(cells)
            numbers.append(np.array(cells.rows, np.int32))
            values.append(_values(cells.rows, cells.values, value_of))
            if layout.report_column is not None:
                marks.append(np.array([cell.endswith("s") for cell in cells.values], bool))
            table.skipped.update(cells.skipped)
            reading.done = cells.rows[-1] if cells.rows else reading.done
    if progress and len(values) > 2:
        progress(instants.count, instants.count)
    written = instants.finish(table.notes)
    table.notes += of_unit
    times = _at_their_hours(written, source, calendar) if source.daily_at else written
    ahead = as_count(now + CLOCK_DRIFT)
    for place in np.flatnonzero((written > ahead) & (times > ahead))[:1]:
        at = as_instant(int(min(written[place], times[place])))
        each_row(np.concatenate(numbers)[place:][:1].tolist(), [at], lambda at: calendar.not_in_future(at, now))
    verdicts = np.concatenate(marks) * np.int8(VERDICTS.index("doubtful")) if marks[1:] else None
    return Series(times, np.concatenate(values), verdicts)


def _values(rows: list[int], cells: list[str], value_of: Callable[[str], int]) -> Numbers:
    try:
        return np.fromiter(map(value_of, cells), np.int64, len(cells))
    except ValueError:
        return np.array(each_row(rows, cells, value_of))  # Which names the row.


def _at_their_hours(written: Numbers, source: Source, calendar: Calendar) -> Numbers:
    counted = (calendar.start(source.counts_at(as_instant(int(at)), calendar)) for at in written)
    return np.fromiter(map(as_count, counted), np.int64, len(written))


def _layout(text: str, source: Source, options: TableOptions) -> Layout:
    lines = text.split("\n", LINES_SEARCHED + 3)[: LINES_SEARCHED + 3]
    try:
        return known_format(lines, source.measures, options) or plain_layout(lines, options)
    except csv.Error as error:
        raise ValueError(str(error)) from None


def _sheet(sheets: dict[str, str], source: Source, options: TableOptions) -> str:
    if options.sheet:
        named = {name.casefold(): text for name, text in sheets.items()}
        if options.sheet.casefold() not in named:
            raise ValueError(unknown("sheet", options.sheet, sheets))
        return named[options.sheet.casefold()]
    fitting = []
    for name, text in sheets.items():
        try:
            _layout(next(blocks_of(text)), source, options)
        except ValueError:
            continue
        fitting.append(name)
    if len(fitting) > 1:
        raise ValueError(f"the sheets {' and '.join(map(quoted, fitting[:12]))} hold readings; choose with --sheet")
    return sheets[fitting[0]] if fitting else max(sheets.values(), key=len, default="")


def _unit(layout: Layout, options: TableOptions, source: Source, notes: list[str]) -> str:
    unit = layout.unit or options.unit or layout.usual_unit or source.unit
    if layout.unit and options.unit not in (None, layout.unit):
        raise ValueError(f"states its unit as {layout.unit}, so --unit cannot be {options.unit}")
    converted = "" if unit == source.unit else f", and converted to {source.depth_unit}"
    values = f"Values under {quoted(layout.header[layout.value].partition(' (LGR')[0])}" if layout.header else "Values"
    if layout.unit or options.unit:
        notes.append(f"{values} were read as {unit}{', as the file states' if layout.unit else ''}{converted}.")
    else:
        why = "as is usual for this format" if layout.usual_unit else "like the source's"
        notes.append(f"{values} were assumed to be {unit}, {why}{converted}; if not, give --unit.")
    return unit


def _value_reader(layout: Layout, options: TableOptions, source: Source, unit: str) -> Callable[[str], int]:
    @lru_cache(maxsize=50_000)
    def value_of(cell: str) -> int:
        is_airport_trace = layout.holds == "hourly" and cell == "0.0001"
        if source.measures == "rain" and (is_airport_trace or _TRACE.fullmatch(cell)):
            return 0
        is_impossible = source.measures == "rain" and cell.startswith("-")
        if _MISSING.fullmatch(cell) or (not layout.is_plain and (is_impossible or _MARKED_MISSING.fullmatch(cell))):
            return _NO_VALUE
        stated = _WITH_UNIT.fullmatch(cell)
        own = UNIT_SPELLINGS.get(stated[2].lower()) if stated else None
        if stated and own:
            return source.value_of(_with_point(stated[1], layout.separator), own)
        number = _with_point(cell.removesuffix("s") if layout.report_column is not None else cell, layout.separator)
        if unit == TIPS != (layout.unit or options.unit) and layout.usual_unit and _has_fraction(number):
            raise ValueError(f"{quoted(cell)} is not a whole number of tips; say what it is with --unit")
        return source.value_of(number, unit)

    return value_of


def _has_fraction(number: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d*\.\d+([eE][-+]?\d+)?", number)) and not float(number).is_integer()


def _routine_only(rows: Series, layout: Layout, source: Source, table: Table) -> Series:
    # LCD has named its routine reports, but a small airport sends three of them an hour.
    if layout.report_column is not None and airports.reports_an_hour(rows.times) < 1.5:
        return rows
    keep = airports.are_routine(rows.times)
    table.skipped["special reports"] = int((~keep).sum())
    kept = rows[keep]
    special = rows[~keep & (rows.values > 0)]
    if kept and special:
        ends = special.times + (kept.times[0] // MINUTE - special.times // MINUTE) % 60 * MINUTE
        deepest = Series(ends, special.values)[special.values.argsort()].last_of_each()
        lost = deepest[~kept[kept.values != _NO_VALUE].last_of_each().has(deepest.times)]
        if lost:
            table.notes.append(
                f"Hours with rain in a special report, but no routine one: {len(lost)}. "
                f"Their {source.in_words(lost.total)} is left out."
            )
    return kept


def _with_point(cell: str, separator: str) -> str:
    """Read a decimal comma, unless it could as well be marking thousands."""
    if separator != ";" and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f"{quoted(cell)} could have a decimal or a thousands comma; write it with a point")
    return cell.replace(",", ".") if re.fullmatch(r"-?\d*,\d+", cell) else cell
