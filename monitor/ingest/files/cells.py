"""The cells of a file that matter, once its layout is known."""

import io
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import NamedTuple, TypeVar

from monitor.ingest.files.layout import Layout, squashed
from monitor.ingest.files.workbook import MAX_COLUMNS
from monitor.model.errors import unknown

T = TypeVar("T")
U = TypeVar("U")
_MAX_PADDED = 20_000_000


class RowError(ValueError):
    def __init__(self, row: int, cause: object) -> None:
        super().__init__(f"row {row}: {cause}")


class Cells(NamedTuple):
    rows: list[int]
    times: list[str]
    values: list[str]
    zones: list[str]
    """Empty unless each row states its own."""
    skipped: dict[str, int]


def cells_of(text: str, layout: Layout, station: str | None) -> Cells:
    """Without empty rows, comments and repeats of the header."""
    import pandas

    body = "".join(text.split("\n", layout.first_row)[layout.first_row :])
    if not body.strip():
        return Cells([], [], [], [], {})
    named = max(len(layout.header), layout.value + 1)
    width = max(named, 1 + max(map(str.count, body.split("\n"), repeat(layout.separator))))
    if width > MAX_COLUMNS:
        raise ValueError(f"has more columns than the limit of {MAX_COLUMNS}")
    if width * body.count("\n") > max(_MAX_PADDED, 2 * len(body)):  # pandas pads every row to the longest.
        raise ValueError("has a few very long rows among many short ones; remove its empty rows and columns")
    try:
        frame = pandas.read_csv(
            io.StringIO(body),
            sep=layout.separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=layout.separator != "\t",
        )
    except pandas.errors.ParserError:
        raise ValueError("has a quotation mark that is never closed; if it was cut off, remove its last row") from None
    frame.index += layout.first_row + 1
    frame = frame[~frame[0].str.startswith("#")] if "#" in body else frame
    for column in range(named, width) if layout.is_plain else ():
        spilled = frame.index[frame[column].str.strip() != ""].tolist()
        if spilled:
            raise RowError(spilled[0], "has more cells than the header; is there a decimal comma with no quotes?")
    times = frame[layout.time[0]].str.strip()
    values = frame[layout.value].str.strip()
    for column in layout.time[1:]:
        times = (times + " " + frame[column].str.strip()).str.strip()
    keep = (times != "") | (values != "")
    skipped = {}
    if layout.header:
        keep &= values != layout.header[layout.value]
    worded = times[times >= "A"]  # Few are, and matching every row would be slow.
    sums = worded.index[worded.str.fullmatch(r"(?i)(grand |sub)?(total|sum)s?:?")].tolist()
    if sums:
        keep[sums] = False
        skipped["of totals"] = len(sums)
    if not layout.is_plain:  # Its header may be several rows, and come again.
        keep &= times.str.contains(r"\d[-/.:]|^$")
    if layout.station_column is not None:
        stations = frame[layout.station_column].str.strip().str.upper()
        chosen = _chosen(sorted(set(stations[keep]) - {""}), station)
        if chosen:
            skipped["from other stations"] = int((keep & (stations != chosen)).sum())
            keep &= stations == chosen
    if layout.report_column is not None:
        is_routine = frame[layout.report_column].map(squashed) == "fm15"
        skipped["special reports or summaries"] = int((keep & ~is_routine).sum())
        keep &= is_routine
    zones = [] if layout.zone_column is None else frame[layout.zone_column].str.strip()[keep].tolist()
    return Cells(frame.index[keep].tolist(), times[keep].tolist(), values[keep].tolist(), zones, skipped)


def _chosen(stations: list[str], wanted: str | None) -> str | None:
    if wanted and stations and wanted.upper() not in stations:
        raise ValueError(unknown("station", wanted, stations))
    if not wanted and len(stations) > 1:
        some = ", ".join(stations[:5]) + (", ..." if stations[5:] else "")
        raise ValueError(f"holds {len(stations)} stations ({some}); choose with --station")
    return wanted.upper() if wanted else None


def each_row(rows: Sequence[int], cells: Iterable[T], read: Callable[[T], U]) -> list[U]:
    found: list[U] = []
    try:
        for cell in cells:
            found.append(read(cell))
    except ValueError as error:
        raise RowError(rows[len(found)], error) from None
    return found
