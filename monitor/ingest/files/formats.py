"""The formats of agencies and loggers, each known by its header."""

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC
from typing import Any

from monitor.ingest.files.layout import NOT_AMOUNTS, Layout, TableOptions, either, matching, squashed, unit_in
from monitor.ingest.header import Candidate, recognised
from monitor.model.depth import TIPS, UNIT_SPELLINGS
from monitor.model.errors import quoted, unknown
from monitor.model.times import zone_in

_MEASURED = {"rain": "rain|precip|prcp|ppt|tip", "level": "level|lvl|stage|depth|dist", "sediment": "sediment|depth"}


@dataclass(frozen=True)
class _Header:
    """A line that might be one."""

    lines: Sequence[str]
    index: int
    separator: str
    cells: list[str]
    measures: str
    options: TableOptions

    def column(self, *names: str) -> int | None:
        return next((column for column, cell in enumerate(self.cells) if squashed(cell) in names), None)

    def below(self, rows: int) -> list[str]:
        line = "".join(self.lines[self.index + rows :][:1])
        cells = next(csv.reader([line], delimiter=self.separator), [])
        return [cell.strip() for cell in cells] + [""] * len(self.cells)

    def value(self, pattern: str) -> int:
        """The one column of what the source measures."""
        wanted = self.options.value_column
        fitting = [
            column
            for column, cell in enumerate(self.cells)
            if re.search(pattern, cell, re.IGNORECASE) and not NOT_AMOUNTS.search(cell.partition("(LGR")[0])
        ]
        if wanted:
            fitting = matching(self.cells, wanted)
            if not fitting:
                raise ValueError(unknown("column", wanted, self.cells))
        if len(fitting) != 1:
            doubt = f"{either(self.cells, fitting)} could be" if fitting else "no column seems to be"
            raise ValueError(f"{doubt} the {self.measures}; choose with --value-column")
        return fitting[0]

    def layout(self, name: str, time: Sequence[int], value: int, skip: int = 0, /, **more: Any) -> Layout:
        if self.options.time_column:
            time = matching(self.cells, self.options.time_column)[:1]
            if not time:
                raise ValueError(unknown("column", self.options.time_column, self.cells))
        if self.measures != "rain":
            more.pop("holds", None)
        return Layout(self.separator, self.index + 1 + skip, self.cells, time, value, name, False, **more)

    def only_rain(self, name: str) -> None:
        if self.measures != "rain":
            raise ValueError(f"is {name}, which holds rain, and this source measures {self.measures}")


def known_format(lines: Sequence[str], measures: str, options: TableOptions) -> Layout | None:
    def by_format(candidate: Candidate) -> Layout | None:
        header = _Header(lines, candidate.place, candidate.separator, candidate.cells, measures, options)
        return next(filter(None, (recognise(header) for recognise in _FORMATS)), None)

    return next(recognised(lines, by_format, containing="date|valid|timestamp"), None)


def _usgs(header: _Header) -> Layout | None:
    time = header.column("datetime")
    if time is None or header.column("agencycd") is None or not re.fullmatch(r"\d+[sdn]", header.below(1)[0]):
        return None
    value = header.value("00045$" if header.measures == "rain" else "00065$")
    unit = {"00045": "in", "00065": "ft"}.get(header.cells[value][-5:])
    columns = {"zone_column": header.column("tzcd"), "station_column": header.column("siteno")}
    return header.layout("USGS RDB", [time], value, 1, unit=unit, holds="increment", **columns)


def _lcd(header: _Header) -> Layout | None:
    time = header.column("date")
    report = header.column("reporttype")
    station = header.column("station")
    if time is None or report is None or header.column("hourlyprecipitation") is None:
        return None
    header.only_rain("NOAA LCD")
    # The two versions share their column names. Only the station's id tells them apart: USW00013874, or 72219013874.
    is_second = station is not None and bool(re.match(r"[A-Z]{2}[A-Z0-9]{9}$", header.below(1)[station]))
    return header.layout(
        f"NOAA LCD, version {2 if is_second else 1}",
        [time],
        header.value("^hourly.?precipitation$"),
        usual_unit="mm" if is_second else "in",
        usual_zone="standard",
        station_column=station,
        report_column=report,
        holds="hourly",
    )


def _asos(header: _Header) -> Layout | None:
    time = header.column("valid", "validutc", "validutctimezone")
    inches = header.column("p01i")
    if time is None or (inches is None and header.column("p01m") is None):
        return None
    header.only_rain("Iowa Mesonet ASOS")
    value = header.value("^p01m$" if inches is None else "^p01i$")
    return header.layout(
        "Iowa Mesonet ASOS",
        [time],
        value,
        unit={"p01i": "in", "p01m": "mm"}.get(squashed(header.cells[value])),
        zone=UTC if "utc" in squashed(header.cells[time]) else None,
        usual_zone="UTC",
        station_column=header.column("station"),
        holds="hourly",
    )


def _cocorahs(header: _Header) -> Layout | None:
    day = header.column("observationdate")
    clock = header.column("observationtime")
    if day is None or clock is None or header.column("totalprecipamt") is None:
        return None
    header.only_rain("CoCoRaHS")
    usual = {"usual_unit": "in", "usual_order": "mdy", "station_column": header.column("stationnumber")}
    return header.layout("CoCoRaHS", [day, clock], header.value("^total.?precip.?amt$"), holds="increment", **usual)


def _toa5(header: _Header) -> Layout | None:
    time = header.column("timestamp")
    if time is None or header.below(1)[time].upper() != "TS":
        return None
    value = header.value(_MEASURED[header.measures])
    unit = header.below(1)[value].lower()
    holds = "increment" if header.below(2)[value].lower() == "tot" else None
    stated = TIPS if unit in (TIPS, "counts") else UNIT_SPELLINGS.get(unit) or unit_in(header.cells[value])
    if unit and not stated and not header.options.unit:
        raise ValueError(f"gives its values in {quoted(unit)}, which is no depth; if that is wrong, give --unit")
    return header.layout("Campbell TOA5", [time], value, 2, unit=stated, holds=holds)


def _hobo(header: _Header) -> Layout | None:
    cells = header.cells
    time = [c for c, cell in enumerate(cells) if re.match(r"(date|time|date.time)\b", cell, re.IGNORECASE)]
    zone = next(filter(None, (zone_in(cells[column]) for column in time)), None)
    titled = any("plot title" in line.lower() for line in header.lines[: header.index])
    if not time or not (
        titled
        or (cells[0] == "#" and (zone or cells[time[0]].startswith("Date-Time")))
        or any("LGR S/N" in cell.upper() for cell in cells)
    ):
        return None
    value = header.value(f"^[^(]*({_MEASURED[header.measures]}{'|event' if header.measures == 'rain' else ''})")
    name = cells[value].partition("(LGR")[0].lower()
    unit = unit_in(cells[value])
    usual = {"holds": "counter" if re.search("event|accum|cumul", name) or not unit else "either"}
    usual |= {"usual_unit": TIPS} if header.measures == "rain" else {}
    return header.layout("Onset HOBO", time[:2], value, unit=unit, zone=zone, usual_order="mdy", **usual)


_FORMATS: tuple[Callable[[_Header], Layout | None], ...] = (_usgs, _lcd, _asos, _cocorahs, _toa5, _hobo)
