"""Recognises the header of a plain table of readings, and finds its columns."""

import re
from collections.abc import Sequence
from dataclasses import replace

from monitor.ingest.files.layout import NOT_AMOUNTS, Layout, TableOptions, either, matching, squashed, unit_in
from monitor.ingest.header import Candidate, recognised, splits
from monitor.model.depth import TIPS, UNIT_SPELLINGS
from monitor.model.errors import quoted, unknown
from monitor.model.times import AmbiguousDate, parse_written, zone_in

_TIME_NAMES = {"at", "datetime", "timestamp", "dateandtime", "date", "day", "time", "when"}
_VALUE_NAMES = {"value", "rain", "rainfall", "precip", "precipitation", "depth", "level", "reading", "amount"}
_VALUE_NAMES |= {"waterlevel", "stage", "distance", "sediment", "sedimentdepth", TIPS}
_UNITS = UNIT_SPELLINGS | {TIPS: TIPS}
_WITH_UNIT = re.compile(r"(.+?)[\s_,(\[]+([a-z\"]+|(?:utc|gmt) ?[-+][\d:]+)\.?[)\]]?")


def plain_layout(lines: Sequence[str], options: TableOptions) -> Layout:
    header: list[str] = []
    time_column = options.time_column
    value_column = options.value_column

    def line_below(place: int) -> str:
        return "".join(lines[place + 1 :][:1])

    def with_two_cells(candidate: Candidate) -> Candidate | None:
        place, separator, cells = candidate
        # A table saved by pandas or R has no name over its times.
        if _filled(cells) == [1] and not time_column and _is_time(line_below(place).partition(separator)[0]):
            return Candidate(place, separator, ["at", *cells[1:]])
        return candidate if len(_filled(cells)) >= 2 else None

    for place, separator, cells in recognised(lines, with_two_cells):
        layout = _from_names(cells, separator, place + 1, time_column, value_column)
        if layout:
            return _with_row_of_units(layout, line_below(place))
        filled = _filled(cells)
        if not any(map(_is_time, cells)):
            header = [cells[column] for column in filled]
        elif _is_time(cells[filled[0]]) or any(re.fullmatch(r"[-\d.,]+", cell) for cell in cells):
            if not header and len(filled) == 2 and not time_column and not value_column:
                return Layout(separator, place, [], filled[:1], filled[1])
            break
    raise ValueError(_no_columns(header, time_column, value_column))


def _filled(cells: Sequence[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if cell]


def _with_row_of_units(layout: Layout, line: str) -> Layout:
    cell = "".join(dict(splits(line)).get(layout.separator, [])[layout.value :][:1])
    unit = _UNITS.get(cell.lower().strip("()[]"))
    return replace(layout, first_row=layout.first_row + 1, unit=unit) if unit else layout


def _from_names(
    cells: list[str], separator: str, first_row: int, time_column: str | None, value_column: str | None
) -> Layout | None:
    names = [_name(cell) for cell in cells]
    time = matching(cells, time_column) if time_column else [c for c, n in enumerate(names) if n in _TIME_NAMES]
    value = matching(cells, value_column) if value_column else [c for c, n in enumerate(names) if n in _VALUE_NAMES]
    others = [column for column, cell in enumerate(cells) if cell and column not in time]
    if time and not value and not value_column and len(others) == 1 and not re.match(r"[-\d]", cells[others[0]]):
        if NOT_AMOUNTS.search(cells[others[0]]):
            raise ValueError(f"{quoted(cells[others[0]])} does not look like a depth; if it is, give --value-column")
        value = others
    if not time or not value:
        return None
    if len(time) == 1 and names[time[0]] in ("date", "day") and "time" in names:
        time.append(names.index("time"))
    time.sort(key=lambda column: names[column] == "time")
    if len(time) > 1 and [names[column] for column in time] not in (["date", "time"], ["day", "time"]):
        raise ValueError(f"{either(cells, time)} could be the time; choose with --time-column")
    if len(value) > 1:
        raise ValueError(f"{either(cells, value)} could be the value; choose with --value-column")
    zone = next(filter(None, (zone_in(_suffix(cells[column])) for column in time)), None)
    unit = _UNITS.get(_suffix(cells[value[0]])) or _UNITS.get(cells[value[0]].lower()) or unit_in(cells[value[0]])
    return Layout(separator, first_row, cells, time, value[0], unit=unit, zone=zone)


def _suffix(cell: str) -> str:
    found = _WITH_UNIT.fullmatch(cell.lower()[:200])
    return found[2] if found else ""


def _name(cell: str) -> str:
    """ "Rain (mm)" is rain, and "Time UTC" is time."""
    suffix = _suffix(cell)
    stated = suffix in _UNITS or suffix == "local" or zone_in(suffix)
    return squashed(cell.lower().rpartition(suffix)[0] if stated else cell)


def _is_time(cell: str) -> bool:
    try:
        parse_written(cell)
    except ValueError as error:
        return isinstance(error, AmbiguousDate)
    return True


def _no_columns(header: Sequence[str], time_column: str | None, value_column: str | None) -> str:
    if not header:
        return "no header row was found; the table should start with 'at,value'"
    for wanted in (time_column, value_column):
        if wanted and not matching(header, wanted):
            return unknown("column", wanted, header)
    return (
        f"cannot tell which of {', '.join(map(quoted, header[:12]))} hold the time and the value; "
        "name them with --time-column and --value-column"
    )
