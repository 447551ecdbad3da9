"""The cells of a file that matter, once its layout is known."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from monitor.ingest.files.layout import Layout, squashed
from monitor.ingest.files.workbook import MAX_COLUMNS
from monitor.model.errors import unknown

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")
U = TypeVar("U")
_MAX_PADDED = 10_000_000
_SUM = re.compile(r"(grand |sub)?(total|sum)s?:?", re.IGNORECASE)
_SPREADSHEET_ERROR = r"#N/A|#[A-Z/0]+[!?]|###+"
_TIME_OR_NONE = re.compile(r"\d[-/.:]|^$")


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


class _OpenQuote(ValueError):
    def __init__(self) -> None:
        super().__init__("has a quotation mark that is never closed; if it was cut off, remove its last row")


def cells_in(blocks: Iterable[str], layout: Layout, station: str | None) -> Iterator[Cells]:
    """Of each block of the text, without empty rows, comments and repeats of the header."""
    blocks = iter(blocks)
    stations: set[str] = set()
    row = layout.first_row + 1
    for place, block in enumerate(blocks):
        body = block if place else "".join(block.split("\n", layout.first_row)[layout.first_row :])
        if not body.strip():
            row += body.count("\n")
            continue
        usual = _usual_cells(body, layout, row)
        if usual:
            row += len(usual.rows)
            yield usual
            continue
        try:
            frame = _frame(body, layout)
        except _OpenQuote:  # A cell with a line break in it may go on in the next block.
            frame = _frame(body + next(blocks, ""), layout)
        frame.index += row
        row += len(frame)
        frame = _without_comments(frame, layout) if "#" in body else frame
        cells = _cells(frame, layout, station, stations)
        if station or len(stations) <= 1:
            yield cells
    _check_stations(sorted(stations), station)


def cells_of(text: str, layout: Layout, station: str | None) -> Cells:
    """Of a text that is one block."""
    return [Cells([], [], [], [], {}), *cells_in([text], layout, station)][-1]


def _usual_cells(body: str, layout: Layout, row: int) -> Cells | None:
    """Of rows that are each a bare time and number. Splitting them is quicker than even importing pandas."""
    if not layout.is_plain or (*layout.time, layout.value) != (0, 1):
        return None
    body = body.removesuffix("\n") + "\n"
    if not re.fullmatch(rf"(?:[0-9][-+0-9:./TZ ]*+(?<! ){re.escape(layout.separator)}[-0-9.]*+\n)++", body):
        return None
    cells = body[:-1].replace("\n", layout.separator).split(layout.separator)
    values = cells[1::2]
    if layout.header and layout.header[1] in values:
        return None
    return Cells(list(range(row, row + len(values))), cells[::2], values, [], {})


def _frame(body: str, layout: Layout) -> "DataFrame":
    import pandas

    most = 1 + max(map(str.count, body.split("\n"), repeat(layout.separator)))
    width = max(len(layout.header), layout.value + 1, most)
    if width > MAX_COLUMNS:
        raise ValueError(f"has more columns than the limit of {MAX_COLUMNS}")
    if width * body.count("\n") > max(_MAX_PADDED, 2 * len(body)):  # pandas pads every row to the longest.
        raise ValueError("has a few very long rows among many short ones; remove its empty rows and columns")
    try:
        return pandas.read_csv(
            io.StringIO(body),
            sep=layout.separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=layout.separator != "\t",
        )
    except pandas.errors.ParserError:
        raise _OpenQuote from None


def _without_comments(frame: "DataFrame", layout: Layout) -> "DataFrame":
    """A row that starts with #N/A, or the #### of a narrow column, is none. Its rain must not go unnoticed."""
    marked = frame[frame[0].str.startswith("#")]
    is_damaged = marked[0].str.fullmatch(_SPREADSHEET_ERROR) & (marked[layout.value] != "")
    return frame.drop(marked.index[~is_damaged])


def _cells(frame: "DataFrame", layout: Layout, station: str | None, stations: set[str]) -> Cells:
    """Adds to `stations` those that it has."""

    def column(number: int) -> NDArray[Any]:
        return np.fromiter(map(str.strip, frame[number].to_numpy()), object, len(frame))

    rows = frame.index.to_numpy()
    for number in range(max(len(layout.header), layout.value + 1), frame.shape[1]) if layout.is_plain else ():
        for row in rows[column(number) != ""][:1]:
            raise RowError(row, "has more cells than the header; is there a decimal comma with no quotes?")
    times = column(layout.time[0])
    values = column(layout.value)
    for number in layout.time[1:]:
        times = np.fromiter(map(str.strip, times + " " + column(number)), object, len(frame))
    keep = (times != "") | (values != "")
    skipped = {}
    if layout.header:
        keep &= values != layout.header[layout.value]
    worded = np.flatnonzero(times >= "A")  # Few are, and matching every row would be slow.
    sums = [place for place in worded if _SUM.fullmatch(times[place])]
    if sums:
        keep[sums] = False
        skipped["of totals"] = len(sums)
    if not layout.is_plain:  # Its header may be several rows, and come again.
        keep &= np.fromiter(map(bool, map(_TIME_OR_NONE.search, times)), bool, len(frame))
    if layout.station_column is not None:
        named = np.fromiter(map(str.upper, column(layout.station_column)), object, len(frame))
        stations.update(filter(None, named[keep]))
        if station:
            skipped["from other stations"] = int((keep & (named != station.upper())).sum())
            keep &= named == station.upper()
    if layout.report_column is not None:
        is_routine = (frame[layout.report_column].map(squashed) == "fm15").to_numpy()
        skipped["special reports or summaries"] = int((keep & ~is_routine).sum())
        keep &= is_routine
    zones = [] if layout.zone_column is None else column(layout.zone_column)[keep].tolist()
    return Cells(rows[keep].tolist(), times[keep].tolist(), values[keep].tolist(), zones, skipped)


def _check_stations(stations: list[str], wanted: str | None) -> None:
    if wanted and stations and wanted.upper() not in stations:
        raise ValueError(unknown("station", wanted, stations))
    if not wanted and len(stations) > 1:
        some = ", ".join(stations[:5]) + (", ..." if stations[5:] else "")
        raise ValueError(f"holds {len(stations)} stations ({some}); choose with --station")


def each_row(rows: Sequence[int], cells: Iterable[T], read: Callable[[T], U]) -> list[U]:
    found: list[U] = []
    try:
        for cell in cells:
            found.append(read(cell))
    except ValueError as error:
        raise RowError(rows[len(found)], error) from None
    return found
